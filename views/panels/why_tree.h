#pragma once

#include "core/debug/why.h"
#include "views/widgets/row_list.h"

namespace fixscope {

/// The tree of causes of a fact, unfolded as far as is asked for.
class WhyTree : public RowList {
public:
    explicit WhyTree(Document& document);

    /// With no cell, it is emptied.
    void explain(CellId cell);
    /// Whether the selection is changing because a row was picked, when the tree should stay as it
    /// is.
    bool isJumping() const { return m_isJumping; }

private:
    struct Entry {
        Answer answer;
        int depth = 0;
        bool isOpen = false;
        /// It is explained further up, as an optimistic fact round a loop is.
        bool isRepeated = false;
    };

    void unfold(std::size_t position);
    void toggle(int position);
    ListRow entryAt(int position) const;

    Document& m_document;
    std::vector<Entry> m_entries;

    bool m_isJumping = false;
};

} // namespace fixscope

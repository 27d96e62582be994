#pragma once

#include "core/debug/why.h"
#include "views/shell/panel.h"
#include "views/widgets/row_list.h"

namespace fixscope {

/// The tree of causes of the subject, unfolded as far as is asked for.
class WhyPanel : public Panel {
public:
    explicit WhyPanel(Document& document);

private:
    struct Entry {
        Answer answer;
        int depth = 0;
        bool isOpen = false;
        /// It is explained further up, as an optimistic fact round a loop is.
        bool isRepeated = false;
    };

    void refresh() override;
    void unfold(std::size_t position);
    void toggle(int position);
    ListRow rowAt(int position) const;

    RowList* m_list;
    std::vector<Entry> m_entries;
    /// While a row is being jumped to, the tree stays as it is.
    bool m_isJumping = false;
};

} // namespace fixscope

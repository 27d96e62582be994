#pragma once

#include "views/shell/panel.h"
#include "views/widgets/row_list.h"

namespace fixscope {

/// The functions or computations as a call tree, each with its size and its share of the states. A
/// function's callees are listed below the first call of it.
class OutlinePanel : public Panel {
public:
    explicit OutlinePanel(Document& document);

private:
    struct Entry {
        FunctionId function;
        int depth = 0;
        /// The position just after its last descendant.
        std::size_t end = 0;
        bool isRepeated = false;
        bool isOpen = true;
    };

    void refresh() override;
    void addTree(FunctionId root, const Lists<FunctionId, FunctionId>& callees,
                 std::vector<bool>& isListed);
    void publish();
    ListRow rowFor(std::size_t number) const;
    const Tally::Counts& statesOf(FunctionId function) const;

    RowList* m_list;
    std::vector<Entry> m_entries;
    /// The entries that no folded one hides.
    std::vector<std::size_t> m_shown;
    mutable std::map<FunctionId, Tally::Counts> m_states;
};

} // namespace fixscope

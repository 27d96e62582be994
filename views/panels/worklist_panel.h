#pragma once

#include "views/shell/panel.h"
#include "views/widgets/row_list.h"

namespace fixscope {

/// The tasks that wait at the cursor, in the order in which they will run.
class WorklistPanel : public Panel {
public:
    explicit WorklistPanel(Document& document);

    RowList& list() const { return *m_list; }
    /// The position in Trace::visits of what a row shows. None for the row that counts the rest.
    std::optional<std::uint32_t> visitAt(int position) const;

private:
    void refresh() override;

    RowList* m_list;
    std::vector<std::uint32_t> m_visits;
};

} // namespace fixscope

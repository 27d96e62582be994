#pragma once

#include "core/debug/source_lines.h"
#include "core/results/finding.h"
#include "views/shell/panel.h"
#include "views/widgets/row_list.h"

class QLabel;

namespace fixscope {

/// Results worth acting on, from every check that applies, whichever analysis is being shown.
class FindingsPanel : public Panel {
public:
    explicit FindingsPanel(Document& document);

    Job& job() { return m_job; }

private:
    struct Item {
        Finding finding;
        std::shared_ptr<const Run> run;
    };

    void refresh() override;
    void publish();
    void pick(std::size_t position);
    void decorate(Row& row) const;
    /// Where the module holds its source, each finding and cause has its line below it.
    std::size_t rowsEach() const { return m_lines ? 2 : 1; }
    ListRow rowOn(OperationId operation, const std::string& words, int position) const;

    RowList* m_list;
    RowList* m_causes;
    QLabel* m_message;
    QLabel* m_advice;
    QWidget* m_detail;
    std::vector<Item> m_items;
    /// The first item about each operation, which is the heaviest.
    std::map<OperationId, std::size_t> m_firstItems;
    /// The position of the item that is explained below the list.
    std::optional<std::size_t> m_picked;
    mutable std::optional<SourceLines> m_lines;
    /// What the items were found in.
    std::shared_ptr<const Run> m_checked;
    /// A finding to go to once the window has changed to its analysis.
    std::optional<std::size_t> m_awaited;
    Job m_job;
};

} // namespace fixscope

#pragma once

#include "core/findings/finding.h"
#include "views/panel.h"
#include "views/row_list.h"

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
    void pick(const Item& item);

    RowList* m_list;
    RowList* m_causes;
    QLabel* m_message;
    QLabel* m_advice;
    QWidget* m_detail;
    std::vector<Item> m_items;
    /// What the items were found in.
    std::shared_ptr<const Run> m_checked;
    /// A finding to go to once the window has changed to its analysis.
    std::optional<Item> m_awaited;
    Job m_job;
};

} // namespace fixscope

#pragma once

#include "views/shell/panel.h"

class QLineEdit;
class QTabBar;

namespace fixscope {

class ChartView;
class TableView;
struct SummaryTable;

/// The bottom of Result: a tab for the summary's chart, for each of its tables that has rows, and
/// for the findings.
class TablesPanel : public Panel {
public:
    explicit TablesPanel(Document& document);

    Job& job() { return m_job; }

private:
    void refresh() override;
    void showTab(int number);

    Job m_job;
    QTabBar* m_tabs;
    QLineEdit* m_filter;
    ChartView* m_chart;
    TableView* m_table;
    /// One for each tab. Null for the chart's.
    std::vector<std::shared_ptr<const SummaryTable>> m_tables;
    /// The name of the table that the user last chose, which stays in front when the run changes.
    std::string m_chosen;
};

} // namespace fixscope

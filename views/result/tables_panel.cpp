#include "views/result/tables_panel.h"

#include "core/run/results.h"
#include "views/result/chart_view.h"
#include "views/result/table_view.h"
#include "views/widgets/text.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QTabBar>

namespace fixscope {

TablesPanel::TablesPanel(Document& document)
    : Panel(document, "Tables"), m_tabs(new QTabBar), m_filter(new QLineEdit),
      m_chart(new ChartView(document)), m_table(new TableView(document, m_job)) {
    m_tabs->setAccessibleName("Tables and charts");
    m_tabs->setExpanding(false);
    m_tabs->setElideMode(Qt::ElideNone);
    m_filter->setAccessibleName("Filter the rows");
    m_filter->setPlaceholderText("Filter");
    m_filter->setProperty("role", "small");
    m_filter->setMaximumWidth(170);
    auto* top = new QHBoxLayout;
    top->setContentsMargins(0, 0, 11, 2);
    top->addWidget(m_tabs, 1);
    top->addWidget(m_filter);
    column().addLayout(top);
    column().addWidget(m_chart, 1);
    column().addWidget(m_table, 1);
    m_chart->hide();
    connect(m_tabs, &QTabBar::currentChanged, this, [this](int number) {
        showTab(number);
        m_chosen = m_table->rows().table() == nullptr ? "" : m_table->rows().table()->name;
    });
    connect(m_filter, &QLineEdit::textEdited, this,
            [this](const QString& text) { m_table->rows().setFilter(text); });
    connect(&document, &Document::sessionOpened, this,
            [this](const Session&, Document::Place place) {
                m_chosen = place == Document::Place::Fresh ? "" : m_chosen;
            });
    refreshOn({&Document::summaryChanged, &Document::findingsChanged});
}

void TablesPanel::refresh() {
    const std::shared_ptr<const Summary> summary = document().summary();
    const QSignalBlocker quiet(m_tabs);
    while (m_tabs->count() > 0) {
        m_tabs->removeTab(0);
    }
    m_tables.clear();
    const auto addTable = [&](std::shared_ptr<const SummaryTable> table) {
        if (!table->rows.empty()) {
            const int number = m_tabs->addTab(plainCaption(toQt(table->title)) + ' ' +
                                              grouped(table->rows.size()));
            m_tabs->setCurrentIndex(table->name == m_chosen ? number : m_tabs->currentIndex());
            m_tables.push_back(std::move(table));
        }
    };
    if (summary && !summary->charts.empty()) {
        m_tabs->addTab(plainCaption(toQt(summary->charts.front().title)));
        m_tables.emplace_back();
    }
    for (const SummaryTable& table :
         summary ? std::span(summary->tables) : std::span<const SummaryTable>()) {
        addTable({summary, &table});
    }
    if (summary && document().findings()) {
        addTable(std::make_shared<const SummaryTable>(tableOf(*document().findings())));
    }
    m_chart->refresh();
    showTab(m_tabs->currentIndex());
}

void TablesPanel::showTab(int number) {
    const auto table = number < 0 ? nullptr : m_tables[static_cast<std::size_t>(number)];
    m_chart->setVisible(number >= 0 && !table);
    m_table->setVisible(m_chart->isHidden());
    m_filter->setVisible(table != nullptr);
    if (table.get() != m_table->rows().table()) {
        m_filter->clear();
        m_table->setTable(table);
    }
}

} // namespace fixscope

#include "views/panels/worklist_panel.h"

#include "core/debug/narrator.h"
#include "views/widgets/text.h"

#include <QVBoxLayout>

namespace fixscope {
namespace {

constexpr std::size_t tasksListed = 200;

} // namespace

WorklistPanel::WorklistPanel(Document& document)
    : Panel(document, "Worklist"), m_list(new RowList(document, "Waiting tasks")) {
    column().addWidget(m_list);
    m_list->setPlaceholder("Nothing waits.");
    refreshOn({&Document::cursorChanged});
    connect(m_list, &RowList::picked, this, [this, &document](int position) {
        if (const auto visit = visitAt(position)) {
            document.goTo(document.trace().anchorOf(*visit + 1).operation);
        }
    });
    connect(m_list, &RowList::opened, this, [this, &document](int position) {
        if (const auto visit = visitAt(position)) {
            document.goTo({}, {}, *visit + 1);
        }
    });
}

std::optional<std::uint32_t> WorklistPanel::visitAt(int position) const {
    const auto index = static_cast<std::size_t>(position);
    return index < m_visits.size() ? std::optional(m_visits[index]) : std::nullopt;
}

void WorklistPanel::refresh() {
    const Trace& trace = document().trace();
    const Moment moment = document().cursor();
    QStringList counts;
    std::size_t total = 0;
    for (std::uint32_t worklist = 0; worklist < trace.worklists.size(); ++worklist) {
        const std::uint32_t count = document().waiting().count(worklist, moment);
        counts << counted(count, toQt(trace.worklists[worklist]));
        total += count;
    }
    emit headingChanged("WORKLIST", counts.join(", "));

    m_visits = document().waiting().at(moment, tasksListed);
    const std::size_t unlisted = total - m_visits.size();
    m_list->rows().reset(m_visits.size() + (unlisted > 0 ? 1 : 0), [=, this, &trace](int position) {
        const auto number = visitAt(position);
        if (!number) {
            return ListRow{
                {{{TokenKind::Faint, "and " + grouped(unlisted).toStdString() + " more"}}}};
        }
        const Visit& visit = trace.visits[*number];
        const Anchor& anchor = trace.tasks[visit.task].anchor;
        ListRow item{{tokensOf(document().history(), anchor)},
                     visit.queuedAt == moment ? ListRow::Look::FreshCard : ListRow::Look::Card};
        item.row.operation = anchor.operation;
        item.row.note = toQt(Narrator(document().history()).tellOrigin(visit));
        item.toolTip = item.row.text() + "\nQueued at step " + grouped(visit.queuedAt);
        if (*number < trace.end()) {
            item.toolTip +=
                ". Double-click to go to step " + grouped(*number + 1) + ", where it runs.";
        }
        return item;
    });
}

} // namespace fixscope

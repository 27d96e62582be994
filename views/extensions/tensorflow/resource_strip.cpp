#include "views/extensions/tensorflow/resource_strip.h"

#include "core/analyses/tensorflow/side_effects.h"
#include "core/support/text.h"
#include "views/graph/graph_model.h"
#include "views/widgets/row_list.h"
#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

namespace fixscope {
namespace {

/// The height never changes, so that stepping does not move the graph.
constexpr int stripRows = 4;
constexpr std::size_t readersListed = 8;
constexpr std::size_t longestResource = 24;

} // namespace

ResourceStrip::ResourceStrip(Document& document, GraphModel& graph)
    : Panel(document, "Resources"), m_graph(graph), m_heading(makeLabel({}, "heading")),
      m_skip(makeButton(
          "Go to the sweep", "link",
          [&document] { document.goTo({}, {}, document.trace().phases.back().start + 1); })),
      m_list(new RowList(document, "Last accesses")) {
    m_heading->setAccessibleName("Swept region");
    m_heading->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QSizePolicy keepsItsRoom = m_skip->sizePolicy();
    keepsItsRoom.setRetainSizeWhenHidden(true);
    m_skip->setSizePolicy(keepsItsRoom);
    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(12, 2, 12, 0);
    bar->addWidget(m_heading, 1);
    bar->addWidget(m_skip);
    column().addLayout(bar);
    column().addWidget(m_list);
    refreshOn({&Document::cursorChanged, &Document::lookChanged});
    connect(m_list, &RowList::picked, this, [this, &document](int position, const RowHit& hit) {
        const CellId record = m_records[static_cast<std::size_t>(position)];
        if (hit.target) {
            document.goTo(hit.target);
        } else {
            document.select(document.trace().cells[record].anchor.operation, record);
        }
    });
    connect(m_list, &RowList::opened, this,
            [this](int position) { toggleFilter(m_records[static_cast<std::size_t>(position)]); });
}

std::vector<CellId> ResourceStrip::recordsAtCursor() const {
    const Trace& trace = document().trace();
    const Moment moment = document().cursor();
    if (moment == 0 || trace.anchorOf(moment).part != 0) {
        return {};
    }
    const Program& program = document().program();
    const FunctionId region = program.functionOf(trace.anchorOf(moment).operation);
    std::vector<CellId> records;
    for (const CellId cell : document().history().cellsOf(program.functions[region].header)) {
        const auto updates = document().history().updatesOf(cell);
        if (trace.partOf(trace.cells[cell].anchor).starts_with(side_effects::recordPrefix) &&
            !updates.empty() && trace.updates[updates.front()].step <= moment) {
            records.push_back(cell);
        }
    }
    return records;
}

std::string ResourceStrip::resourceOf(CellId record) const {
    const Trace& trace = document().trace();
    return trace.partOf(trace.cells[record].anchor).substr(side_effects::recordPrefix.size());
}

void ResourceStrip::refresh() {
    const Trace& trace = document().trace();
    const Program& program = document().program();
    const Moment moment = document().cursor();
    m_list->setFixedHeight(stripRows * document().theme().rowHeight() + document().theme().px(4));
    m_records = recordsAtCursor();
    const bool isEarly = !trace.phases.empty() && moment <= trace.phases.back().start &&
                         trace.phases.back().start < trace.end();
    m_skip->setVisible(isEarly);
    m_list->setPlaceholder(isEarly ? "The sweep has not begun." : "No resource has been accessed.");
    QString heading = "RESOURCES";
    if (!m_records.empty()) {
        heading += " IN " + toQt(program.name(trace.cells[m_records.front()].anchor.operation));
    }
    m_heading->setText(heading);

    m_nameWidth = 0;
    for (const CellId record : m_records) {
        m_nameWidth = std::max(m_nameWidth, trace.partOf(trace.cells[record].anchor).size());
    }
    m_nameWidth = std::min(m_nameWidth, longestResource + 3);
    m_list->rows().reset(m_records.size(), [this](int position) {
        return rowFor(m_records[static_cast<std::size_t>(position)]);
    });
    for (const UpdateId update :
         m_records.empty() ? IndexRange<UpdateId>() : trace.updatesOf(moment)) {
        if (const auto found = std::ranges::lower_bound(m_records, trace.updates[update].cell);
            found != m_records.end() && *found == trace.updates[update].cell) {
            m_list->bringIntoSight(static_cast<int>(found - m_records.begin()));
            break;
        }
    }
}

ListRow ResourceStrip::rowFor(CellId record) const {
    const History& history = document().history();
    const Trace& trace = document().trace();
    const Program& program = document().program();
    const Moment moment = document().cursor();
    const auto updates = history.updatesBefore(record, history.horizonAt(moment));
    const Update& last = trace.updates[updates.back()];
    const bool isWiped = trace.state(record, last.after).tone == Tone::Absent;
    const QString resource = toQt(oneLine(resourceOf(record), longestResource));
    ListRow item{{},
                 last.step == moment && !isWiped ? ListRow::Look::Current : ListRow::Look::Plain};
    std::vector<Token>& tokens = item.row.tokens;
    tokens.push_back({TokenKind::Name,
                      resource.leftJustified(static_cast<qsizetype>(m_nameWidth)).toStdString()});
    const auto add = [&](const char* words, OperationId operation) {
        tokens.push_back({TokenKind::Faint, words});
        tokens.push_back({TokenKind::Opcode, program.name(operation), operation});
    };

    // A record that a barrier has wiped is shown as the barrier found it.
    const std::vector<Link> accesses =
        trace.cells[record].domain->links(isWiped ? last.before : last.after);
    std::span<const Link> readers = accesses;
    // Each reader took one update. The one before them wrote, or wiped the record.
    const std::size_t recent = readers.size() + (isWiped ? 1 : 0);
    if (!accesses.empty() && accesses.front().label == side_effects::writerLabel) {
        add("last writer ", accesses.front().operation);
        readers = readers.subspan(1);
    } else if (const OperationId barrier =
                   updates.size() > recent
                       ? trace.updates[updates[updates.size() - recent - 1]].about
                       : OperationId()) {
        add("no writer since ", barrier);
    } else {
        tokens.push_back({TokenKind::Faint, "no writer"});
    }
    for (const Link& reader : readers.first(std::min(readers.size(), readersListed))) {
        add(&reader == readers.data() ? ", read by " : ", ", reader.operation);
    }
    if (isWiped && last.about) {
        add(", until ", last.about);
    }
    if (readers.size() > readersListed) {
        item.row.note = counted(readers.size(), "reader");
    }
    item.toolTip = item.row.text() + "\nDouble-click to keep only this resource in the graph.";
    return item;
}

void ResourceStrip::toggleFilter(CellId record) {
    GraphOptions options = m_graph.options();
    options.kind = GraphKind::Order;
    options.group = options.group == resourceOf(record) ? "" : resourceOf(record);
    m_graph.setOptions(options);
}

} // namespace fixscope

#include "views/debugger/differences_panel.h"

#include "core/debug/narrator.h"
#include "core/support/set_text.h"
#include "core/teaching/block_story.h"
#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QLabel>

namespace fixscope {
namespace {

/// Longer sets are not taken apart.
constexpr std::size_t longestSet = 4000;

/// Two sets that are cut short may look alike, so each chip keeps only what the other lacks.
Row withoutSharedMembers(const RunPair& pair, Both<CellId> cells, Row row) {
    Both<std::vector<std::string>> members;
    for (const Side side : {Side::Left, Side::Right}) {
        const Trace& trace = pair.runs[side]->trace;
        if (!cells[side] || !hasBlockFacts(trace)) {
            return row;
        }
        const std::string text = trace.cells[cells[side]].domain->detail(
            trace.finalValues[cells[side]], ValueStyle::upTo(longestSet));
        if (!text.starts_with('{') || text.size() > longestSet / 2) {
            return row;
        }
        members[side] = membersIn(text);
    }
    for (const Side side : {Side::Left, Side::Right}) {
        std::vector<std::string> own = members[side];
        if (std::erase_if(own, [&](const std::string& member) {
                return std::ranges::count(members[opposite(side)], member) > 0;
            }) > 0) {
            own.emplace_back("…");
            row.chips[static_cast<std::size_t>(side)].text = '{' + joined(own) + '}';
        }
    }
    return row;
}

ListRow differenceRow(const RunPair& pair, const Difference& difference) {
    const Side named = difference.cells.left ? Side::Left : Side::Right;
    const Run& run = *pair.runs[named];
    ListRow item{{{{TokenKind::Name, Narrator(run.history).name(difference.cells[named])}}}};
    const FunctionId function =
        run.program->functionOf(run.trace.cells[difference.cells[named]].anchor.operation);
    item.toolTip = item.row.text() + " in " + toQt(run.program->functionName(function));
    for (const Side side : {Side::Left, Side::Right}) {
        const CellId cell = difference.cells[side];
        const History& history = pair.runs[side]->history;
        const Value value = cell ? history.trace().finalValues[cell] : Value();
        item.row.chips.push_back(cell ? chipOf(history, cell, value) : Chip{"absent"});
        item.toolTip += '\n' + toQt(pair.names[side] + ": " +
                                    (cell ? Narrator(history).value(cell, value, 300) : "absent"));
    }
    item.terse = withoutSharedMembers(pair, difference.cells, item.row);
    item.toolTip += "\nDouble-click to go to the step that settled it.";
    return item;
}

} // namespace

DifferencesPanel::DifferencesPanel(Document& document,
                                   const std::function<void(const Difference&, bool)>& pick)
    : Panel(document, "Differences"), m_summary(makeParagraph()),
      m_list(new RowList(document, "Differences")) {
    m_summary->setAccessibleName("Comparison");
    m_summary->setContentsMargins(12, 8, 12, 8);
    column().addWidget(m_summary);
    column().addWidget(m_list, 1);
    const auto picker = [this, pick](bool seeks) {
        return [this, pick, seeks](int position) {
            pick(m_pair->comparison.differences()[static_cast<std::size_t>(position)], seeks);
        };
    };
    connect(m_list, &RowList::picked, this, picker(false));
    connect(m_list, &RowList::opened, this, picker(true));
    showPair({});
}

void DifferencesPanel::showPair(const std::shared_ptr<const RunPair>& pair) {
    m_pair = pair;
    if (!pair) {
        m_summary->setText("The Compare menu sets another run beside this one.");
        m_list->rows().reset({});
        return;
    }
    const auto& differences = pair->comparison.differences();
    m_summary->setText(toQt(pair->comparison.tellParting(pair->names)) + "\n\n" +
                       (differences.empty()
                            ? "All their final facts agree."
                            : "They end differently on " + counted(differences.size(), "fact") +
                                  ". The earliest comes first.") +
                       "\n\nClick in either graph to have the panels explain that run.");
    m_list->rows().reset(differences.size(), [pair, &differences](int position) {
        return differenceRow(*pair, differences[static_cast<std::size_t>(position)]);
    });
}

} // namespace fixscope

#include "views/panels/why_panel.h"

#include "core/debug/narrator.h"
#include "core/support/text.h"
#include "views/widgets/text.h"

#include <QScopedValueRollback>
#include <QScrollBar>
#include <QVBoxLayout>
#include <set>

namespace fixscope {
namespace {

constexpr std::size_t rowsAtFirst = 40;
constexpr std::size_t causesListed = 500;
/// Past this depth rows stop moving right, or a long chain would leave the panel.
constexpr int deepestIndent = 3;

/// A branch has no fact of its own but goes by its condition, and where facts are about blocks an
/// instruction goes by its block's.
CellId cellToExplain(const Document& document) {
    const OperationId selection = document.selection();
    if (const CellId subject = document.subject(); subject || !selection) {
        return subject;
    }
    const Program& program = document.program();
    const BlockId block = program.operations[selection].block;
    if (!block || !program.hasControlFlow()) {
        return {};
    }
    const bool isBranch = selection == program.terminator(block);
    for (const OperationId standIn :
         {isBranch ? program.condition(block) : OperationId(), program.label(block)}) {
        if (standIn && !document.history().cellsOf(standIn).empty()) {
            return document.history().cellsOf(standIn).front();
        }
    }
    return {};
}

/// The reason says more than the word "step", or than a value or a calling context that the row
/// above has too.
Row shortened(const History& history, Row row, const Answer& answer, const Answer* above) {
    row.note.remove("step ");
    if (above == nullptr) {
        return row;
    }
    if (Chip& chip = row.chips.front();
        chip.text.size() > 2 && chip.text == chipOf(history, above->cell, above->value).text) {
        chip.text = "”";
    }
    if (Anchor anchor = history.trace().cells[answer.cell].anchor;
        anchor.context == history.trace().cells[above->cell].anchor.context) {
        anchor.context = 0;
        row.tokens.front().text = Narrator(history).name(anchor);
    }
    return row;
}

} // namespace

WhyPanel::WhyPanel(Document& document)
    : Panel(document, "Why"), m_list(new RowList(document, "Causes")) {
    m_list->setTree(true);
    column().addWidget(m_list);
    refreshOn({&Document::cursorChanged, &Document::selectionChanged});
    connect(m_list, &RowList::marginClicked, this, &WhyPanel::toggle);
    const auto visit = [this, &document](int position, bool keepsTree) {
        const Answer answer = m_entries[static_cast<std::size_t>(position)].answer;
        const QScopedValueRollback jumping(m_isJumping, keepsTree);
        document.goTo(document.trace().cells[answer.cell].anchor.operation, answer.cell,
                      answer.update ? std::optional(answer.step) : std::nullopt);
    };
    connect(m_list, &RowList::picked, this, [visit](int position) { visit(position, true); });
    connect(m_list, &RowList::opened, this, [this, visit](int position) {
        visit(position, true);
        refresh();
    });
}

void WhyPanel::refresh() {
    if (m_isJumping) {
        return;
    }
    const History& history = document().history();
    const CellId cell = cellToExplain(document());
    m_entries.clear();
    if (!cell) {
        m_list->setPlaceholder(document().selection()
                                   ? "This analysis has no fact about the selected line."
                                   : "Select a value or a block to see why its fact holds.");
        emit headingChanged("WHY", {});
        m_list->rows().reset({});
        return;
    }
    m_entries.push_back({explain(history, {cell, history.horizonAt(document().cursor())})});
    // Level by level, so that every near cause shows before any far one.
    for (int depth = 0, deepest = 0; depth <= deepest; ++depth) {
        for (std::size_t position = 0; position < m_entries.size(); ++position) {
            const Entry& entry = m_entries[position];
            if (entry.depth == depth && !entry.isRepeated && !entry.answer.causes.empty() &&
                (depth == 0 || m_entries.size() + entry.answer.causes.size() <= rowsAtFirst)) {
                unfold(position);
                deepest = depth + 1;
            }
        }
    }
    const Narrator narrator(history);
    const Value value = m_entries.front().answer.value;
    const Trace& trace = document().trace();
    const bool isState = !trace.cells[cell].domain->hasDetail(value);
    const bool isOrder = trace.cells[cell].domain->report() == Domain::Report::MnemonicWithValue;
    const QString shown = toQt(narrator.value(cell, value));
    emit headingChanged("WHY IS " + toQt(oneLine(narrator.name(cell), 40)) + ' ' +
                            (isState   ? shown.toUpper()
                             : isOrder ? "AFTER " + shown
                                       : shown) +
                            '?',
                        {});
    m_list->rows().reset(m_entries.size(), [this](int position) { return rowAt(position); });
}

void WhyPanel::unfold(std::size_t position) {
    std::set<std::pair<CellId, UpdateId>> shown;
    for (const Entry& entry : m_entries) {
        shown.insert(entry.answer.key());
    }
    const std::span<const Question> causes = m_entries[position].answer.causes;
    std::vector<Entry> below;
    for (const Question& cause : causes.first(std::min(causes.size(), causesListed))) {
        Answer answer = explain(document().history(), cause);
        const bool isRepeated = shown.contains(answer.key()) && !answer.causes.empty();
        below.push_back({std::move(answer), m_entries[position].depth + 1, false, isRepeated});
    }
    m_entries[position].isOpen = true;
    m_entries.insert(m_entries.begin() + static_cast<std::ptrdiff_t>(position) + 1, below.begin(),
                     below.end());
}

void WhyPanel::toggle(int position) {
    const auto entry = m_entries.begin() + position;
    if (std::exchange(entry->isOpen, false)) {
        m_entries.erase(entry + 1,
                        std::find_if(entry + 1, m_entries.end(), [&](const Entry& other) {
                            return other.depth <= entry->depth;
                        }));
    } else {
        unfold(static_cast<std::size_t>(position));
    }
    const int scrolled = m_list->verticalScrollBar()->value();
    m_list->rows().reset(m_entries.size(), [this](int row) { return rowAt(row); });
    m_list->setCurrentIndex(m_list->rows().index(position));
    m_list->verticalScrollBar()->setValue(scrolled);
}

ListRow WhyPanel::rowAt(int position) const {
    const History& history = document().history();
    const Narrator narrator(history);
    const Entry& entry = m_entries[static_cast<std::size_t>(position)];
    const Answer& answer = entry.answer;
    const std::string brief = narrator.fill(answer.rule->brief, answer.cell, answer.update);
    ListRow item{{{{TokenKind::Name, narrator.name(answer.cell)}},
                  {chipOf(history, answer.cell, answer.value)},
                  answer.update ? "step " + grouped(answer.step) : "given",
                  static_cast<bool>(answer.update)}};
    item.row.operation = history.trace().cells[answer.cell].anchor.operation;
    item.row.aside = toQt(brief) + (entry.isRepeated ? ", as above" : "");
    item.terse = shortened(
        history, item.row, answer,
        position == 0 ? nullptr : &m_entries[static_cast<std::size_t>(position) - 1].answer);
    item.indent = std::min(entry.depth, deepestIndent);
    item.branch = answer.causes.empty() ? ListRow::Branch::None
                  : entry.isOpen        ? ListRow::Branch::Open
                                        : ListRow::Branch::Folded;
    item.toolTip = item.row.text() + '\n' +
                   toQt(narrator.fill(answer.rule->sentence, answer.cell, answer.update));
    if (answer.causes.size() > causesListed) {
        item.toolTip += "\nThe first " + grouped(causesListed) + " of its " +
                        grouped(answer.causes.size()) + " causes are listed.";
    }
    return item;
}

} // namespace fixscope

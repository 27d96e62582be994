#include "views/panels/why_tree.h"

#include "core/debug/narrator.h"
#include "core/support/text.h"
#include "views/widgets/text.h"

#include <QScopedValueRollback>
#include <QScrollBar>
#include <set>

namespace fixscope {
namespace {

constexpr std::size_t rowsAtFirst = 40;
constexpr std::size_t causesListed = 500;
/// Past this depth rows stop moving right, or a long chain would leave the panel.
constexpr int deepestIndent = 3;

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

WhyTree::WhyTree(Document& document) : RowList(document, "Causes"), m_document(document) {
    setTree(true);
    connect(this, &RowList::marginClicked, this, &WhyTree::toggle);
    const auto visit = [this, &document](int position) {
        const Answer answer = m_entries[static_cast<std::size_t>(position)].answer;
        const QScopedValueRollback jumping(m_isJumping, true);
        document.goTo(document.trace().cells[answer.cell].anchor.operation, answer.cell,
                      answer.update ? std::optional(answer.step) : std::nullopt);
    };
    connect(this, &RowList::picked, this, visit);
    connect(this, &RowList::opened, this, [this, visit](int position) {
        visit(position);
        explain(m_entries[static_cast<std::size_t>(position)].answer.cell);
    });
}

void WhyTree::explain(CellId cell) {
    const History& history = m_document.history();
    m_entries.clear();
    if (!cell) {
        return rows().reset({});
    }
    m_entries.push_back(
        {fixscope::explain(history, {cell, history.horizonAt(m_document.cursor())})});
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

    rows().reset(m_entries.size(), [this](int position) { return entryAt(position); });
}

void WhyTree::unfold(std::size_t position) {
    std::set<std::pair<CellId, UpdateId>> shown;
    for (const Entry& entry : m_entries) {
        shown.insert(entry.answer.key());
    }
    const std::span<const Question> causes = m_entries[position].answer.causes;
    std::vector<Entry> below;
    for (const Question& cause : causes.first(std::min(causes.size(), causesListed))) {
        Answer answer = fixscope::explain(m_document.history(), cause);
        const bool isRepeated = shown.contains(answer.key()) && !answer.causes.empty();
        below.push_back({std::move(answer), m_entries[position].depth + 1, false, isRepeated});
    }
    m_entries[position].isOpen = true;
    m_entries.insert(m_entries.begin() + static_cast<std::ptrdiff_t>(position) + 1, below.begin(),
                     below.end());
}

void WhyTree::toggle(int position) {
    const auto entry = m_entries.begin() + position;
    if (std::exchange(entry->isOpen, false)) {
        m_entries.erase(entry + 1,
                        std::find_if(entry + 1, m_entries.end(), [&](const Entry& other) {
                            return other.depth <= entry->depth;
                        }));
    } else {
        unfold(static_cast<std::size_t>(position));
    }
    const int scrolled = verticalScrollBar()->value();
    rows().reset(m_entries.size(), [this](int row) { return entryAt(row); });
    setCurrentIndex(rows().index(position));
    verticalScrollBar()->setValue(scrolled);
}

ListRow WhyTree::entryAt(int position) const {
    const History& history = m_document.history();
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

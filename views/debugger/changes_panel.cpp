#include "views/debugger/changes_panel.h"

#include "core/debug/source_lines.h"
#include "views/debugger/curves_view.h"
#include "views/shell/document.h"
#include "views/widgets/row_list.h"
#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QLabel>
#include <QVBoxLayout>
#include <ranges>

namespace fixscope {
namespace {

constexpr std::size_t scopesListed = 8;
constexpr std::size_t operationsListed = 200;

class ChangeRows {
public:
    explicit ChangeRows(const VersionPair& versions) : m_versions(versions) {
        const Changes& changes = versions.changes;
        for (const Changes::Amount& figure : changes.figures) {
            addAmount(figure, 0);
        }
        addFindings(Side::Left, "Findings that are gone");
        addFindings(Side::Right, "New findings");
        addLevels();
        for (const auto& [title, scopes] : changes.breakdowns) {
            addHeading(title + ", by scope");
            for (const Changes::Amount& scope : scopes | std::views::take(scopesListed)) {
                addAmount(scope, 1);
            }
        }
        addOperations("added", changes.operations.right,
                      [](OperationId added) { return Both<OperationId>{{}, added}; });
        addOperations("removed", changes.operations.left,
                      [](OperationId removed) { return Both<OperationId>{removed, {}}; });
        addOperations("changed", changes.changed, std::identity());
    }

    std::vector<ListRow> rows;
    std::vector<Both<OperationId>> subjects;

private:
    void add(ListRow row, Both<OperationId> subject) {
        rows.push_back(std::move(row));
        subjects.push_back(subject);
    }

    void addHeading(const std::string& title) { add({{{{TokenKind::Opcode, title}}}}, {}); }

    /// Nearly every amount is a cost, so less of it has the colour of good news.
    void addAmount(const Changes::Amount& amount, int indent) {
        const Tone tone = amount.values.right < amount.values.left ? Tone::Precise : Tone::Coarse;
        ListRow item{.row = {{{TokenKind::Name, amount.title}}, {{toQt(amount.deltaText()), tone}}},
                     .indent = indent,
                     .toolTip = toQt(amount.title + ": " + amount.text())};
        item.terse = item.row;
        item.row.tokens.push_back({TokenKind::Faint, "  " + amount.text()});
        add(std::move(item), amount.operations);
    }

    void addFindings(Side side, const char* title) {
        const std::vector<Finding>& findings = m_versions.changes.findings[side];
        if (!findings.empty()) {
            addHeading(title);
        }
        for (const Finding& finding : findings | std::views::take(operationsListed)) {
            const SourcePosition source = m_versions.runs[side]->program->source(finding.operation);
            Both<OperationId> subject;
            subject[side] = finding.operation;
            add({.row = {.tokens = {{TokenKind::Name, std::string(finding.kind)}},
                         .note = source ? QString("line %1").arg(source.line) : ""},
                 .indent = 1,
                 .toolTip = typeset(finding.message)},
                subject);
        }
    }

    void addLevels() {
        const std::vector<Changes::LevelChange>& levels = m_versions.changes.levels;
        if (!levels.empty()) {
            addHeading("Branches and accesses that changed level");
        }
        const Program& program = *m_versions.runs.right->program;
        SourceLines lines(program);
        for (const Changes::LevelChange& change : levels | std::views::take(operationsListed)) {
            const OperationId operation = change.operations.right;
            const std::string_view line = lines.of(operation);
            const std::string code =
                line.empty() ? program.text(operation, Verbosity::Brief) : std::string(line);
            add({.row = {{{TokenKind::Plain, code}},
                         {{toQt(change.text()), change.levels.right.tone}}},
                 .indent = 1,
                 .toolTip = toQt(change.text())},
                change.operations);
        }
    }

    template <typename Item, typename SubjectOf>
    void addOperations(const char* fate, const std::vector<Item>& items, SubjectOf subjectOf) {
        if (!items.empty()) {
            addHeading(countOf(items.size(), "instruction") + ' ' + fate +
                       (items.size() > operationsListed ? "; the heaviest:" : ""));
        }
        for (const Item& item : items | std::views::take(operationsListed)) {
            const Both<OperationId> subject = subjectOf(item);
            QStringList texts;
            ListRow row{.indent = 1};
            for (const Side side : {Side::Left, Side::Right}) {
                if (const Program& program = *m_versions.runs[side]->program; subject[side]) {
                    row.row.tokens = program.tokens(subject[side], Verbosity::Brief);
                    texts << toQt(m_versions.names[side] + ": " +
                                  program.text(subject[side], Verbosity::Brief) + "  " +
                                  program.caption(subject[side]));
                }
            }
            // The names are of a module that the list's document may not show, so they lead
            // nowhere.
            for (Token& token : row.row.tokens) {
                token.target = {};
            }
            if (subject.left && subject.right) {
                texts << toQt(differenceText(
                    {m_versions.runs.left->program.get(), m_versions.runs.right->program.get()},
                    subject));
            }
            row.toolTip = texts.join('\n');
            add(std::move(row), subject);
        }
    }

    const VersionPair& m_versions;
};

} // namespace

ChangesPanel::ChangesPanel(Document& document,
                           const std::function<void(const Run&, OperationId)>& pick)
    : Panel(document, "Changes"), m_heading(makeParagraph()), m_curves(new CurvesView(document)),
      m_list(new RowList(document, "Changes")) {
    m_heading->setAccessibleName("What changed");
    m_heading->setContentsMargins(12, 8, 12, 4);
    column().addWidget(m_heading);
    column().addWidget(m_curves);
    column().addWidget(m_list, 1);
    connect(m_list, &RowList::picked, this, [this, pick](int position) {
        const Both<OperationId> subject = m_subjects[static_cast<std::size_t>(position)];
        for (const Side side : {Side::Left, Side::Right}) {
            if (subject[side]) {
                pick(*m_versions->runs[side], subject[side]);
            }
        }
    });
    showVersions({});
}

void ChangesPanel::showVersions(const std::shared_ptr<const VersionPair>& versions) {
    m_versions = versions;
    m_curves->showVersions(versions);
    if (!versions) {
        m_heading->setText(
            "Compare with a file, or with the version before the last edit, to see what changed.");
        return m_list->rows().reset({});
    }
    const Changes& changes = versions->changes;
    std::string heading = "From " + versions->names.left + " to " + versions->names.right + ". ";
    if (changes.empty()) {
        heading += "Nothing has changed.";
    } else if (!changes.figures.empty()) {
        heading += changes.figures.front().title + ": " + changes.figures.front().text() + '.';
    }
    m_heading->setText(toQt(heading));
    ChangeRows listed(*versions);
    m_subjects = std::move(listed.subjects);
    m_list->rows().reset(std::move(listed.rows));
}

} // namespace fixscope

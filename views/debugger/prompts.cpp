#include "views/debugger/prompts.h"

#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QShortcut>
#include <QSpinBox>

namespace fixscope {
namespace {

constexpr qsizetype valuesOffered = 12;
constexpr std::size_t longestOffered = 200;

class Prompt : public QDialog {
public:
    Prompt(QWidget& parent, const QString& title)
        : QDialog(&parent), m_form(new QFormLayout(this)) {
        setWindowTitle(title);
        setAttribute(Qt::WA_DeleteOnClose);
        setMinimumWidth(380);
    }

    template <typename Field>
    Field* add(const QString& label, const QString& accessibleName) {
        auto* field = new Field;
        field->setAccessibleName(accessibleName);
        label.isEmpty() ? m_form->addRow(field) : m_form->addRow(makeLabel(label), field);
        return field;
    }
    QFormLayout& form() const { return *m_form; }

    void ask(QWidget& first, const std::function<void()>& onAccepted) {
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
        buttons->button(QDialogButtonBox::Ok)->setProperty("role", "primary");
        m_form->addRow(buttons);
        connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(new QShortcut(QKeySequence("Ctrl+Return"), this), &QShortcut::activated, this,
                &QDialog::accept);
        connect(this, &QDialog::accepted, this, onAccepted);
        first.setFocus();
        open();
    }

private:
    QFormLayout* m_form;
};

QStringList argumentsOnOffer(MarksModel& model, const Breakpoint& breakpoint) {
    const History& history = model.document().history();
    QStringList words;
    if (breakpoint.kind == Breakpoint::Kind::Rule) {
        for (const std::string& rule : rulesFired(history.trace())) {
            words << toQt(rule);
        }
        return words;
    }
    const std::vector<CellId> cells = model.locator().cellsAt(breakpoint.where);
    const Domain& domain =
        cells.empty() ? history.trace().mainDomain() : *history.trace().cells[cells[0]].domain;
    for (const State& state : domain.states()) {
        words.prepend(toQt(state.name));
    }
    words += valuesOnOffer(history, cells);
    words.removeDuplicates();
    return words;
}

} // namespace

QStringList valuesOnOffer(const History& history, std::span<const CellId> cells) {
    QStringList words;
    for (const CellId cell : cells.first(std::min<std::size_t>(cells.size(), 2))) {
        const Domain& domain = *history.trace().cells[cell].domain;
        std::vector<Value> values = domain.landmarks();
        for (const UpdateId change : changesOf(history, cell)) {
            values.push_back(history.trace().updates[change].after);
        }
        values.resize(std::min<std::size_t>(values.size(), valuesOffered));
        for (const Value value : values) {
            if (const std::string text = domain.text(value, ValueStyle::printed());
                text.size() <= longestOffered) {
                words << toQt(text);
            }
        }
    }
    words.removeDuplicates();
    return words;
}

void askForLine(QWidget& parent, const QString& title, const QString& question, const QString& text,
                const QStringList& suggestions, const std::function<void(const QString&)>& accept) {
    auto* prompt = new Prompt(parent, title);
    prompt->form().addRow(makeParagraph(question));
    auto* line = prompt->add<QComboBox>({}, title);
    line->setEditable(true);
    line->setCompleter(nullptr);
    line->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    line->addItems(suggestions);
    line->setEditText(text);
    line->lineEdit()->selectAll();
    prompt->ask(*line, [=] { accept(line->currentText()); });
}

void editNote(QWidget& parent, MarksModel& model, Note note) {
    const auto isSame = [note](const Note& other) {
        return other.step == note.step && other.where == note.where;
    };
    const auto& notes = model.marks().notes;
    const auto existing = std::ranges::find_if(notes, isSame);
    auto* prompt = new Prompt(parent, "Note");
    prompt->form().addRow(makeParagraph(
        "On " +
        (note.step ? "step " + grouped(*note.step) : toQt(describe(model.locator(), note.where))) +
        ". Ctrl+Return keeps it."));
    auto* editor = prompt->add<QPlainTextEdit>({}, "Note");
    editor->setTabChangesFocus(true);
    editor->setPlainText(existing == notes.end() ? QString() : toQt(existing->text));
    editor->moveCursor(QTextCursor::End);
    prompt->ask(*editor, [=, &model]() mutable {
        note.text = editor->toPlainText().trimmed().toStdString();
        model.change([&](Marks& marks) {
            std::erase_if(marks.notes, isSame);
            if (note.step || !note.text.empty()) {
                marks.notes.push_back(note);
            }
        });
    });
}

void editBreakpoint(QWidget& parent, MarksModel& model, const Breakpoint& breakpoint) {
    using Kind = Breakpoint::Kind;
    auto* prompt = new Prompt(parent, "Breakpoint");
    auto* kind = prompt->add<QComboBox>("Stop when", "Condition");
    kind->addItems({"the task is visited", "the value changes", "the value becomes…",
                    "a rule fires…", "the value moves down the lattice"});
    auto* argument = prompt->add<QComboBox>("Which", "Value or rule");
    argument->setEditable(true);
    argument->setCompleter(nullptr);
    argument->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    auto* isLocal = prompt->add<QCheckBox>("Where", "Only here");
    const bool hasPlace = !breakpoint.where.name.empty();
    isLocal->setText(
        hasPlace ? plainCaption("only at " + toQt(describe(model.locator(), breakpoint.where)))
                 : "only at the selection (there is none)");
    isLocal->setChecked(hasPlace);
    auto* firstHit = prompt->add<QSpinBox>("From hit", "First hit");
    firstHit->setButtonSymbols(QSpinBox::NoButtons);
    firstHit->setRange(1, std::numeric_limits<int>::max());
    firstHit->setValue(static_cast<int>(breakpoint.firstHit));

    const auto chosen = [=] {
        const auto chosenKind = static_cast<Kind>(kind->currentIndex());
        const bool hasArgument = chosenKind == Kind::Reaches || chosenKind == Kind::Rule;
        return Breakpoint{chosenKind, isLocal->isChecked() ? breakpoint.where : Key(),
                          hasArgument ? argument->currentText().toStdString() : std::string(),
                          static_cast<std::uint32_t>(firstHit->value()), breakpoint.enabled};
    };
    const auto takeKind = [=, &model] {
        const Kind now = chosen().kind;
        argument->clear();
        argument->setEnabled(now == Kind::Reaches || now == Kind::Rule);
        argument->addItems(argument->isEnabled() ? argumentsOnOffer(model, chosen())
                                                 : QStringList());
        // Every step visits some task, so that kind needs a place.
        isLocal->setEnabled(hasPlace && now != Kind::Task);
        isLocal->setChecked(hasPlace && (now == Kind::Task || isLocal->isChecked()));
    };
    kind->setCurrentIndex(static_cast<int>(breakpoint.kind));
    takeKind();
    if (!breakpoint.text.empty()) {
        argument->setEditText(toQt(breakpoint.text));
    }
    QObject::connect(kind, &QComboBox::currentIndexChanged, prompt, takeKind);
    prompt->ask(*kind, [=, &model] {
        model.change([&](Marks& marks) {
            const auto found = std::ranges::find(marks.breakpoints, breakpoint);
            (found == marks.breakpoints.end() ? marks.breakpoints.emplace_back() : *found) =
                chosen();
        });
    });
}

} // namespace fixscope

#include "views/shell/finder.h"

#include "core/results/table_text.h"
#include "views/widgets/result_row.h"
#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QKeyEvent>
#include <QLabel>
#include <QMainWindow>
#include <QMenuBar>
#include <QPainter>
#include <QPointer>
#include <QVBoxLayout>

namespace fixscope {
namespace {

/// The list scrolls if there are more.
constexpr int matchesInSight = 14;
constexpr std::size_t commandsListed = 6;

Row rowForHit(const Document& document, const SearchHit& hit) {
    const Program& program = document.program();
    const FunctionId function = program.functionOf(hit.operation);
    Row row = document.row(hit.operation);
    row.note = function ? toQt(program.functionName(function)) : "global";
    const bool isAboutLine =
        hit.kind == SearchHit::Kind::Line || hit.kind == SearchHit::Kind::Variable;
    if (const std::string_view code = isAboutLine ? document.sourceLine(hit.operation) : "";
        !code.empty()) {
        row.tokens = sourceTokens(code);
    }
    if (isAboutLine) {
        row.note =
            toQt(placeText(program, hit.operation, document.run()->input->path)).section('/', -1);
    }
    if (hit.cell) {
        row.chips = {chipOf(document.history(), hit.cell,
                            document.history().valueAt(hit.cell, document.cursor()))};
    } else if (hit.kind == SearchHit::Kind::Shape) {
        row.tokens = {{TokenKind::Name, program.name(hit.operation)}};
        row.aside = toQt(program.caption(hit.operation));
    } else if (hit.kind == SearchHit::Kind::Scope) {
        row = {.tokens = {{TokenKind::Name, std::string(hit.scope)}},
               .note = counted(hit.count, "operation")};
    }
    return row;
}

} // namespace

Finder::Finder(Document& document, QMainWindow& window)
    : m_document(document), m_window(window), m_popup(new QFrame(&window)),
      m_list(new RowList(document, "Matches")), m_count(makeLabel({}, "note")) {
    setAccessibleName("Go to a name, line, shape or command");
    setPlaceholderText(accessibleName());
    setFocusPolicy(Qt::ClickFocus);
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    setMinimumWidth(50);
    m_popup->setProperty("role", "card");
    (new QVBoxLayout(m_popup))->addWidget(m_list);
    m_popup->layout()->setContentsMargins(4, 4, 4, 4);
    m_popup->layout()->setSpacing(0);
    m_popup->layout()->addWidget(m_count);
    m_count->setAccessibleName("Number of matches");
    m_count->setContentsMargins(11, 2, 11, 2);
    m_popup->hide();
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->setPlaceholder("No match");
    connect(this, &QLineEdit::textEdited, this, &Finder::search);
    connect(m_list, &RowList::picked, this, &Finder::choose);
    connect(&document, &Document::runChanged, this, &Finder::dismiss);
}

QSize Finder::sizeHint() const {
    return {m_document.theme().px(310), QLineEdit::sizeHint().height()};
}

void Finder::search() {
    m_search.cancel();
    m_choosesFirst = false;
    const QString query = text().trimmed();
    if (query.isEmpty()) {
        m_popup->hide();
        return;
    }
    std::vector<Match> matches;
    addCommands(matches);
    if (!m_document.hasRun()) {
        publish(matches, {});
        return;
    }
    bool isStep = false;
    if (const uint step = QString(query).remove("step").remove(',').toUInt(&isStep); isStep) {
        matches.push_back({{{{TokenKind::Name, "Go to step " + std::to_string(step)}}},
                           [this, step] { m_document.goTo({}, {}, step); }});
    }
    m_search.start({}, [this, query, matches, run = m_document.run(),
                        shown = m_document.function()](const std::stop_token& stop) {
        return [this, matches,
                hits = searchModule(run->history, query.toStdString(), shown, run->input->path,
                                    stop)] { publish(matches, hits); };
    });
}

void Finder::addCommands(std::vector<Match>& matches) const {
    // A command matches from the start of a word, or one letter would list them all.
    const QString query = ' ' + text().trimmed();
    for (const auto& [action, holder] : commandsIn(*m_window.menuBar())) {
        if (query.size() > 3 && action->isEnabled() && action->isVisible() &&
            matches.size() < commandsListed &&
            (' ' + action->iconText() + ' ' + holder).contains(query, Qt::CaseInsensitive)) {
            Row row{{{TokenKind::Name, action->iconText().section('\t', 0, 0).toStdString()}}};
            // The title of its menu tells like-named commands apart.
            row.aside = holder;
            row.note = action->shortcut().toString(QKeySequence::NativeText);
            matches.push_back({row, [command = QPointer(action)] {
                                   if (command) {
                                       command->trigger();
                                   }
                               }});
        }
    }
}

Finder::Match Finder::matchAt(int position) const {
    auto number = static_cast<std::size_t>(position);
    if (number >= m_exactHits && number < m_exactHits + m_commands.size()) {
        return m_commands[number - m_exactHits];
    }
    const SearchHit hit = m_hits[number < m_exactHits ? number : number - m_commands.size()];
    return {rowForHit(m_document, hit), [&document = m_document, hit] {
                const FunctionId function = document.program().functionOf(hit.operation);
                const bool isHeader =
                    function && document.program().functions[function].header == hit.operation;
                isHeader ? document.goToFunction(function) : document.goTo(hit.operation, hit.cell);
            }};
}

void Finder::publish(std::vector<Match> commands, std::vector<SearchHit> hits) {
    m_commands = std::move(commands);
    m_hits = std::move(hits);
    // A number is first of all a step, where steps are shown.
    const bool isStep = !m_document.showsResult() && text().trimmed().front().isDigit();
    m_exactHits =
        isStep ? 0
               : static_cast<std::size_t>(std::ranges::count_if(m_hits, [](const SearchHit& hit) {
                     return hit.kind <= SearchHit::Kind::WholeName;
                 }));
    m_chosen = 0;
    m_list->rows().reset(m_commands.size() + m_hits.size(), [this](int position) {
        return ListRow{matchAt(position).row,
                       position == m_chosen ? ListRow::Look::Current : ListRow::Look::Plain};
    });
    const int count = m_list->rows().rowCount();
    m_count->setText(grouped(static_cast<std::size_t>(count)) + " matches");
    m_count->setVisible(count > matchesInSight);
    const Theme& theme = m_document.theme();
    const QSize size(std::min(theme.px(620), m_window.width() - 20),
                     std::clamp(count, 1, matchesInSight + 1) * theme.rowHeight() + 14);
    m_popup->setGeometry({mapTo(&m_window, QPoint(width() - size.width(), height() + 4)), size});
    m_popup->show();
    m_popup->raise();
    if (std::exchange(m_choosesFirst, false)) {
        choose(0);
    }
}

void Finder::choose(int position) {
    if (position < m_list->rows().rowCount()) {
        const auto go = matchAt(position).go;
        dismiss();
        go();
    }
}

void Finder::dismiss() {
    m_search.cancel();
    m_popup->hide();
    m_list->rows().reset({});
    m_commands.clear();
    m_hits.clear();
    clear();
    clearFocus();
}

bool Finder::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride &&
        static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape) {
        event->accept();
        return true;
    }
    return QLineEdit::event(event);
}

void Finder::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Escape) {
        dismiss();
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        m_choosesFirst = m_search.isRunning();
        if (!m_choosesFirst) {
            choose(m_chosen);
        }
    } else if ((key == Qt::Key_Up || key == Qt::Key_Down) && m_list->rows().rowCount() > 0) {
        const int count = m_list->rows().rowCount();
        m_chosen = (m_chosen + (key == Qt::Key_Up ? count - 1 : 1)) % count;
        m_list->selectRow(m_chosen);
        m_list->bringIntoSight(m_chosen);
    } else {
        QLineEdit::keyPressEvent(event);
    }
}

void Finder::focusOutEvent(QFocusEvent* event) {
    QLineEdit::focusOutEvent(event);
    if (!m_popup->underMouse()) {
        m_search.cancel();
        m_popup->hide();
    }
}

void Finder::paintEvent(QPaintEvent* event) {
    QLineEdit::paintEvent(event);
    const Theme& theme = m_document.theme();
    if (text().isEmpty() && width() >= theme.px(305)) {
        QPainter painter(this);
        paintLabel(painter, theme.small, theme.faint, rect().adjusted(0, 0, -theme.padding(), 0),
                   "Ctrl+K", Qt::AlignRight);
    }
}

} // namespace fixscope

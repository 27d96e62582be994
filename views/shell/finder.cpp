#include "views/shell/finder.h"

#include "core/support/text.h"
#include "views/widgets/text.h"

#include <QKeyEvent>
#include <QMainWindow>
#include <QMenuBar>
#include <QPainter>
#include <QPointer>
#include <QVBoxLayout>

namespace fixscope {
namespace {

constexpr std::size_t matchesListed = 12;

/// The best matches for a name: whole names, then those that start with it, then the rest. Among
/// equals, those in the function that is shown come first.
std::vector<OperationId> findNamed(const Program& program, FunctionId shown, const QString& typed,
                                   const std::stop_token& stop) {
    const QString query = toQt(withoutSigil(typed.toStdString()));
    std::vector<std::pair<int, OperationId>> found;
    for (const OperationId operation : program.operations.ids()) {
        const Operation& record = program.operations[operation];
        const FunctionId function = program.functionOf(operation);
        const bool isHeader = function && program.functions[function].header == operation;
        if (stop.stop_requested() || (!record.hasResult && !isHeader && program.hasControlFlow())) {
            continue;
        }
        const QString name = toQt(withoutSigil(program.name(operation)));
        const qsizetype at = name.indexOf(query, 0, Qt::CaseInsensitive);
        const bool isWhole = name == query || toQt(withoutSigil(program.id(operation))) == query;
        if (isWhole || at >= 0) {
            const int rank = isWhole ? 0 : at == 0 ? 3 : 6;
            found.emplace_back(rank + (isHeader || function == shown ? 0
                                       : function                    ? 1
                                                                     : 2),
                               operation);
        }
    }
    const auto last =
        found.begin() + static_cast<std::ptrdiff_t>(std::min(found.size(), matchesListed));
    std::ranges::partial_sort(found, last);
    std::vector<OperationId> best;
    std::transform(found.begin(), last, std::back_inserter(best),
                   [](auto match) { return match.second; });
    return best;
}

} // namespace

Finder::Finder(Document& document, QMainWindow& window)
    : m_document(document), m_window(window), m_popup(new QFrame(&window)),
      m_list(new RowList(document, "Matches")) {
    setAccessibleName("Go to value, block or command");
    setPlaceholderText(accessibleName());
    setFocusPolicy(Qt::ClickFocus);
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    m_popup->setProperty("role", "card");
    (new QVBoxLayout(m_popup))->addWidget(m_list);
    m_popup->layout()->setContentsMargins(4, 4, 4, 4);
    m_popup->hide();
    m_list->setFocusPolicy(Qt::NoFocus);
    m_list->setPlaceholder("No match");
    connect(this, &QLineEdit::textEdited, this, &Finder::search);
    connect(m_list, &RowList::picked, this, &Finder::choose);
    connect(&document, &Document::runChanged, this, &Finder::dismiss);
}

QSize Finder::sizeHint() const {
    return {m_document.theme().px(270), QLineEdit::sizeHint().height()};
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
        publish(matches);
        return;
    }
    bool isStep = false;
    if (const uint step = QString(query).remove("step").remove(',').toUInt(&isStep); isStep) {
        matches.push_back({{{{TokenKind::Name, "Go to step " + std::to_string(step)}}},
                           [this, step] { m_document.goTo({}, {}, step); }});
    }
    m_search.start({}, [this, query, matches, run = m_document.run(),
                        shown = m_document.function()](const std::stop_token& stop) {
        return [this, query, matches, found = findNamed(*run->program, shown, query, stop)] {
            const Program& program = m_document.program();
            std::vector<Match> all = matches;
            // What has exactly the name that was typed goes before commands that only contain it.
            std::ptrdiff_t exact = 0;
            for (const OperationId operation : found) {
                const FunctionId function = program.functionOf(operation);
                Row row = m_document.row(operation);
                row.note = function ? toQt(program.functionName(function)) : "global";
                const bool isHeader = function && program.functions[function].header == operation;
                const bool isExact =
                    withoutSigil(program.name(operation)) == withoutSigil(query.toStdString());
                all.insert(isExact ? all.begin() + exact++ : all.end(),
                           {row, [=, this] {
                                isHeader ? m_document.goToFunction(function)
                                         : m_document.goTo(operation);
                            }});
            }
            publish(all);
        };
    });
}

void Finder::addCommands(std::vector<Match>& matches) const {
    // A command matches from the start of a word, or one letter would list them all.
    const QString query = ' ' + text().trimmed();
    // Each action with the title of its menu, which tells like-named ones apart.
    std::vector<std::pair<QAction*, QString>> actions;
    for (QAction* action : m_window.menuBar()->actions()) {
        actions.emplace_back(action, QString());
    }
    for (std::size_t next = 0; next < actions.size() && query.size() > 3; ++next) {
        const auto [action, holder] = actions[next];
        if (const QMenu* menu = action->menu()) {
            for (QAction* inner : menu->actions()) {
                actions.emplace_back(inner, action->iconText());
            }
        } else if (action->isEnabled() && !action->isSeparator() &&
                   matches.size() < matchesListed / 2 &&
                   (' ' + action->iconText() + ' ' + holder).contains(query, Qt::CaseInsensitive)) {
            Row row{{{TokenKind::Name, action->iconText().section('\t', 0, 0).toStdString()}}};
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

void Finder::publish(std::vector<Match> matches) {
    m_matches = std::move(matches);
    m_chosen = 0;
    m_list->rows().reset(m_matches.size(), [this](int position) {
        return ListRow{m_matches[static_cast<std::size_t>(position)].row,
                       position == m_chosen ? ListRow::Look::Current : ListRow::Look::Plain};
    });
    const Theme& theme = m_document.theme();
    const QSize size(std::min(theme.px(560), m_window.width() - 20),
                     std::max(1, m_list->rows().rowCount()) * theme.rowHeight() + 14);
    m_popup->setGeometry({mapTo(&m_window, QPoint(width() - size.width(), height() + 4)), size});
    m_popup->show();
    m_popup->raise();
    if (std::exchange(m_choosesFirst, false)) {
        choose(0);
    }
}

void Finder::choose(int position) {
    if (position < std::ssize(m_matches)) {
        const auto go = m_matches[static_cast<std::size_t>(position)].go;
        dismiss();
        go();
    }
}

void Finder::dismiss() {
    m_search.cancel();
    m_popup->hide();
    m_list->rows().reset({});
    m_matches.clear();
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
    } else if ((key == Qt::Key_Up || key == Qt::Key_Down) && !m_matches.empty()) {
        const int count = static_cast<int>(m_matches.size());
        m_chosen = (m_chosen + (key == Qt::Key_Up ? count - 1 : 1)) % count;
        m_list->viewport()->update();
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
    if (text().isEmpty() && width() >= theme.px(265)) {
        QPainter painter(this);
        paintLabel(painter, theme.small, theme.faint, rect().adjusted(0, 0, -theme.padding(), 0),
                   "Ctrl+K", Qt::AlignRight);
    }
}

} // namespace fixscope

#include "core/results/summary.h"
#include "views/shell/features/features.h"
#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QFrame>
#include <QHBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QPainter>
#include <QTimer>
#include <QToolButton>

namespace fixscope {
namespace {

constexpr int playMilliseconds = 700;

/// Draws a transport symbol from its parts: `<` and `>` are triangles, `|` a bar, `o` a ring.
QIcon transportIcon(QStringView parts, const QColor& colour) {
    QPixmap picture(64, 64);
    picture.fill(Qt::transparent);
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(32, 32);
    if (parts.startsWith(u'o')) {
        painter.setPen(QPen(colour, 5));
        painter.drawEllipse(QPointF(), 28, 28);
        painter.scale(0.6, 0.6);
        parts = parts.mid(1);
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    const double triangle = parts.size() == 1 ? 36 : 28;
    const auto widthOf = [&](QChar part) { return part == u'|' ? 16 : triangle; };
    double x = parts == u">" ? 3 : 0;
    for (const QChar part : parts) {
        x -= widthOf(part) / 2;
    }
    for (const QChar part : parts) {
        const double base = part == u'>' ? x : x + triangle;
        const std::array corners{QPointF(base, -22), QPointF(base, 22),
                                 QPointF(2 * x + triangle - base, 0)};
        if (part == u'|') {
            painter.drawRect(QRectF(x + 4, -22, 8, 44));
        } else {
            painter.drawPolygon(corners.data(), corners.size());
        }
        x += widthOf(part);
    }
    return picture;
}

QString statusOf(const Document& document) {
    const Trace& trace = document.trace();
    const Moment moment = document.cursor();
    if (document.showsResult()) {
        const bool hasFootnote = document.summary() && !document.summary()->footnote.empty();
        return hasFootnote
                   ? typeset(document.summary()->footnote)
                   : "Solved in " + counted(trace.end(), "step") + ". F10 steps through them.";
    }
    if (!trace.converged) {
        return moment == trace.end() ? "The run stopped here, short of a fixpoint."
                                     : "This run does not reach a fixpoint.";
    }
    const Moment left = trace.end() - moment;
    return left == 0 ? "At the fixpoint, after " + counted(moment, "step") +
                           ". Home goes back to the start, and End to the result."
                     : "The fixpoint is " + counted(left, "step") + " ahead.";
}

class Stepping : public QObject {
public:
    explicit Stepping(Workbench& bench)
        : QObject(&bench), m_bench(bench), m_document(bench.document()), m_counter(makeLabel()) {
        addFaces();
        auto* transport = new QWidget;
        m_buttons = new QHBoxLayout(transport);
        m_buttons->setContentsMargins({});
        m_buttons->setSpacing(4);
        bench.toolBar(Workbench::Zone::Right).addWidget(transport);
        bench.toolBar(Workbench::Zone::Right).addStretch();
        transport->hide();
        // From Result, going forward starts at the start, and going back at the last step.
        const auto cursor = [this] { return std::int64_t{m_document.step()}; };
        add("Go to &Start", "Home", "|<", [] { return 0; });
        add("&Reverse", "Shift+F5", "", [this] { return m_document.nextStop(false); });
        add("Pre&vious Change", "Shift+F11", "<<",
            [this] { return m_document.history().previousChange(m_document.cursor()); });
        add("Step &Back", "Shift+F10", "<", [this, cursor] {
            return m_document.showsResult() ? m_document.cursor() : cursor() - 1;
        });
        add("Step &Forward", "F10", ">", [cursor] { return cursor() + 1; });
        add("&Next Change", "F11", ">>",
            [this] { return m_document.history().nextChange(m_document.step()); });
        add("&Continue", "F5", "", [this] { return m_document.nextStop(true); });
        addButton(bench.addCommand(Workbench::Menu::Run, "Go to &End", Qt::Key_End,
                                   [this] {
                                       setPlaying(false);
                                       m_document.showResult();
                                   }),
                  ">|");
        m_play = bench.addCommand(Workbench::Menu::Run, "&Play", Qt::Key_Space,
                                  [this] { setPlaying(!m_player.isActive()); });
        addButton(m_play, "o>");
        m_counter->setAccessibleName("Step");
        m_counter->setIndent(10);
        m_buttons->addWidget(m_counter);

        m_player.setInterval(playMilliseconds);
        connect(&m_player, &QTimer::timeout, this, &Stepping::playOn);
        connect(&m_document, &Document::cursorChanged, this, &Stepping::refresh);
        connect(&m_document, &Document::lookChanged, this, &Stepping::takeTheme);
        connect(&m_document, &Document::summaryChanged, this, &Stepping::refresh);
        connect(&m_document, &Document::runChanged, this, [this] {
            setPlaying(false);
            refresh();
        });
        takeTheme();
    }

private:
    void addFaces() {
        m_resultButton = makeButton("Result", "face", [this] {
            m_document.showResult();
            refresh();
        });
        m_stepsButton = makeButton("Steps", "face", [this] {
            m_document.showSteps();
            refresh();
        });
        m_resultButton->setToolTip("What the fixpoint says of this file (End)");
        m_stepsButton->setToolTip("How the solver got there (F10)");
        m_faces->setProperty("role", "card");
        auto* row = new QHBoxLayout(m_faces);
        row->setContentsMargins({});
        row->setSpacing(0);
        for (QToolButton* button : {m_resultButton, m_stepsButton}) {
            button->setCheckable(true);
            row->addWidget(button);
        }
        m_bench.toolBar(Workbench::Zone::Middle).addWidget(m_faces);
        m_faces->hide();
    }

    void add(const QString& text, const char* keys, const QString& symbol,
             const std::function<std::int64_t()>& target) {
        QAction* action =
            m_bench.addCommand(Workbench::Menu::Run, text, QKeySequence(keys), [this, target] {
                setPlaying(false);
                m_document.seek(target());
            });
        if (!symbol.isEmpty()) {
            addButton(action, symbol);
        }
    }

    void addButton(QAction* action, const QString& symbol) {
        action->setToolTip(action->iconText() + " (" + action->shortcut().toString() + ')');
        action->setIconVisibleInMenu(false);
        QToolButton* button = makeButton(action->iconText(), symbol == ">" ? "primary" : "", {});
        button->setDefaultAction(action);
        m_buttons->addWidget(m_transport.emplace_back(button));
        button->setAutoRepeat(symbol == ">" || symbol == "<");
        m_symbols[action] = symbol;
    }

    void takeTheme() {
        const Theme& theme = m_document.theme();
        for (QToolButton* button : m_transport) {
            button->setIconSize({theme.px(15), theme.px(15)});
            button->setFixedSize(theme.px(32), theme.px(29));
        }
        for (const auto& [action, symbol] : m_symbols) {
            action->setIcon(transportIcon(symbol, symbol == ">" ? theme.canvas : theme.text));
        }
        m_counter->setFont(theme.heading);
        if (m_document.hasRun()) {
            // As wide as it can get, so that the buttons stay under the pointer.
            const QString widest = widestDigits(counterAt(m_document.trace().end()));
            m_counter->setMinimumWidth(QFontMetrics(theme.heading).horizontalAdvance(widest) +
                                       theme.px(16));
        }
    }

    void setPlaying(bool isPlaying) {
        if (isPlaying && m_document.cursor() == m_document.trace().end()) {
            m_document.seek(0);
        }
        isPlaying ? m_player.start() : m_player.stop();
        m_play->setText(isPlaying ? "&Pause" : "&Play");
        if (const QString symbol = isPlaying ? "o||" : "o>";
            std::exchange(m_symbols[m_play], symbol) != symbol) {
            takeTheme();
        }
    }

    void playOn() {
        const Moment stop = m_document.nextStop(true);
        m_document.seek(std::int64_t{m_document.cursor()} + 1);
        if (m_document.cursor() == stop) {
            setPlaying(false);
        }
    }

    QString counterAt(Moment moment) const {
        return "Step " + grouped(moment) + " of " + grouped(m_document.trace().end());
    }

    void refresh() {
        if (std::exchange(m_stepCount, m_document.trace().end()) != m_document.trace().end()) {
            takeTheme();
        }
        m_counter->setText(counterAt(m_document.cursor()));
        m_faces->show();
        m_buttons->parentWidget()->setVisible(!m_document.showsResult());
        m_resultButton->setEnabled(m_document.trace().converged);
        m_resultButton->setChecked(m_document.showsResult());
        m_stepsButton->setChecked(!m_document.showsResult());
        m_stepsButton->setText("Steps  " + grouped(m_stepCount));
        m_bench.showStatus(statusOf(m_document));
    }

    Workbench& m_bench;
    Document& m_document;
    QLabel* m_counter;
    QHBoxLayout* m_buttons = nullptr;
    std::vector<QToolButton*> m_transport;
    QFrame* m_faces = new QFrame;
    QToolButton* m_resultButton = nullptr;
    QToolButton* m_stepsButton = nullptr;
    QAction* m_play = nullptr;
    std::map<QAction*, QString> m_symbols;
    Moment m_stepCount = 0;
    QTimer m_player;
};

} // namespace

void addStepping(Workbench& bench) {
    new Stepping(bench);
}

} // namespace fixscope

#include "views/panels/timeline_panel.h"

#include "core/debug/narrator.h"
#include "views/widgets/accessible_slider.h"
#include "views/widgets/row_painter.h"
#include "views/widgets/text.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>
#include <cmath>
#include <ranges>

namespace fixscope {
namespace {

/// Bars at least this wide get a line between them.
constexpr double separatedBar = 7;

/// The step at the cursor, and how many facts are in each state there.
QString describeMoment(const Document& document) {
    QString text = "Step " + grouped(document.cursor()) + " of " + grouped(document.trace().end());
    const Tally::Counts counts = document.tally().at(document.cursor());
    for (const State& state : document.trace().mainDomain().states()) {
        text +=
            ", " + grouped(counts[static_cast<std::size_t>(state.tone)]) + ' ' + toQt(state.name);
    }
    return text;
}

} // namespace

TimelinePanel::TimelinePanel(Document& document) : Panel(document, "Timeline") {
    setFocusPolicy(Qt::StrongFocus);
    setMinimumHeight(60);
    exposeAsSlider(
        *this,
        {.value = [&document] { return std::int64_t{document.cursor()}; },
         .maximum =
             [&document] { return document.hasRun() ? std::int64_t{document.trace().end()} : 0; },
         .text = [&document] { return document.hasRun() ? describeMoment(document) : QString(); },
         .setValue =
             [&document](std::int64_t step) {
                 if (document.hasRun()) {
                     document.seek(step);
                 }
             }});
    connect(&document, &Document::cursorChanged, this, [this] { announceValue(*this); });
    refreshOn({&Document::lookChanged});
    connect(&document, &Document::sessionOpened, this, [this] { m_marks.clear(); });
    connect(&document, &Document::cursorChanged, this, qOverload<>(&QWidget::update));
}

void TimelinePanel::refresh() {
    m_chart = {};
    update();
}

void TimelinePanel::setMarks(const QString& owner, std::vector<Mark> marks) {
    m_marks[owner] = std::move(marks);
    update();
}

QRectF TimelinePanel::chartArea() const {
    const Theme& theme = document().theme();
    return QRectF(rect()).adjusted(theme.px(14), theme.px(32), -theme.px(14), -theme.px(4));
}

double TimelinePanel::positionOf(Moment moment) const {
    const QRectF area = chartArea();
    return area.left() + area.width() * moment / std::max(1U, document().trace().end());
}

Moment TimelinePanel::momentAt(double x) const {
    const QRectF area = chartArea();
    const double share = std::clamp((x - area.left()) / area.width(), 0.0, 1.0);
    return static_cast<Moment>(std::lround(share * document().trace().end()));
}

void TimelinePanel::drawChart() {
    const Theme& theme = document().theme();
    const Trace& trace = document().trace();
    const Tally& tally = document().tally();
    m_chart = QPixmap((chartArea().size() * devicePixelRatio()).toSize().expandedTo({1, 1}));
    m_chart.fill(theme.solid(Tone::Absent));
    QPainter painter(&m_chart);
    const double barWidth = 1.0 * m_chart.width() / std::max(1U, trace.end());
    const double unit = 1.0 * m_chart.height() / std::max(1U, tally.total());
    const bool marksPhases =
        static_cast<double>(trace.phases.size()) * separatedBar < m_chart.width() / 4.0;
    Moment previous = 1;
    for (int x = 0; x < m_chart.width() && trace.end() > 0; ++x) {
        const auto step = std::min(trace.end(), static_cast<Moment>(std::ceil((x + 1) / barWidth)));
        const bool startsPhase = marksPhases && &trace.phaseOf(step) != &trace.phaseOf(previous);
        if (std::exchange(previous, step) != step && (barWidth >= separatedBar || startsPhase)) {
            painter.fillRect(x, 0, 1, m_chart.height(), theme.panel);
            continue;
        }
        const Tally::Counts counts = tally.at(step);
        double bottom = m_chart.height();
        for (const Tone tone : {Tone::Coarse, Tone::Partial, Tone::Precise}) {
            const double height = counts[static_cast<std::size_t>(tone)] * unit;
            painter.fillRect(QRectF(x, bottom - height, 1, height), theme.solid(tone));
            bottom -= height;
        }
    }
}

void TimelinePanel::paintLegend(QPainter& painter) const {
    const Theme& theme = document().theme();
    const Tally::Counts counts = document().tally().at(document().cursor());
    std::map<Tone, QStringList> names;
    for (const State& state : document().trace().mainDomain().states()) {
        names[state.tone] << toQt(state.name);
    }
    // Room for the largest count, so that nothing shifts while stepping.
    const QString widest = ' ' + widestDigits(grouped(document().tally().total()));
    QRectF entry(chartArea().right(), 0, 0, theme.px(22));
    for (const auto& [tone, states] : std::views::reverse(names)) {
        const QString name = states.join(" or ");
        const double width = QFontMetricsF(theme.small).horizontalAdvance(name + widest) + 2;
        entry = {entry.left() - width, 0, width, entry.height()};
        paintLabel(painter, theme.small, theme.muted, entry,
                   name + ' ' + grouped(counts[static_cast<std::size_t>(tone)]));
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme.solid(tone));
        painter.drawRoundedRect(QRectF(entry.left() - theme.px(15),
                                       entry.center().y() - theme.px(4.5), theme.px(9),
                                       theme.px(9)),
                                2, 2);
        entry.setLeft(entry.left() - theme.px(30));
    }
    QFont heading = theme.heading;
    heading.setPixelSize(theme.px(11));
    paintLabel(painter, heading, theme.muted,
               {chartArea().left(), 0, entry.left() - chartArea().left(), entry.height()},
               "TIMELINE");
}

void TimelinePanel::paintMarks(QPainter& painter) const {
    const Theme& theme = document().theme();
    const double y = chartArea().top() - theme.px(5);
    for (const auto& [owner, marks] : m_marks) {
        // Marks that share a pixel are painted once.
        for (auto mark = marks.begin(); mark != marks.end();) {
            const double x = positionOf(mark->first);
            painter.setPen(QPen(mark->colour, theme.px(mark->last > mark->first ? 4 : 7),
                                Qt::SolidLine, Qt::RoundCap));
            painter.drawLine(QPointF(x, y), QPointF(std::max(x + 0.01, positionOf(mark->last)), y));
            mark =
                std::ranges::lower_bound(mark + 1, marks.end(), momentAt(x + 2), {}, &Mark::first);
        }
    }
}

void TimelinePanel::paintEvent(QPaintEvent* /*event*/) {
    if (!document().hasRun()) {
        return;
    }
    const Theme& theme = document().theme();
    const QRectF area = chartArea();
    if (m_chart.size() != (area.size() * devicePixelRatio()).toSize()) {
        drawChart();
    }
    QPainter painter(this);
    painter.drawPixmap(area, m_chart, m_chart.rect());
    const double cursor = std::round(positionOf(document().cursor()));
    QColor veil = theme.panel;
    veil.setAlphaF(0.62F);
    painter.fillRect(QRectF(QPointF(cursor, area.top()), area.bottomRight()), veil);
    painter.setRenderHint(QPainter::Antialiasing);
    paintLegend(painter);
    paintMarks(painter);
    const QPointF knob(cursor, area.top() - theme.px(6));
    painter.setPen(QPen(theme.accent.ink, theme.px(2)));
    painter.setBrush(theme.accent.ink);
    painter.drawLine(knob, QPointF(cursor, height()));
    painter.drawEllipse(knob, theme.px(4), theme.px(4));
}

bool TimelinePanel::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip || !document().hasRun()) {
        return Panel::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const Moment step = momentAt(help->x());
    QString text = "Step " + grouped(step);
    if (step > 0) {
        text += ": " + toQt(Narrator(document().history()).tell(step));
    }
    for (const auto& [owner, marks] : m_marks) {
        const auto near =
            std::ranges::upper_bound(marks, momentAt(help->x() + 4), {}, &Mark::first);
        if (near != marks.begin() &&
            std::max((near - 1)->first, (near - 1)->last) >= momentAt(help->x() - 4)) {
            text += '\n' + (near - 1)->text;
        }
    }
    QToolTip::showText(help->globalPos(), plainToolTip(text), this);
    return true;
}

void TimelinePanel::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
}

void TimelinePanel::mouseMoveEvent(QMouseEvent* event) {
    document().seek(momentAt(event->position().x()));
}

void TimelinePanel::wheelEvent(QWheelEvent* event) {
    if (const int turn = event->angleDelta().y(); turn != 0) {
        document().seek(std::int64_t{document().cursor()} + (turn < 0 ? 1 : -1));
    }
}

void TimelinePanel::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right) {
        document().seek(std::int64_t{document().cursor()} +
                        (event->key() == Qt::Key_Left ? -1 : 1));
    } else {
        Panel::keyPressEvent(event);
    }
}

} // namespace fixscope

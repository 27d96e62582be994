#include "views/result/chart_view.h"

#include "core/results/summary.h"
#include "core/support/text.h"
#include "views/widgets/accessible_slider.h"
#include "views/widgets/row_painter.h"
#include "views/widgets/text.h"

#include <QKeyEvent>
#include <QPainter>
#include <cmath>

namespace fixscope {
namespace {

/// A round distance between the lines of the grid, of which there are then two to four.
std::uint64_t gridStep(std::uint64_t highest, Unit unit) {
    std::uint64_t step = 1;
    for (int turn = 0; step < highest / 4; ++turn) {
        step = unit == Unit::Bytes || turn % 3 != 1 ? step * 2 : step / 2 * 5;
    }
    return step;
}

} // namespace

ChartView::ChartView(Document& document) : m_document(document) {
    setAccessibleName("Chart");
    setFocusPolicy(Qt::StrongFocus);
    setMinimumHeight(90);
    exposeAsSlider(
        *this, {.value = [this] { return m_stacking ? std::int64_t{cursor()} : 0; },
                .maximum = [this] { return m_stacking ? std::ssize(chart().positions) - 1 : 0; },
                .text = [this] { return m_stacking ? cursorText() : QString(); },
                .setValue = [this](std::int64_t position) { moveTo(position); }});
    connect(&document, &Document::sessionOpened, this, [this] { m_stacking.reset(); });
    connect(&document, &Document::lookChanged, this, [this] {
        m_backdrop = {};
        update();
    });
    connect(&document, &Document::chartChanged, this, [this] {
        if (m_grouping != m_document.chartGrouping()) {
            refresh();
        }
        announceValue(*this);
        update();
    });
}

void ChartView::refresh() {
    m_summary = m_document.summary();
    m_grouping = m_document.chartGrouping();
    m_stacking.reset();
    m_backdrop = {};
    if (m_summary && !m_summary->charts.empty() && !chart().positions.empty()) {
        m_stacking.emplace(chart(), chart().groupings[m_grouping]);
    }
    update();
}

QRectF ChartView::plotArea() const {
    const Theme& theme = m_document.theme();
    const bool hasSpans = m_stacking && !chart().spans.empty();
    return QRectF(rect()).adjusted(theme.px(70), theme.px(26), -theme.px(16),
                                   -theme.px(hasSpans ? 30 : 10));
}

std::uint32_t ChartView::cursor() const {
    return std::min(m_document.chartPosition().value_or(m_stacking->peak),
                    static_cast<std::uint32_t>(chart().positions.size() - 1));
}

double ChartView::xOf(double position) const {
    return plotArea().left() +
           plotArea().width() * position / static_cast<double>(chart().positions.size());
}

double ChartView::heightOf(std::uint64_t amount) const {
    return plotArea().height() * static_cast<double>(amount) /
           static_cast<double>(std::max<std::uint64_t>(1, m_stacking->totals[m_stacking->peak]));
}

void ChartView::moveTo(std::int64_t position) {
    if (m_stacking) {
        const auto within = static_cast<std::uint32_t>(
            std::clamp<std::int64_t>(position, 0, std::ssize(chart().positions) - 1));
        m_document.setChartPosition(within == m_stacking->peak ? std::nullopt
                                                               : std::optional(within));
    }
}

/// Each column of pixels shows the fullest of its positions, so no peak is lost.
void ChartView::drawBands(QPainter& painter, const QRectF& area) const {
    const Theme& theme = m_document.theme();
    const auto& [bands, totals, peak] = *m_stacking;
    const double pixel = 1 / devicePixelRatio();
    const double positionsAcross = static_cast<double>(totals.size()) / area.width();
    // For each band, the middle of where it is thick enough for its title.
    std::vector<std::vector<QPointF>> roomy(bands.size());
    for (int column = 0; column * pixel < area.width(); ++column) {
        const auto at = [&](int edge) {
            return std::min(totals.size() - 1,
                            static_cast<std::size_t>(edge * pixel * positionsAcross));
        };
        const auto first = totals.begin() + static_cast<std::ptrdiff_t>(at(column));
        const auto position = static_cast<std::size_t>(
            std::max_element(first, totals.begin() + static_cast<std::ptrdiff_t>(std::max(
                                                         at(column) + 1, at(column + 1)))) -
            totals.begin());
        const double x = area.left() + column * pixel;
        double bottom = area.bottom();
        painter.fillRect(
            QRectF(x, bottom - heightOf(totals[position]), pixel, heightOf(totals[position])),
            theme.band(Stacking::mostBands));
        for (std::size_t band = 0; band < bands.size(); ++band) {
            const double height = heightOf(bands[band].heights[position]);
            painter.fillRect(QRectF(x, bottom - height, pixel, height), theme.band(band));
            if (height >= theme.px(17)) {
                roomy[band].emplace_back(x, bottom - height / 2);
            }
            bottom -= height;
        }
    }
    for (std::size_t band = 0; band < bands.size(); ++band) {
        const Chart::Group& group = chart().groupings[m_grouping].groups[bands[band].group];
        const SourcePosition source =
            group.line ? m_document.program().source(group.line) : SourcePosition();
        const double room =
            std::min(static_cast<double>(roomy[band].size()) * pixel, area.width() / 2);
        if (room >= theme.px(70)) {
            const QPointF middle = roomy[band][roomy[band].size() / 2];
            paintLabel(painter, theme.heading, theme.isDark ? theme.canvas : theme.text,
                       {middle.x() - room / 2, middle.y() - 10, room, 20},
                       (source ? QString("line %1: ").arg(source.line) : "") + typeset(group.title),
                       Qt::AlignHCenter);
        }
    }
}

void ChartView::drawAxes(QPainter& painter, const QRectF& area) const {
    const Theme& theme = m_document.theme();
    const std::uint64_t highest = m_stacking->totals[m_stacking->peak];
    const std::uint64_t step =
        gridStep(highest, chart().unit) * (area.height() < theme.px(70) ? 2 : 1);
    for (std::uint64_t amount = 0; amount <= highest; amount += step) {
        const double y = std::round(area.bottom() - heightOf(amount));
        painter.fillRect(QRectF(area.left(), y, area.width(), 1), theme.border);
        paintLabel(painter, theme.small, theme.muted, {0, y - 10, area.left() - theme.px(8), 20},
                   toQt(amountText(amount, chart().unit)).remove(QRegularExpression("\\.0+(?= )")),
                   Qt::AlignRight);
    }
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Chart::Span& span : chart().spans) {
        const QRectF box(QPointF(xOf(span.first) + 0.5, area.bottom() + theme.px(6)),
                         QPointF(xOf(span.last + 1.0) - 0.5, area.bottom() + theme.px(25)));
        if (box.width() >= theme.px(24)) {
            painter.setPen(theme.border);
            painter.setBrush(theme.card);
            painter.drawRoundedRect(box, 4, 4);
            paintLabel(painter, theme.small, theme.muted, box.adjusted(3, 0, -3, 0),
                       typeset(span.title), Qt::AlignHCenter);
        }
    }
    painter.setRenderHint(QPainter::Antialiasing, false);
}

void ChartView::drawBackdrop() {
    m_backdrop = QPixmap(size() * devicePixelRatio());
    m_backdrop.setDevicePixelRatio(devicePixelRatio());
    m_backdrop.fill(m_document.theme().panel);
    QPainter painter(&m_backdrop);
    drawAxes(painter, plotArea());
    drawBands(painter, plotArea());
}

QString ChartView::cursorText() const {
    const OperationId operation = chart().positions[cursor()];
    return (cursor() == m_stacking->peak ? "peak " : "") +
           toQt(amountText(m_stacking->totals[cursor()], chart().unit)) + ", at " +
           (operation ? toQt(oneLine(m_document.program().name(operation), 50))
                      : grouped(cursor()));
}

void ChartView::paintEvent(QPaintEvent* /*event*/) {
    if (!m_stacking) {
        return;
    }
    if (m_backdrop.size() != size() * devicePixelRatio()) {
        drawBackdrop();
    }
    const Theme& theme = m_document.theme();
    QPainter painter(this);
    painter.drawPixmap(0, 0, m_backdrop);
    painter.setRenderHint(QPainter::Antialiasing);
    const QPointF knob(xOf(cursor() + 0.5), theme.px(12));
    painter.setPen(QPen(theme.accent.ink, theme.px(2)));
    painter.setBrush(theme.accent.ink);
    painter.drawLine(knob, QPointF(knob.x(), plotArea().bottom()));
    painter.drawEllipse(knob, theme.px(4), theme.px(4));
    const bool isLeft = knob.x() > width() / 2.0;
    const double gap = theme.px(11);
    paintLabel(painter, theme.small, theme.text,
               isLeft ? QRectF(0, 0, knob.x() - gap, 2 * knob.y())
                      : QRectF(knob.x() + gap, 0, width() - knob.x() - gap, 2 * knob.y()),
               cursorText(), isLeft ? Qt::AlignRight : Qt::AlignLeft);
}

void ChartView::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
}

void ChartView::mouseMoveEvent(QMouseEvent* event) {
    if (!m_stacking) {
        return;
    }
    // The peak may be one position among thousands, so the cursor snaps to it.
    const double x = event->position().x();
    const double position = (x - plotArea().left()) / plotArea().width() *
                            static_cast<double>(chart().positions.size());
    moveTo(std::abs(x - xOf(m_stacking->peak + 0.5)) <= 3 ? m_stacking->peak
                                                          : static_cast<std::int64_t>(position));
}

void ChartView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    if (m_stacking && chart().positions[cursor()]) {
        m_document.goTo(chart().positions[cursor()]);
    }
}

void ChartView::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (m_stacking && (key == Qt::Key_Left || key == Qt::Key_Right)) {
        const std::int64_t stride = event->modifiers().testFlag(Qt::ShiftModifier)
                                        ? 1 + std::ssize(chart().positions) / 50
                                        : 1;
        moveTo(cursor() + (key == Qt::Key_Left ? -stride : stride));
    } else if (key == Qt::Key_Return) {
        mouseDoubleClickEvent(nullptr);
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace fixscope

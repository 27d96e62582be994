#include "views/debugger/curves_view.h"

#include "views/debugger/changes_panel.h"
#include "views/shell/document.h"
#include "views/widgets/row_painter.h"
#include "views/widgets/text.h"

#include <QPainter>
#include <algorithm>

namespace fixscope {

CurvesView::CurvesView(Document& document) : m_document(document) {
    setAccessibleName("Curves");
    connect(&document, &Document::lookChanged, this, qOverload<>(&QWidget::update));
}

void CurvesView::showVersions(const std::shared_ptr<const VersionPair>& versions) {
    const bool hasCurves = versions && !versions->changes.curves.left.empty() &&
                           !versions->changes.curves.right.empty();
    m_versions = hasCurves ? versions : nullptr;
    setAccessibleDescription(hasCurves ? toQt(versions->changes.chartTitle) : "");
    setFixedHeight(m_document.theme().px(150));
    setVisible(hasCurves);
    update();
}

void CurvesView::paintEvent(QPaintEvent* /*event*/) {
    if (!m_versions) {
        return;
    }
    const Theme& theme = m_document.theme();
    const Changes& changes = m_versions->changes;
    const double margin = theme.px(12);
    const double line = theme.px(18);
    const QRectF area =
        QRectF(rect()).adjusted(margin, theme.px(6), -margin, -2 * line - theme.px(6));
    const Both<std::uint64_t> peaks{std::ranges::max(changes.curves.left),
                                    std::ranges::max(changes.curves.right)};
    const auto top = static_cast<double>(std::max({peaks.left, peaks.right, std::uint64_t{1}}));
    const auto columns = static_cast<std::size_t>(std::max(area.width(), 1.0));

    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Side side : {Side::Left, Side::Right}) {
        const std::vector<std::uint64_t> heights = resampled(changes.curves[side], columns);
        QPolygonF outline{area.bottomLeft()};
        for (double x = area.left(); const std::uint64_t height : heights) {
            outline << QPointF(x++,
                               area.bottom() - area.height() * static_cast<double>(height) / top);
        }
        outline << area.bottomRight();
        const QColor colour = side == Side::Left ? theme.muted : theme.accent.ink;
        QColor fill = colour;
        fill.setAlphaF(0.3F);
        painter.setPen(QPen(colour, theme.px(1)));
        painter.setBrush(fill);
        painter.drawPolygon(outline);

        const QRectF label(area.left(),
                           area.bottom() + theme.px(4) + (side == Side::Left ? 0 : line),
                           area.width(), line);
        paintLabel(painter, theme.small, colour, label,
                   toQt(amountText(peaks[side], changes.chartUnit) +
                        " at most: " + m_versions->names[side]),
                   Qt::AlignLeft);
    }
}

} // namespace fixscope

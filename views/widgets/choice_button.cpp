#include "views/widgets/choice_button.h"

#include "views/widgets/row_painter.h"

#include <QPainter>

namespace fixscope {

ChoiceButton::ChoiceButton(const Document& document, const QString& label, QMenu& choices,
                           bool showsLabel)
    : m_document(document), m_showsLabel(showsLabel) {
    setAccessibleName(label);
    setMenu(&choices);
    setPopupMode(InstantPopup);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
}

void ChoiceButton::setChoice(const QString& choice) {
    setAccessibleDescription(choice);
    updateGeometry();
    update();
}

QSize ChoiceButton::sizeHint() const {
    const Theme& theme = m_document.theme();
    return {(m_showsLabel ? QFontMetrics(theme.small).horizontalAdvance(accessibleName())
                          : -theme.px(8)) +
                QFontMetrics(theme.prose).horizontalAdvance(accessibleDescription()) + theme.px(48),
            theme.px(29)};
}

QSize ChoiceButton::minimumSizeHint() const {
    return sizeHint().boundedTo({m_document.theme().px(80), QWIDGETSIZE_MAX});
}

void ChoiceButton::paintEvent(QPaintEvent* event) {
    QToolButton::paintEvent(event);
    const Theme& theme = m_document.theme();
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QRectF area = QRectF(rect()).adjusted(theme.px(10), 0, -theme.px(24), 0);
    if (m_showsLabel && width() >= sizeHint().width() - theme.px(4)) {
        paintLabel(painter, theme.small, theme.muted, area, accessibleName());
        area.setLeft(area.left() + QFontMetricsF(theme.small).horizontalAdvance(accessibleName()) +
                     theme.px(8));
    }
    paintLabel(painter, theme.prose, theme.text, area, accessibleDescription());
    const QPointF tip(width() - theme.px(14), height() / 2.0 + theme.px(2));
    const double arm = theme.px(4);
    const std::array chevron{tip + QPointF(-arm, -arm), tip, tip + QPointF(arm, -arm)};
    painter.setPen(QPen(theme.muted, 1.4 * theme.scale));
    painter.drawPolyline(chevron.data(), chevron.size());
}

} // namespace fixscope

#include "views/shell/dock_title.h"

#include "views/widgets/row_painter.h"

#include <QDockWidget>
#include <QMouseEvent>
#include <QPainter>

namespace fixscope {

DockTitle::DockTitle(QDockWidget& dock, Panel& panel)
    : m_dock(dock), m_document(panel.document()), m_heading(panel.windowTitle().toUpper()) {
    setAttribute(Qt::WA_Hover);
    connect(&panel, &Panel::headingChanged, this,
            [this](const QString& heading, const QString& note) {
                m_heading = heading;
                m_note = note;
                setAccessibleName(heading);
                setAccessibleDescription(note);
                update();
            });
    connect(&m_document, &Document::lookChanged, this, &DockTitle::updateGeometry);
}

void DockTitle::setSlim(bool isSlim) {
    if (std::exchange(m_isSlim, isSlim) != isSlim) {
        updateGeometry();
    }
}

void DockTitle::setOwner(const QString& name) {
    m_owner = name;
    update();
}

QSize DockTitle::sizeHint() const {
    return {m_document.theme().px(120), m_document.theme().px(m_isSlim ? 5 : 26)};
}

QRect DockTitle::closeArea() const {
    return m_isSlim ? QRect() : QRect(width() - height(), 0, height(), height());
}

void DockTitle::paintEvent(QPaintEvent* /*event*/) {
    const Theme& theme = m_document.theme();
    QPainter painter(this);
    if (m_isSlim) {
        painter.fillRect(0, 0, width(), 1, theme.border);
        return;
    }
    QRectF area = QRectF(rect()).adjusted(theme.padding(), 0, -theme.padding(), 0);
    if (underMouse()) {
        paintLabel(painter, theme.prose, theme.muted, closeArea(), "×", Qt::AlignHCenter);
        area.setRight(closeArea().left());
    }
    QFont font = theme.heading;
    font.setPixelSize(theme.px(11));
    paintLabel(painter, font, theme.muted, area, m_heading);
    area.setLeft(area.left() + QFontMetricsF(font).horizontalAdvance(m_heading) + theme.padding());
    if (!m_owner.isEmpty()) {
        paintLabel(painter, theme.small, theme.accent.ink, area, m_owner, Qt::AlignRight);
        area.setRight(area.right() - QFontMetricsF(theme.small).horizontalAdvance(m_owner) -
                      theme.padding());
    }
    paintLabel(painter, theme.small, theme.muted, area, m_note, Qt::AlignRight);
}

void DockTitle::mousePressEvent(QMouseEvent* event) {
    if (closeArea().contains(event->pos())) {
        m_dock.close();
    } else {
        // The dock takes it, and starts a drag.
        event->ignore();
    }
}

} // namespace fixscope

#pragma once

#include "views/shell/panel.h"

class QDockWidget;

namespace fixscope {

/// A dock's title bar: its panel's heading and note, and a close button under the pointer.
class DockTitle : public QWidget {
public:
    DockTitle(QDockWidget& dock, Panel& panel);

    /// A dock among tabs needs no heading, but keeps a strip to be dragged by.
    void setSlim(bool isSlim);
    /// Names the run that the panel is about, where there are two.
    void setOwner(const QString& name);
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    QRect closeArea() const;

    QDockWidget& m_dock;
    Document& m_document;
    QString m_heading;
    QString m_note;
    QString m_owner;
    bool m_isSlim = false;
};

} // namespace fixscope

#pragma once

#include "views/shell/document.h"

#include <QToolButton>

namespace fixscope {

/// A drop-down that names what it chooses: "Order  First in, first out".
class ChoiceButton : public QToolButton {
public:
    /// Where the choice speaks for itself, only a screen reader needs the label.
    ChoiceButton(const Document& document, const QString& label, QMenu& choices,
                 bool showsLabel = true);

    void setChoice(const QString& choice);
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    const Document& m_document;
    bool m_showsLabel;
};

} // namespace fixscope

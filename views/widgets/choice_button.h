#pragma once

#include "views/shell/document.h"

#include <QToolButton>

namespace fixscope {

/// A drop-down that names what it chooses: "Order  First in, first out".
class ChoiceButton : public QToolButton {
public:
    ChoiceButton(const Document& document, const QString& label, QMenu& choices);

    void setChoice(const QString& choice);
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    const Document& m_document;
};

} // namespace fixscope

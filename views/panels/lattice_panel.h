#pragma once

#include "views/shell/panel.h"

namespace fixscope {

/// The values in play, with the path that the subject has taken through them.
class LatticePanel : public Panel {
public:
    explicit LatticePanel(Document& document);

    /// Draws the bottom at the top, as some textbooks do.
    void setUpsideDown(bool isUpsideDown);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void refresh() override;

    bool m_isUpsideDown = false;
};

} // namespace fixscope

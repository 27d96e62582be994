#pragma once

#include "views/panels/hasse.h"
#include "views/shell/panel.h"

class QScrollArea;

namespace fixscope {

/// The values in play, with the path that the subject has taken through them.
class LatticePanel : public Panel {
public:
    explicit LatticePanel(Document& document);

    /// Draws the bottom at the top, as some textbooks do.
    void setUpsideDown(bool isUpsideDown);

    struct Placement {
        /// The middle of each value's chip.
        std::map<Value, std::pair<QPointF, Chip>> spots;
        int height = 0;
    };
    Placement placeChips(const Hasse& hasse, CellId cell) const;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh() override;
    void fitDiagram();
    void paintDiagram();

    QWidget* m_diagram;
    QScrollArea* m_scroller;

    bool m_isUpsideDown = false;
};

} // namespace fixscope

#include "views/graph/framing.h"

namespace fixscope {
namespace {

constexpr double smallestWholeZoom = 0.6;
constexpr double smallestPartZoom = 0.72;
constexpr double largestPartZoom = 0.9;
constexpr std::size_t cardsConsidered = 150;

} // namespace

Camera lookAtAll(const Scene& scene, QSizeF widget, double scale) {
    const QRectF bounds = scene.bounds();
    Camera camera{
        {}, std::min({widget.width() / bounds.width(), widget.height() / bounds.height(), scale})};
    camera.hold(bounds.center(), QRectF({}, widget).center());
    return camera;
}

Camera firstLookAt(const Scene& scene, QSizeF widget, double scale) {
    std::vector<QRectF> cards;
    for (const BoxId box : scene.drawing.boxes.ids()) {
        if (!scene.drawing.boxes[box].isFrame) {
            cards.push_back(scene.bounds(box));
        }
    }
    if (const Camera whole = lookAtAll(scene, widget, scale);
        whole.zoom >= smallestWholeZoom * scale || cards.empty()) {
        return whole;
    }
    std::ranges::sort(cards, {}, &QRectF::top);
    cards.resize(std::min(cards.size(), cardsConsidered));

    const double width = scene.bounds().width();
    const double zoom =
        std::clamp(widget.width() / width, smallestPartZoom * scale, largestPartZoom * scale);
    const QSizeF sight = widget / zoom;
    const double top = std::max(0.0, cards.front().top() - sight.height() / 4);
    if (sight.width() >= width) {
        return {{(width - sight.width()) / 2, top}, zoom};
    }
    // Code is read from its entry, so that counts for more than all the rest.
    QRectF best;
    std::size_t bestScore = 0;
    for (const QRectF& anchor : cards) {
        const QRectF tried({anchor.left(), top}, sight);
        QRectF held;
        std::size_t score =
            scene.graph->showsBlocks && tried.contains(cards.front()) ? cards.size() : 0;
        for (const QRectF& card : cards) {
            if (tried.contains(card)) {
                held |= card;
                ++score;
            }
        }
        if (score > bestScore) {
            bestScore = score;
            best = held;
        }
    }
    const double middle = (bestScore > 0 ? best : cards.front()).center().x();
    return {{std::clamp(middle - sight.width() / 2, 0.0, width - sight.width()), top}, zoom};
}

} // namespace fixscope

#include "views/graph/framing.h"

namespace fixscope {
namespace {

constexpr double smallestWholeZoom = 0.6;
constexpr double smallestPartZoom = 0.72;
constexpr double largestPartZoom = 0.9;
constexpr std::size_t cardsConsidered = 150;
/// The first look goes on down to this zoom if that brings so many facts into sight.
constexpr double smallestTellingZoom = 0.55;
constexpr double zoomStep = 0.02;
constexpr std::ptrdiff_t factsWanted = 20;

/// Where at the top of a scene a view of this size holds the most cards. They come from the top
/// down.
QPointF bestOrigin(const Scene& scene, std::span<const QRectF> cards, QSizeF sight) {
    const double width = scene.bounds().width();
    const double top = std::max(0.0, cards.front().top() - sight.height() / 4);
    if (sight.width() >= width) {
        return {(width - sight.width()) / 2, top};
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
    return {std::clamp(middle - sight.width() / 2, 0.0, width - sight.width()), top};
}

} // namespace

Camera cameraFittingAll(const Scene& scene, QSizeF widget, double scale) {
    const QRectF bounds = scene.bounds();
    Camera camera{
        {}, std::min({widget.width() / bounds.width(), widget.height() / bounds.height(), scale})};
    camera.hold(bounds.center(), QRectF({}, widget).center());
    return camera;
}

Camera clampedToScene(const Scene& scene, QSizeF widget, const Camera& camera) {
    const QSizeF spare = scene.bounds().size() - widget / camera.zoom;
    const auto within = [](double origin, double most) {
        return most < 0 ? most / 2 : std::clamp(origin, 0.0, most);
    };
    return {{within(camera.origin.x(), spare.width()), within(camera.origin.y(), spare.height())},
            camera.zoom};
}

Camera initialCamera(const Scene& scene, QSizeF widget, double scale) {
    std::vector<BoxId> highest;
    std::ranges::copy_if(scene.drawing.boxes.ids(), std::back_inserter(highest),
                         [&](BoxId box) { return !scene.drawing.boxes[box].isFrame; });
    if (const Camera whole = cameraFittingAll(scene, widget, scale);
        whole.zoom >= smallestWholeZoom * scale || highest.empty()) {
        return whole;
    }
    std::ranges::sort(highest, {}, [&](BoxId box) { return scene.drawing.boxes[box].bounds.top; });
    highest.resize(std::min(highest.size(), cardsConsidered));
    std::vector<QRectF> cards;
    std::vector<QRectF> facts;
    for (const BoxId box : highest) {
        cards.push_back(scene.bounds(box));
        std::ranges::copy(scene.factAreas(box), std::back_inserter(facts));
    }

    const double comfortable = std::clamp(widget.width() / scene.bounds().width(),
                                          smallestPartZoom * scale, largestPartZoom * scale);
    const auto steps = static_cast<int>((comfortable / scale - smallestTellingZoom) / zoomStep);
    for (int step = 0; step <= steps; ++step) {
        const double zoom = comfortable - step * zoomStep * scale;
        const QRectF sight(bestOrigin(scene, cards, widget / zoom), widget / zoom);
        if (std::ranges::count_if(
                facts, [&](const QRectF& fact) { return sight.contains(fact); }) >= factsWanted) {
            return {sight.topLeft(), zoom};
        }
    }
    return {bestOrigin(scene, cards, widget / comfortable), comfortable};
}

} // namespace fixscope

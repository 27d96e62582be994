#include "views/graph/framing.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iterator>

namespace fixscope {
namespace {

/// To show a whole graph, its text may shrink to this share of the listing's.
constexpr double smallestWholeZoom = 0.75;
constexpr double framingMargin = 24;
/// The camera is tried at this many places in each direction.
constexpr int placesTried = 12;
/// A graph without an entry opens around one of its highest boxes.
constexpr std::size_t startsTried = 12;

double surface(const QRectF& area) {
    return area.width() * area.height();
}

/// How much of the cards a view shows. One that is cut counts for little, since it cannot be read.
double fullness(std::span<const QRectF> cards, const QRectF& sight) {
    double sum = 0;
    for (const QRectF& card : cards) {
        const QRectF seen = card & sight;
        sum += surface(seen) * (seen.width() < card.width() - 1 ? 0.2 : 1);
    }
    return sum;
}

/// Returns the best view and its fullness.
std::pair<Camera, double> fullestView(const Scene& scene, QSizeF widget, double zoom,
                                      const QRectF& area) {
    const QSizeF size = widget / zoom;
    // The origins from which all of the area is in sight, or else its top left corner.
    const QPointF last =
        area.topLeft() - QPointF(std::clamp((size.width() - area.width()) / 2, 0.0, framingMargin),
                                 size.height() / 6);
    const QPointF first(std::min(last.x(), area.right() + framingMargin - size.width()),
                        std::min(last.y(), area.bottom() - size.height() * 5 / 6));
    const QRectF reach(first, last + QPointF(size.width(), size.height()));
    std::vector<QRectF> cards;
    for (const BoxId box : scene.drawing.boxes.ids()) {
        if (!scene.drawing.boxes[box].isFrame && reach.intersects(scene.bounds(box))) {
            cards.push_back(scene.bounds(box));
        }
    }
    std::pair<Camera, double> best{{}, -1};
    for (int place = 0; place < (placesTried + 1) * (placesTried + 1); ++place) {
        const std::div_t steps = std::div(place, placesTried + 1);
        const QPointF share = QPointF(steps.rem, steps.quot) / placesTried;
        const QPointF origin =
            first + QPointF(share.x() * (last - first).x(), share.y() * (last - first).y());
        const Camera camera = clampedToScene(scene, widget, {origin, zoom});
        // Of two views that are about as full, the one with the area nearer its middle is better.
        const double offCentre = (share - QPointF(0.5, 0.5)).manhattanLength();
        const double score = (1 + fullness(cards, camera.visible(widget))) * (1 - 0.25 * offCentre);
        best = score > best.second ? std::pair(camera, score) : best;
    }
    return best;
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

Camera cameraShowing(const Scene& scene, QSizeF widget, double zoom, const QRectF& area) {
    return fullestView(scene, widget, zoom, area).first;
}

Camera initialCamera(const Scene& scene, QSizeF widget, double scale, OperationId subject) {
    std::vector<BoxId> starts;
    std::ranges::copy_if(scene.drawing.boxes.ids(), std::back_inserter(starts),
                         [&](BoxId box) { return !scene.drawing.boxes[box].isFrame; });
    if (const Camera whole = cameraFittingAll(scene, widget, scale);
        whole.zoom >= smallestWholeZoom * scale || starts.empty()) {
        return whole;
    }
    // A graph that is only a little too wide is better seen across its whole width.
    const double across = std::min(scale, widget.width() / scene.bounds().width());
    const double zoom = across >= 0.85 * scale ? across : scale;
    if (scene.boxOf(subject)) {
        return cameraShowing(scene, widget, zoom, scene.areaOf(subject));
    }
    std::ranges::stable_sort(starts, {},
                             [&](BoxId box) { return scene.drawing.boxes[box].bounds.top; });
    starts.resize(std::min(starts.size(), scene.graph->showsBlocks ? 1 : startsTried));
    std::pair<Camera, double> best{{}, -1};
    for (const BoxId box : starts) {
        const auto view = fullestView(scene, widget, zoom, scene.lineArea(box, 0));
        // A view further down must be clearly fuller to be preferred.
        best = view.second > 1.15 * best.second ? view : best;
    }
    return best.first;
}

} // namespace fixscope

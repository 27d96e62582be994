// Prints as JSON where every box and wire of a module's graph goes, with all its regions open.

#include "core/graph/layout/arranger.h"
#include "core/open/open.h"
#include "views/graph/scene.h"
#include "views/widgets/theme.h"

#include <QGuiApplication>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

using namespace fixscope;

namespace {

nlohmann::json describe(const Drawing& drawing) {
    nlohmann::json all;
    for (const Drawing::Box& box : drawing.boxes) {
        const auto [left, top, right, bottom] = box.bounds;
        all["boxes"].push_back({left, top, right - left, bottom - top, box.isFrame});
    }
    for (const Drawing::Route& route : drawing.routes) {
        if (route.wire) {
            all["edges"].push_back({route.from.value, route.to.value});
        }
    }
    for (const Drawing::Wire& wire : drawing.wires) {
        nlohmann::json& points = all["wires"].emplace_back();
        for (const auto [x, y] : wire.points) {
            points.push_back({x, y});
        }
    }
    return all;
}

} // namespace

int main(int count, char** arguments) try {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QGuiApplication application(count, arguments);
    if (count != 2) {
        fmt::print(stderr, "usage: fixscope-geometry MODULE\n");
        return 2;
    }
    const auto run = openFile(arguments[1], {}, {}).runs.front();
    SceneRequest request{run,
                         {findGraphKind(run->history, {}), run->program->firstShownFunction()}};
    request.options.hidesPlumbing = true;
    request.opensAll = true;
    Arranger arranger(companionPath("fixscope-layout"), std::chrono::minutes(1));
    const Scene scene(request, nullptr, Theme().characterWidth, arranger);
    fmt::print("{}\n", describe(scene.drawing).dump());
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
}

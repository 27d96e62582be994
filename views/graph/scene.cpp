#include "views/graph/scene.h"

#include "core/debug/carrier.h"
#include "views/graph/box_contents.h"
#include "views/widgets/row.h"

#include <algorithm>
#include <cmath>
#include <mutex>

namespace fixscope {
namespace {

constexpr double frameHeading = 34;

std::string pathSegment(const Program& program, const Graph& graph, NodeId node) {
    return '/' + graph.title(program, node);
}

Folds foldsFromPaths(const Program& program, const Graph& graph,
                     const std::set<std::string>& open) {
    Folds folds(graph);
    for (std::vector<std::pair<NodeId, std::string>> pending{{Graph::root, ""}};
         !pending.empty();) {
        const auto [region, path] = pending.back();
        pending.pop_back();
        for (const NodeId child : graph.children(region)) {
            if (std::string inner =
                    graph.isRegion(child) ? path + pathSegment(program, graph, child) : "";
                open.contains(inner)) {
                folds.setOpen(child, true);
                pending.emplace_back(child, std::move(inner));
            }
        }
    }
    return folds;
}

/// Regions are named after their blocks, which a compiler numbers afresh after every edit.
void revealSameBlocks(Folds& folds, const Graph& graph, const Program& program,
                      const Scene& earlier) {
    const Program& old = *earlier.run->program;
    Carrier carrier(old, program);
    for (const BoxId box : earlier.drawing.boxes.ids()) {
        if (earlier.node(box).kind != Node::Kind::Block) {
            continue;
        }
        for (const Line& line : earlier.contents[box].lines) {
            const OperationId now = old.source(line.operation).line == 0
                                        ? OperationId()
                                        : carrier.carry(line.operation);
            if (now && graph.nodeOf[now]) {
                folds.reveal(graph, graph.nodeOf[now]);
                break;
            }
        }
    }
}

} // namespace

Scene::Scene(const SceneRequest& request, const Scene* earlier, double characterWidth,
             Arranger& arranger, const std::stop_token& stop)
    : run(request.run), options(request.options) {
    const History& history = run->history;
    const Program& program = history.program();
    const bool isSameGraph =
        earlier != nullptr && earlier->run == run && earlier->options == options;
    graph = isSameGraph ? earlier->graph : std::make_shared<Graph>(buildGraph(history, options));
    Folds folds = request.opensAll ? Folds(*graph, true)
                  : request.open   ? foldsFromPaths(program, *graph, *request.open)
                                   : Folds::initial(*graph);
    if (request.followsEdit && earlier != nullptr) {
        revealSameBlocks(folds, *graph, program, *earlier);
    }
    if (request.revealed && graph->nodeOf[request.revealed]) {
        folds.reveal(*graph, graph->nodeOf[request.revealed]);
    }

    std::mutex filling;
    std::map<NodeId, BoxContents> filled;
    const auto measure = [&](const Drawing::Box& box) -> Size {
        const OperationId operation = graph->nodes[box.node].operation;
        BoxContents inside = fillBox(history, *graph, box,
                                     request.showsEveryLine                   ? Length::Whole
                                     : request.unabridged.contains(operation) ? Length::Unabridged
                                                                              : Length::Abridged);
        if (graph->isRegion(box.node) && !box.isFrame) {
            const BoxId before = isSameGraph ? earlier->drawing.boxOf[box.node] : BoxId();
            if (before && earlier->drawing.boxes[before].node == box.node) {
                inside.tally = earlier->contents[before].tally;
            }
            if (!inside.tally) {
                inside.tally =
                    std::make_shared<Tally>(history, graph->operations(program, box.node));
            }
        }
        const double width =
            std::ceil(static_cast<double>(charactersAcross(history, inside)) * characterWidth +
                      2 * sidePadding);
        const double height =
            static_cast<double>(inside.lines.size()) * lineHeight + 2 * endPadding;
        const std::scoped_lock lock(filling);
        filled[box.node] = std::move(inside);
        return {width, !box.parent ? 16 : box.isFrame ? frameHeading : height};
    };
    drawing = draw(*graph, folds, measure, arranger, stop);
    for (const Drawing::Box& box : drawing.boxes) {
        contents.add(std::move(filled[box.node]));
    }
    routesAt = Lists<BoxId, RouteId>(drawing.boxes.size(), [&](auto add) {
        for (const RouteId route : drawing.routes.ids()) {
            add(drawing.routes[route].from, route);
            add(drawing.routes[route].to, route);
        }
    });
}

QRectF Scene::bounds(BoxId box) const {
    const auto [left, top, right, bottom] = drawing.boxes[box].bounds;
    return {left, top, right - left, bottom - top};
}

QRectF Scene::lineArea(BoxId box, std::size_t line) const {
    const QRectF whole = bounds(box);
    return {whole.left() + sidePadding,
            whole.top() + endPadding + static_cast<double>(line) * lineHeight,
            whole.width() - 2 * sidePadding, lineHeight};
}

std::vector<QRectF> Scene::factAreas(BoxId box) const {
    std::vector<QRectF> areas;
    for (std::size_t number = 0; number < contents[box].lines.size(); ++number) {
        const auto& [kind, operation, cell, text] = contents[box].lines[number];
        const bool isInstruction = kind == Line::Kind::Operation || kind == Line::Kind::Caption;
        if (kind == Line::Kind::Share || kind == Line::Kind::Part ||
            (isInstruction && !shownCells(run->history, operation).empty())) {
            areas.push_back(lineArea(box, number));
        }
    }
    return areas;
}

std::size_t Scene::lineAt(BoxId box, double y) const {
    const double line = (y - bounds(box).top() - endPadding) / lineHeight;
    return static_cast<std::size_t>(
        std::clamp(line, 0.0, static_cast<double>(contents[box].lines.size()) - 1));
}

BoxId Scene::boxAt(QPointF point) const {
    for (std::uint32_t index = drawing.boxes.size() - 1; index > 0; --index) {
        if (bounds(BoxId(index)).contains(point)) {
            return BoxId(index);
        }
    }
    return {};
}

BoxId Scene::boxOf(OperationId operation) const {
    const NodeId shown = operation ? graph->nodeOf[operation] : NodeId();
    return shown ? drawing.boxOf[shown] : BoxId();
}

QRectF Scene::areaOf(OperationId operation) const {
    const BoxId box = boxOf(operation);
    const std::vector<Line>& lines = contents[box].lines;
    auto found = std::ranges::find(lines, operation, &Line::operation);
    if (found == lines.end()) {
        found = std::ranges::find(lines, Line::Kind::More, &Line::kind);
    }
    return lineArea(box,
                    found == lines.end() ? 0 : static_cast<std::size_t>(found - lines.begin()));
}

std::string Scene::pathOf(NodeId region) const {
    std::string path;
    for (; region != Graph::root; region = graph->nodes[region].parent) {
        path.insert(0, pathSegment(*run->program, *graph, region));
    }
    return path;
}

std::set<std::string> Scene::openPaths() const {
    std::set<std::string> paths;
    for (const Drawing::Box& box : drawing.boxes) {
        if (box.isFrame && box.parent) {
            paths.insert(pathOf(box.node));
        }
    }
    return paths;
}

} // namespace fixscope

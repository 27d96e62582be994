#include "views/graph/scene.h"

#include "core/debug/carrier.h"
#include "core/run/sources.h"
#include "views/graph/line_rows.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

namespace fixscope {
namespace {

constexpr double frameHeading = 30;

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

bool speaksOfLines(const Run& run) {
    return run.trace.mainDomain().report() != Domain::Report::PartWithValue;
}

bool hasSourceLines(const Run& run, FunctionId function) {
    const Program& program = *run.program;
    const auto operations = program.functions[function].operations;
    const auto first = std::ranges::find_if(operations, [&](OperationId operation) {
        return program.operations[operation].block && isStatement(program, operation);
    });

    return program.hasControlFlow() && first != operations.end() &&
           !sourceLinesOf(run).of(*first).empty();
}

Scene::Scene(const SceneRequest& request, const Scene* earlier, double characterWidth,
             Arranger& arranger, const std::stop_token& stop)
    : run(request.run), summary(request.summary ? request.summary : std::make_shared<Summary>()),
      results(run->history, *summary), options(request.options), isWhole(request.isWhole),
      m_sourceLines(sourceLinesOf(*run)) {
    const Program& program = *run->program;
    const bool isSameGraph = earlier != nullptr && earlier->run == run &&
                             earlier->options == options &&
                             (earlier->summary == summary || earlier->summary->transfers.empty());
    if (isSameGraph && (earlier->summary == summary || summary->transfers.empty())) {
        graph = earlier->graph;
    } else {
        auto made = std::make_shared<Graph>(isSameGraph ? *earlier->graph
                                                        : buildGraph(run->history, options));
        if (options.kind == GraphKind::DataFlow) {
            addTransfers(*made, summary->transfers);
        }
        graph = std::move(made);
    }
    indexCallouts();
    Folds folds =
        request.opensAll ? Folds(*graph, true)
        : request.open
            ? foldsFromPaths(program, *graph, *request.open)
            : Folds::initial(*graph, summary->focus ? graph->nodeOf[summary->focus] : NodeId());
    if (request.followsEdit && earlier != nullptr) {
        revealSameBlocks(folds, *graph, program, *earlier);
    }
    if (request.revealed && graph->nodeOf[request.revealed]) {
        folds.reveal(*graph, graph->nodeOf[request.revealed]);
    }

    std::mutex filling;
    std::map<NodeId, BoxContents> filled;
    const auto measure = [&](const Drawing::Box& box) -> Size {
        BoxContents inside = fill(box, request, isSameGraph ? earlier : nullptr);
        const double width =
            std::ceil(static_cast<double>(charactersAcross(*this, inside)) * characterWidth +
                      2 * sidePadding);
        const bool hasShare = box.parent && inside.lines.back().kind == Line::Kind::Share;
        const double height = static_cast<double>(inside.lines.size()) * lineHeight +
                              2 * endPadding - (hasShare ? lineHeight - shareHeight : 0);
        const std::scoped_lock lock(filling);
        filled[box.node] = std::move(inside);
        return {width, !box.parent ? 14 : box.isFrame ? frameHeading : height};
    };
    drawing = draw(*graph, folds, measure, arranger, stop);
    if (drawing.boxes.empty()) {
        return;
    }
    for (const Drawing::Box& box : drawing.boxes) {
        contents.add(std::move(filled.extract(box.node).mapped()));
    }
    addAmounts();
    annotateRoutes();
    routesAt = Lists<BoxId, RouteId>(drawing.boxes.size(), [&](auto add) {
        for (const RouteId route : drawing.routes.ids()) {
            add(drawing.routes[route].from, route);
            add(drawing.routes[route].to, route);
        }
    });
}

BoxContents Scene::fill(const Drawing::Box& box, const SceneRequest& request,
                        const Scene* sameGraph) const {
    const bool isUnabridged = request.unabridged.contains(graph->nodes[box.node].operation);
    BoxContents inside = fillBox(*this, box,
                                 isWhole        ? Length::Whole
                                 : isUnabridged ? Length::Unabridged
                                                : Length::Abridged);
    if (graph->isRegion(box.node) && !box.isFrame) {
        const BoxId before = sameGraph != nullptr ? sameGraph->drawing.boxOf[box.node] : BoxId();
        if (before && sameGraph->drawing.boxes[before].node == box.node) {
            inside.tally = sameGraph->contents[before].tally;
        }
        if (!inside.tally) {
            inside.tally =
                std::make_shared<Tally>(run->history, graph->operations(*run->program, box.node));
        }
        inside.callout = calloutIn(box.node);
    }
    return inside;
}

std::string_view Scene::sourceLine(SourcePosition position) const {
    const std::scoped_lock lock(m_mutex);
    const auto lines =
        position ? m_sourceLines.of(position.file) : std::span<const std::string_view>();
    return position && position.line <= lines.size() ? lines[position.line - 1]
                                                     : std::string_view();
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

bool Scene::shows(OperationId operation) const {
    const BoxId box = boxOf(operation);
    return box && drawing.boxes[box].node == graph->nodeOf[operation];
}

std::size_t Scene::lineOf(OperationId operation) const {
    const std::vector<Line>& lines = contents[boxOf(operation)].lines;
    const auto found =
        std::ranges::find_if(lines, [&](const Line& line) { return line.standsFor(operation); });
    return found == lines.end() ? 0 : static_cast<std::size_t>(found - lines.begin());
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

// What a scene adds to its boxes and routes, mostly from the summary of its run.

#include "views/graph/scene.h"
#include "views/widgets/text.h"

#include <algorithm>

namespace fixscope {
namespace {

constexpr std::size_t mostLabelsJoined = 2;

QString labelOf(const Scene& scene, const Drawing::Route& route) {
    const Graph& graph = *scene.graph;
    const Arc& first = graph.arcs[route.arcs.front()];
    if (route.bytes > 0) {
        return toQt(amountText(route.bytes, Unit::Bytes));
    }
    // The label of a branch belongs to its source, and the number of an operand to its target.
    const bool isOwn = graph.showsBlocks ? scene.drawing.boxes[route.from].node == first.from
                                         : scene.drawing.boxes[route.to].node == first.to;
    if (!isOwn || route.arcs.size() > mostLabelsJoined) {
        return {};
    }
    QStringList labels;
    for (const ArcId arc : route.arcs) {
        labels << toQt(graph.arcs[arc].edge ? scene.run->program->edgeLabel(graph.arcs[arc].edge)
                                            : graph.labels[graph.arcs[arc].label]);
    }
    labels.removeDuplicates();
    labels.removeAll("");
    return labels.join(',');
}

} // namespace

const Callout* Scene::calloutOn(const Line& line) const {
    const Callout* best = nullptr;
    const auto consider = [&](OperationId operation) {
        const Callout* found = results.callout(operation, line.kind == Line::Kind::Source);
        if (found != nullptr && (best == nullptr || outranks(*found, *best))) {
            best = found;
        }
    };
    consider(line.operation);
    std::ranges::for_each(line.operations, consider);
    return best;
}

/// A folded region shows only the callouts that warn. Its bar tells of amounts.
void Scene::indexCallouts() {
    for (const Callout& callout : summary->callouts) {
        if (const NodeId shown = graph->nodeOf[callout.operation];
            shown && (callout.isAlarm || (graph->showsBlocks && callout.tone > Tone::Precise))) {
            m_calloutsByNode.emplace(shown, &callout);
        }
    }
}

const Callout* Scene::calloutIn(NodeId region) const {
    const Callout* best = nullptr;
    for (auto entry = m_calloutsByNode.lower_bound(region);
         entry != m_calloutsByNode.end() && graph->subtree(region).contains(entry->first);
         ++entry) {
        best = best == nullptr || outranks(*entry->second, *best) ? entry->second : best;
    }
    return best;
}

bool Scene::isMarked(const Line& line) const {
    return calloutOn(line) != nullptr || line.standsFor(summary->focus);
}

void Scene::addAmounts() {
    for (const Measure& measure : summary->measures) {
        Table<BoxId, std::uint64_t> sums(drawing.boxes.size());
        for (const OperationId operation : measure.values.ids()) {
            if (const BoxId box =
                    measure.use == Measure::Use::Colour ? boxOf(operation) : BoxId()) {
                sums[box] += measure.values[operation];
            }
        }
        totals.push_back(0);
        largestAmounts.push_back(0);
        for (const BoxId box : drawing.boxes.ids()) {
            contents[box].amounts.push_back(sums[box]);
            totals.back() += sums[box];
            largestAmounts.back() = std::max(largestAmounts.back(), sums[box]);
        }
    }
}

void Scene::annotateRoutes() {
    const Program& program = *run->program;
    const std::set<OperationId> splits(summary->splits.begin(), summary->splits.end());
    const auto sizes = std::ranges::find(summary->measures, Measure::Use::Edges, &Measure::use);
    double heaviest = 1;
    for (const Drawing::Route& route : drawing.routes) {
        Annotation found{false, static_cast<double>(route.bytes), labelOf(*this, route)};
        std::set<NodeId> sources;
        for (const ArcId id : route.arcs) {
            const Arc& arc = graph->arcs[id];
            found.splits |= arc.edge && !splits.empty() &&
                            splits.contains(program.terminator(program.edges[arc.edge].from));
            // A value counts once, however many of its uses the route stands for.
            if (sizes != summary->measures.end() && options.kind == GraphKind::DataFlow &&
                route.bytes == 0 && !graph->isRegion(arc.from) && sources.insert(arc.from).second) {
                found.load += static_cast<double>(sizes->values[graph->nodes[arc.from].operation]);
            }
        }
        heaviest = std::max(heaviest, found.load);
        annotations.add(found);
    }
    for (const RouteId route : annotations.ids()) {
        annotations[route].load /= heaviest;
    }
}

} // namespace fixscope

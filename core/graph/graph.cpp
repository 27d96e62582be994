#include "core/graph/graph.h"

#include "core/graph/graph_builder.h"
#include "core/results/summary.h"
#include "core/support/error.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fixscope {
namespace {

constexpr std::array<GraphKindInfo, 5> allGraphKinds{{
    {GraphKind::ControlFlow, "control-flow", "Control flow"},
    {GraphKind::Order, "order", "Side-effect order"},
    {GraphKind::DataFlow, "data-flow", "Data flow"},
    {GraphKind::ControlDependence, "control-dependence", "Control dependence"},
    {GraphKind::Dominators, "dominators", "Dominators"},
}};

constexpr std::size_t mostTransfers = 64;
/// A transfer is drawn only if the largest is at most this many times its size.
constexpr std::uint64_t transferRange = 50;

} // namespace

std::vector<NodeId> Graph::children(NodeId region) const {
    std::vector<NodeId> found;
    for (NodeId child(region.value + 1); child.value < nodes[region].end;
         child = NodeId(nodes[child].end)) {
        found.push_back(child);
    }
    return found;
}

std::vector<IndexRange<OperationId>> Graph::operations(const Program& program, NodeId node) const {
    std::vector<IndexRange<OperationId>> ranges;
    for (const NodeId inside : subtree(node)) {
        const OperationId operation = nodes[inside].operation;
        for (const BlockId block : blocksOf[inside]) {
            ranges.push_back(program.blocks[block].operations);
        }
        if (nodes[inside].kind == Node::Kind::Operation) {
            ranges.push_back({operation.value, operation.value + 1});
        }
    }
    return ranges;
}

std::span<const GraphKindInfo> graphKinds() {
    return allGraphKinds;
}

std::vector<GraphKindInfo> graphKindsFor(const History& history) {
    // An analysis whose facts are about whole operations, not their results, is about their order.
    const bool ordersOperations =
        history.trace().mainDomain().report() == Domain::Report::MnemonicWithValue;
    std::vector<GraphKindInfo> kinds;
    for (const GraphKindInfo& info : allGraphKinds) {
        if (info.kind == GraphKind::Order
                ? ordersOperations
                : info.kind == GraphKind::DataFlow || history.program().hasControlFlow()) {
            kinds.push_back(info);
        }
    }
    return kinds;
}

GraphKind findGraphKind(const History& history, std::string_view name) {
    std::vector<std::string_view> names;
    for (const GraphKindInfo& info : graphKindsFor(history)) {
        if (name.empty() || name == info.name) {
            return info.kind;
        }
        names.push_back(info.name);
    }
    throw InputError(fmt::format("there is no graph `{}` for this run; there are {}", name,
                                 fmt::join(names, ", ")));
}

Graph buildGraph(const History& history, const GraphOptions& options) {
    const Program& program = history.program();
    GraphBuilder builder(program, options);
    if (options.kind == GraphKind::DataFlow || options.kind == GraphKind::Order) {
        addOperationGraph(builder, history, options);
    } else {
        addBlockGraph(builder, program, options);
    }
    applyFilters(builder, history, options);
    Graph graph = std::move(builder).finish();
    graph.keepsEveryArc = options.keepsEveryArc || graph.showsBlocks;
    graph.hasControlFlow = program.hasControlFlow();
    graph.showsSource = options.showsSource && graph.showsBlocks;
    return graph;
}

void addTransfers(Graph& graph, std::span<const Transfer> transfers) {
    std::vector<Transfer> largest(std::min(transfers.size(), mostTransfers));
    std::ranges::partial_sort_copy(transfers, largest, std::greater(), &Transfer::bytes,
                                   &Transfer::bytes);
    for (const auto [from, to, bytes] : largest) {
        if (bytes > largest.front().bytes / transferRange && graph.nodeOf[from] &&
            graph.nodeOf[to] && graph.nodeOf[from] != graph.nodeOf[to]) {
            graph.arcs.add({graph.nodeOf[from], graph.nodeOf[to], {}, 0, 0, bytes});
        }
    }
}

} // namespace fixscope

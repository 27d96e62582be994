#include "core/debug/precedence.h"

#include "core/ir/graph_regions.h"

#include <algorithm>
#include <fmt/format.h>

namespace fixscope {
namespace {

constexpr std::size_t hazardsTold = 3;

/// An operation and those whose regions hold it, the outermost first.
std::vector<OperationId> nestOf(const Program& program, OperationId operation) {
    std::vector<OperationId> nest;
    while (operation) {
        nest.push_back(operation);
        const FunctionId function = program.functionOf(operation);
        operation = function ? program.functions[function].owner : OperationId();
    }
    std::ranges::reverse(nest);
    return nest;
}

/// Which edges a path may take: those that effects need, and those that the program writes out.
struct Follows {
    bool effects = false;
    bool data = false;
};

/// Searches breadth first, backwards from `to`. The result is empty if there is no path.
std::vector<OperationId> shortestPath(const OrderGraph& graph, OperationId from, OperationId to,
                                      Follows follows) {
    const Program& program = graph.history().program();
    Table<OperationId, OperationId> next(program.operations.size());
    std::vector<OperationId> reached{to};
    next[to] = to;
    for (std::size_t done = 0; done < reached.size() && !next[from]; ++done) {
        const OperationId operation = reached[done];
        auto earlier = follows.data ? dataSources(program, operation) : std::vector<OperationId>();
        if (follows.effects) {
            std::ranges::copy(graph.predecessors(operation), std::back_inserter(earlier));
        }
        for (const OperationId source : earlier) {
            if (!next[source]) {
                next[source] = operation;
                reached.push_back(source);
            }
        }
    }
    if (!next[from]) {
        return {};
    }
    std::vector<OperationId> path{from};
    while (path.back() != to) {
        path.push_back(next[path.back()]);
    }
    return path;
}

std::string_view spelledOut(std::string_view hazard) {
    return hazard == "RAW"   ? "read after write"
           : hazard == "WAR" ? "write after read"
           : hazard == "WAW" ? "write after write"
                             : hazard;
}

std::string tie(const OrderGraph& graph, OperationId from, OperationId to) {
    std::string reason;
    std::size_t count = 0;
    for (const Link& link : graph.links(to)) {
        if (link.operation == from && count++ < hazardsTold) {
            reason += fmt::format("{}{} of {}", reason.empty() ? "" : ", ", spelledOut(link.label),
                                  link.group);
        }
    }
    if (count == 0) {
        return "takes a result of " + graph.history().program().name(from);
    }
    return count > hazardsTold ? fmt::format("{} and {} more", reason, count - hazardsTold)
                               : reason;
}

/// Out of the first nest, along the path, and into the second nest.
std::vector<Precedence::Hop> hopsAlong(const OrderGraph& graph, std::span<const OperationId> from,
                                       std::span<const OperationId> path,
                                       std::span<const OperationId> to) {
    const Program& program = graph.history().program();
    std::vector<Precedence::Hop> hops{{from.back(), {}}};
    for (std::size_t level = from.size() - 1; level-- > 0;) {
        hops.push_back(
            {from[level], "ends after " + program.name(from[level + 1]) + ", inside it"});
    }
    for (std::size_t hop = 1; hop < path.size(); ++hop) {
        hops.push_back({path[hop], tie(graph, path[hop - 1], path[hop])});
    }
    for (std::size_t level = 1; level < to.size(); ++level) {
        hops.push_back({to[level], "runs inside " + program.name(to[level - 1])});
    }
    return hops;
}

/// The answer for two operations, given with those around them up to the region that holds both.
Precedence orderInRegion(const OrderGraph& graph, std::span<const OperationId> from,
                         std::span<const OperationId> to) {
    using enum Precedence::Verdict;
    const Program& program = graph.history().program();
    const auto* regions = program.as<GraphRegions>();
    const bool isGraph = regions != nullptr && regions->isGraph(program.functionOf(from.front()));
    // The first kind of path that is found gives the answer.
    const Follows effectsAlone{.effects = true};
    for (const Follows follows : isGraph ? std::array{Follows{.data = true}, effectsAlone}
                                         : std::array{effectsAlone, Follows{true, true}}) {
        for (const bool isReversed : {false, true}) {
            const auto earlier = isReversed ? to : from;
            const auto later = isReversed ? from : to;
            const auto path = shortestPath(graph, earlier.front(), later.front(), follows);
            if (path.empty()) {
                continue;
            }
            Precedence answer{isReversed ? Reversed : Ordered,
                              {},
                              hopsAlong(graph, earlier, path, later),
                              follows.data,
                              {path.front(), path.back()}};
            const std::string a = program.name(earlier.back());
            const std::string b = program.name(later.back());
            if (isGraph && follows.effects) {
                answer.verdict = Unenforced;
                answer.summary =
                    fmt::format("No edge of the graph orders {} and {}, so they may run in either "
                                "order, though their effects call for this one.",
                                a, b);
            } else if (isReversed) {
                answer.summary =
                    fmt::format("It is the other way round: {} must run before {}.", a, b);
            } else {
                answer.summary =
                    fmt::format("{} must run before {}, {}.", a, b,
                                isGraph        ? "because edges of the graph order them"
                                : follows.data ? "though their effects alone would not order them"
                                               : "because of their effects");
            }
            return answer;
        }
    }
    return {Unordered,
            fmt::format("Nothing orders {} and {}: they may run in either order, or at once.",
                        program.name(from.back()), program.name(to.back()))};
}

} // namespace

Precedence explainPrecedence(const OrderGraph& graph, OperationId first, OperationId second) {
    using enum Precedence::Verdict;
    const Program& program = graph.history().program();
    const std::string a = program.name(first);
    const std::string b = program.name(second);
    const auto firstNest = nestOf(program, first);
    const auto secondNest = nestOf(program, second);
    const auto [firstTop, secondTop] = std::ranges::mismatch(firstNest, secondNest);
    const std::span<const OperationId> from(firstTop, firstNest.end());
    const std::span<const OperationId> to(secondTop, secondNest.end());
    if (first == second) {
        return {Incomparable, fmt::format("Both are the same operation, {}.", a)};
    }
    if (from.empty() || to.empty()) {
        return {Incomparable, fmt::format("{} runs inside {}, neither before nor after it.",
                                          from.empty() ? b : a, from.empty() ? a : b)};
    }
    if (program.functionOf(from.front()) != program.functionOf(to.front())) {
        return {Incomparable,
                firstTop == firstNest.begin()
                    ? fmt::format("{} and {} are in different functions, so their callers decide; "
                                  "ask about the calls.",
                                  a, b)
                    : fmt::format("{} and {} are in different regions of {}, which decides when "
                                  "each of them runs.",
                                  a, b, program.name(*(firstTop - 1)))};
    }
    return orderInRegion(graph, from, to);
}

} // namespace fixscope

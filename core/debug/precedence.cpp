#include "core/debug/precedence.h"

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

/// The operations of its own region whose results it uses, in its regions too.
std::vector<OperationId> dataSources(const Program& program, OperationId user) {
    const FunctionId home = program.functionOf(user);
    std::vector<OperationId> sources;
    for (std::vector<OperationId> pending{user}; !pending.empty();) {
        const OperationId operation = pending.back();
        pending.pop_back();
        std::ranges::copy_if(program.operands(operation), std::back_inserter(sources),
                             [&](OperationId used) { return program.functionOf(used) == home; });
        for (const FunctionId callee : program.callees(operation)) {
            if (program.functions[callee].owner == operation) {
                std::ranges::copy(program.functions[callee].operations,
                                  std::back_inserter(pending));
            }
        }
    }
    return sources;
}

/// Breadth first, backwards from `to`. Empty if there is no path.
std::vector<OperationId> shortestPath(const OrderGraph& graph, OperationId from, OperationId to,
                                      bool followsData) {
    const Program& program = graph.history().program();
    Table<OperationId, OperationId> next(program.operations.size());
    std::vector<OperationId> reached{to};
    next[to] = to;
    for (std::size_t done = 0; done < reached.size() && !next[from]; ++done) {
        const OperationId operation = reached[done];
        auto earlier = followsData ? dataSources(program, operation) : std::vector<OperationId>();
        std::ranges::copy(graph.predecessors(operation), std::back_inserter(earlier));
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
    for (const bool followsData : {false, true}) {
        if (const auto path = shortestPath(graph, from.front(), to.front(), followsData);
            !path.empty()) {
            return {Ordered,
                    fmt::format("{} must run before {}, {}.", a, b,
                                followsData ? "though their effects alone would not order them"
                                            : "because of their effects"),
                    hopsAlong(graph, from, path, to),
                    followsData,
                    {path.front(), path.back()}};
        }
        if (const auto path = shortestPath(graph, to.front(), from.front(), followsData);
            !path.empty()) {
            return {Reversed,
                    fmt::format("It is the other way round: {} must run before {}.", b, a),
                    hopsAlong(graph, to, path, from),
                    followsData,
                    {path.front(), path.back()}};
        }
    }
    return {
        Unordered,
        fmt::format("Nothing orders {} and {}: they may run in either order, or at once.", a, b)};
}

} // namespace fixscope

#include "core/graph/layout/layered_graph.h"

#include "core/support/system/parallel.h"

#include <algorithm>

namespace fixscope {
namespace {

/// The simplex method takes a few milliseconds for this many items, and then grows faster.
constexpr std::size_t itemsSolvedTogether = 1200;

/// A frame that is solved alone, with all inside it but the subproblems of its own.
struct Subproblem {
    std::uint32_t parent = 0;
    std::uint32_t depth = 0;
    /// The variable of the parent that moves the whole of this one.
    std::uint32_t shift = 0;
    std::uint32_t variableCount = 0;
    std::vector<Separation> wishes = {};
    std::vector<std::int32_t> values = {};
};

struct Variable {
    std::uint32_t subproblem = 0;
    std::uint32_t number = 0;
};

/// Makes the subproblems, each after its parent, and returns the variable of each side.
std::vector<Variable> divide(const LayeredGraph& graph, std::vector<Subproblem>& subproblems) {
    Table<ItemId, std::size_t> sizes(graph.items.size(), 1);
    for (std::uint32_t index = graph.items.size() - 1; index > 0; --index) {
        const std::size_t size = sizes[ItemId(index)];
        sizes[graph.items[ItemId(index)].parent] += size;
    }
    subproblems.emplace_back();
    std::vector<Variable> variables(2 * std::size_t{graph.items.size()});
    for (const ItemId item : graph.items.ids()) {
        const ItemId parent = graph.items[item].parent;
        std::uint32_t owner = parent ? variables[LayeredGraph::nearSide(parent)].subproblem : 0;
        if (parent && graph.isFrame(item) && sizes[parent] > itemsSolvedTogether) {
            subproblems.push_back(
                {owner, subproblems[owner].depth + 1, subproblems[owner].variableCount++});
            owner = static_cast<std::uint32_t>(subproblems.size() - 1);
        }
        for (std::uint32_t side = LayeredGraph::nearSide(item); side <= graph.farSide(item);
             ++side) {
            variables[side] = {owner, subproblems[owner].variableCount++};
        }
    }
    return variables;
}

} // namespace

std::vector<std::int32_t> LayeredGraph::solve(std::span<const Separation> wishes,
                                              const std::stop_token& stop) const {
    std::vector<Subproblem> subproblems;
    const std::vector<Variable> variables = divide(*this, subproblems);
    for (const Separation& wish : wishes) {
        std::uint32_t owner = variables[wish.low].subproblem;
        for (std::uint32_t other = variables[wish.high].subproblem; owner != other;) {
            std::uint32_t& later = owner > other ? owner : other;
            later = subproblems[later].parent;
        }
        subproblems[owner].wishes.push_back(wish);
    }
    // A side is a variable of an enclosing subproblem, plus its offset in those that are solved.
    const auto seenFrom = [&](std::size_t owner, std::uint32_t side) {
        Variable variable = variables[side];
        std::int32_t offset = 0;
        while (variable.subproblem != owner) {
            const Subproblem& inner = subproblems[variable.subproblem];
            offset += inner.values[variable.number];
            variable = {inner.parent, inner.shift};
        }
        return std::pair(variable.number, offset);
    };
    std::vector<std::vector<std::size_t>> byDepth(
        std::ranges::max_element(subproblems, {}, &Subproblem::depth)->depth + 1);
    for (std::size_t number = 0; number < subproblems.size(); ++number) {
        byDepth[byDepth.size() - 1 - subproblems[number].depth].push_back(number);
    }
    for (const std::vector<std::size_t>& independent : byDepth) {
        forEachInParallel(independent.size(), [&](std::size_t index) {
            Subproblem& subproblem = subproblems[independent[index]];
            std::vector<Separation> local = std::move(subproblem.wishes);
            for (Separation& wish : local) {
                const auto [low, lowOffset] = seenFrom(independent[index], wish.low);
                const auto [high, highOffset] = seenFrom(independent[index], wish.high);
                wish = {low, high, wish.gap + lowOffset - highOffset, wish.weight};
            }
            local.resize(stop.stop_requested() ? 0 : local.size());
            subproblem.values = cheapestValues(subproblem.variableCount, local);
        });
    }
    std::vector<std::int32_t> values(variables.size());
    for (std::uint32_t side = 0; side < values.size(); ++side) {
        const auto [number, offset] = seenFrom(0, side);
        values[side] = subproblems[0].values[number] + offset - subproblems[0].values[0];
    }
    return values;
}

} // namespace fixscope

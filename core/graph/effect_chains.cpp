#include "core/graph/effect_chains.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <numeric>

namespace fixscope {
namespace {

bool ordersEverything(const History& history, OperationId operation) {
    const Trace& trace = history.trace();
    const auto cells = history.cellsOf(operation);
    return history.program().operations[operation].kind == OperationKind::Terminator ||
           (!cells.empty() &&
            trace.state(cells.front(), trace.finalValues[cells.front()]).tone == Tone::Coarse);
}

} // namespace

std::vector<Link> finalLinks(const History& history, OperationId operation) {
    const Trace& trace = history.trace();
    std::vector<Link> links;
    for (const CellId cell : history.cellsOf(operation)) {
        if (const Domain* domain = trace.cells[cell].domain; domain == &trace.mainDomain()) {
            std::ranges::move(domain->links(trace.finalValues[cell]), std::back_inserter(links));
        }
    }
    return links;
}

std::vector<EffectChain> findEffectChains(const History& history,
                                          std::span<const OperationId> operations) {
    // Union and find, over positions in `operations`. A set's leader is its first member.
    std::vector<std::size_t> leaders(operations.size());
    std::iota(leaders.begin(), leaders.end(), std::size_t{0});
    const auto leaderOf = [&](std::size_t member) {
        while (leaders[member] != member) {
            member = leaders[member] = leaders[leaders[member]];
        }
        return member;
    };
    std::vector<EffectChain> chains(operations.size());
    for (std::size_t later = 0; later < operations.size(); ++later) {
        const bool isBarrier = ordersEverything(history, operations[later]);
        // The readers of one resource that a barrier waits for belong together too.
        std::map<std::string, std::size_t> firstReaders;
        for (const Link& link : finalLinks(history, operations[later])) {
            const auto found = std::ranges::lower_bound(operations, link.operation);
            if (found == operations.end() || *found != link.operation ||
                ordersEverything(history, *found)) {
                continue;
            }
            const auto earlier = static_cast<std::size_t>(found - operations.begin());
            const std::size_t partner =
                isBarrier ? firstReaders.try_emplace(link.group, earlier).first->second : later;
            const auto [first, second] =
                std::ranges::minmax({leaderOf(earlier), leaderOf(partner)});
            leaders[second] = first;
            if (chains[first].resource.empty()) {
                chains[first].resource = link.group;
            }
        }
    }
    for (std::size_t member = 0; member < operations.size(); ++member) {
        chains[leaderOf(member)].operations.push_back(operations[member]);
    }
    std::erase_if(chains, [](const EffectChain& chain) { return chain.operations.size() < 2; });
    return chains;
}

} // namespace fixscope

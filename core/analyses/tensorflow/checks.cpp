#include "core/analyses/tensorflow/checks.h"

#include "core/analyses/tensorflow/races.h"
#include "core/analyses/tensorflow/side_effects.h"
#include "core/debug/order_graph.h"
#include "core/debug/why.h"
#include "core/formats/mlir/module.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>

namespace fixscope {
namespace {

/// The operations on either side of one with unknown effects, as far as the next such.
struct Hold {
    std::uint64_t before = 0;
    std::uint64_t after = 0;

    /// How many pairs of operations it orders, its own included.
    std::uint64_t pairs() const { return before * after + before + after; }
};

class BarrierSearch {
public:
    BarrierSearch(const OrderGraph& graph, std::span<const side_effects::Conflict> unenforced)
        : m_history(graph.history()), m_program(m_history.program()), m_graph(graph),
          m_unenforced(unenforced), m_holds(m_program.operations.size()) {
        for (const OperationId operation : m_program.operations.ids()) {
            const std::string_view state = m_graph.state(operation).name;
            if (!isTerminator(operation) &&
                (state == side_effects::barrierState || state == side_effects::unknownReadState)) {
                m_suspects.push_back(operation);
            }
        }
    }

    std::vector<Finding> run() {
        measure(&OrderGraph::predecessors, &Hold::before);
        std::ranges::reverse(m_suspects);
        measure(&OrderGraph::successors, &Hold::after);
        std::ranges::reverse(m_suspects);

        // An island or a branch is a barrier because of something in it, which is what to mend.
        // Owners come before their regions, so the blame can be passed inwards in one go.
        std::vector<bool> passesBlame(m_program.operations.size());
        for (const OperationId operation : m_suspects) {
            const OperationId owner = m_program.functions[m_program.functionOf(operation)].owner;
            if (owner && m_graph.state(owner).name == m_graph.state(operation).name &&
                m_program.operations[owner].kind != OperationKind::Opaque) {
                passesBlame[owner.value] = true;
                m_holds[operation] =
                    std::ranges::max(m_holds[operation], m_holds[owner], {}, &Hold::pairs);
            }
        }
        std::vector<Finding> findings;
        for (const OperationId operation : m_suspects) {
            if (!passesBlame[operation.value] && m_holds[operation].pairs() > 0) {
                findings.push_back(describe(operation));
            }
        }
        std::ranges::stable_sort(findings, std::greater(), &Finding::weight);
        return findings;
    }

private:
    using Neighbours = std::span<const OperationId> (OrderGraph::*)(OperationId) const;

    /// A terminator has to come last anyway.
    bool isTerminator(OperationId operation) const {
        return m_program.operations[operation].kind == OperationKind::Terminator;
    }
    bool isBarrier(OperationId operation) const {
        return m_graph.state(operation).name == side_effects::barrierState;
    }

    /// Each operation counts for the nearest barrier alone, which keeps this linear. An unknown
    /// read lets other reads pass, so it answers only for its direct neighbours.
    void measure(Neighbours neighbours, std::uint64_t Hold::* side) {
        std::vector<bool> isCounted(m_program.operations.size());
        for (const OperationId suspect : m_suspects) {
            const bool spreads = isBarrier(suspect);
            for (std::vector<OperationId> pending{suspect}; !pending.empty();) {
                const OperationId operation = pending.back();
                pending.pop_back();
                for (const OperationId next : (m_graph.*neighbours)(operation)) {
                    if (isTerminator(next) ||
                        std::ranges::binary_search(
                            m_unenforced, side_effects::Conflict{std::min(operation, next),
                                                                 std::max(operation, next)}) ||
                        (spreads && isCounted[next.value])) {
                        continue;
                    }
                    ++(m_holds[suspect].*side);
                    isCounted[next.value] = isCounted[next.value] || spreads;
                    if (spreads && !isBarrier(next)) {
                        pending.push_back(next);
                    }
                }
            }
        }
    }

    Finding describe(OperationId operation) const {
        const CellId effects =
            side_effects::effectsCell(m_history.trace(), m_history.cellsOf(operation));
        const std::string_view rule =
            effects ? explain(m_history, {effects, m_history.horizonAt(m_history.trace().end())})
                          .rule->name
                    : "";
        const Hold hold = m_holds[operation];
        const std::string name = m_program.mnemonic(operation);
        const std::string cost = fmt::format("waits for {} operation{} and holds up {}",
                                             hold.before, hold.before == 1 ? "" : "s", hold.after);
        if (rule == "unknown-resource") {
            return {"unknown-resource",
                    operation,
                    fmt::format("{} uses a resource that could be any, so it {}", name, cost),
                    "Pass the handle in as an argument, or make it where it is used, so that it "
                    "can be traced.",
                    effects,
                    hold.pairs()};
        }
        const bool runsCode = !m_program.callees(operation).empty();
        return {"unknown-effects",
                operation,
                fmt::format("{} has unknown effects, so it {}", name, cost),
                runsCode
                    ? "Take the operations with unknown effects out of the code that it runs, "
                      "or inline that code."
                    : "Move it next to another such operation, or to the start or the end of the "
                      "function. Drop it if it is "
                      "only there for debugging.",
                effects,
                hold.pairs()};
    }

    const History& m_history;
    const Program& m_program;
    const OrderGraph& m_graph;
    /// These edges hold nothing up.
    std::span<const side_effects::Conflict> m_unenforced;
    std::vector<OperationId> m_suspects;
    Table<OperationId, Hold> m_holds;
};

/// One finding for each island that lacks edges. It names the nearest island that should come
/// first.
std::vector<Finding> describeRaces(const OrderGraph& graph,
                                   std::span<const side_effects::Conflict> races) {
    const auto& module = graph.history().program().require<mlir::Module>();
    std::map<OperationId, std::vector<side_effects::Conflict>> rivals;
    for (const side_effects::Conflict& race : races) {
        rivals[race.later].push_back(race);
    }
    const auto describe = [&](OperationId island) {
        const OperationId inner = module.wrapped(island);
        return fmt::format("`{}` ({})", module.name(island),
                           module.mnemonic(inner ? inner : island));
    };
    std::vector<Finding> findings;
    for (const auto& [later, earlier] : rivals) {
        const std::string_view resource = earlier.back().resource;
        const std::string others =
            earlier.size() == 1 ? "" : fmt::format(" and {} more", earlier.size() - 1);
        findings.push_back(
            {side_effects::raceKind, later,
             fmt::format("{} may run before or after {}{}, though their effects{}{} conflict",
                         describe(later), describe(earlier.back().earlier), others,
                         resource.empty() ? "" : " on ", resource),
             "Add a control edge from the one that should run first, as tf.control_dependencies "
             "does.",
             graph.cell(later), earlier.size()});
    }
    std::ranges::stable_sort(findings, std::greater(), &Finding::weight);
    return findings;
}

/// Races come first, since they change results, whereas barriers only cost time.
std::vector<Finding> findEffectFaults(const History& history) {
    const OrderGraph graph(history, history.trace().end());
    const auto unenforced = side_effects::unenforcedConflicts(graph);
    auto findings = describeRaces(graph, side_effects::findRaces(history));
    std::ranges::move(BarrierSearch(graph, unenforced).run(), std::back_inserter(findings));
    return findings;
}

} // namespace

const Check effectCheck{
    "effects that a graph leaves unordered, and unknown effects that hold others up",
    findEffectFaults};

} // namespace fixscope

// The sweep finds the order that effects need. In a function's body the text enforces that order,
// but in an executor graph only edges do, and an edge that is missing there is a race.

#include "core/analyses/tensorflow/races.h"

#include "core/analyses/tensorflow/effect_domains.h"
#include "core/analyses/tensorflow/side_effects.h"
#include "core/formats/mlir/module.h"

#include <algorithm>
#include <map>

namespace fixscope::side_effects {
namespace {

/// Asks about the paths from 64 operations at a time, each of which is a bit that flows along the
/// edges. An executor graph is written with its edges leading forward, so one pass is enough.
void addUnenforced(const Program& program, FunctionId region, std::vector<Conflict> open,
                   std::vector<Conflict>& found) {
    constexpr std::size_t batchSize = 64;
    const IndexRange<OperationId> inside = program.functions[region].operations;
    std::vector<std::vector<OperationId>> sources;
    for (const OperationId operation : inside) {
        std::ranges::sort(sources.emplace_back(dataSources(program, operation)));
    }
    std::erase_if(open, [&](const Conflict& conflict) {
        return conflict.earlier == conflict.later ||
               std::ranges::binary_search(sources[conflict.later.value - inside.first],
                                          conflict.earlier);
    });
    std::ranges::stable_sort(open);
    open.erase(std::ranges::unique(open).begin(), open.end());
    for (std::size_t start = 0; start < open.size(); start += batchSize) {
        const auto batch = std::span(open).subspan(start, std::min(batchSize, open.size() - start));
        const IndexRange<OperationId> span{
            batch.front().earlier.value,
            std::ranges::max(batch, {}, &Conflict::later).later.value + 1};
        std::vector<std::uint64_t> reachedFrom(span.size());
        const auto bitsOf = [&](OperationId operation) -> std::uint64_t& {
            return reachedFrom[operation.value - span.first];
        };
        for (std::size_t bit = 0; bit < batch.size(); ++bit) {
            bitsOf(batch[bit].earlier) |= std::uint64_t{1} << bit;
        }
        for (const OperationId operation : span) {
            for (const OperationId source : sources[operation.value - inside.first]) {
                bitsOf(operation) |= span.contains(source) ? bitsOf(source) : 0;
            }
        }
        for (std::size_t bit = 0; bit < batch.size(); ++bit) {
            if ((bitsOf(batch[bit].later) >> bit & 1U) == 0) {
                found.push_back(batch[bit]);
            }
        }
    }
}

/// A Switch's predicate, and which of its results must be live for an operation to run.
using Guard = std::pair<mlir::ValueId, std::uint32_t>;
/// Forgetting the guards beyond this many can only add findings.
constexpr std::size_t mostGuards = 32;

/// An operation runs only if all of its inputs are live, but a Merge runs if any is.
Table<OperationId, std::vector<Guard>> findGuards(const mlir::Module& module) {
    Table<OperationId, std::vector<Guard>> guards(module.operations.size());
    for (const OperationId operation : module.operations.ids()) {
        const FunctionId region = module.functionOf(operation);
        if (!region || !module.isGraph(region)) {
            continue;
        }
        std::vector<Guard>& own = guards[operation];
        const OperationId inner = module.wrapped(operation);
        for (bool isFirst = true; const OperationId user : {operation, inner}) {
            for (const mlir::ValueId input :
                 user ? module.inputs(user) : std::span<const mlir::ValueId>()) {
                const OperationId source = module.values[input].definition;
                std::vector<Guard> brought = guards[source];
                if (module.meaning(source).routing == mlir::Meaning::Routing::Switch &&
                    input != module.details[source].results.back()) {
                    brought.emplace_back(module.input(source, 1), module.position(input));
                }
                if (module.meaning(operation).routing == mlir::Meaning::Routing::Merge &&
                    !std::exchange(isFirst, false)) {
                    std::erase_if(own, [&](const Guard& guard) {
                        return std::ranges::count(brought, guard) == 0;
                    });
                    continue;
                }
                std::ranges::copy_if(brought, std::back_inserter(own), [&](const Guard& guard) {
                    return own.size() < mostGuards && std::ranges::count(own, guard) == 0;
                });
            }
        }
    }
    return guards;
}

using Guards = Table<OperationId, std::vector<Guard>>;

/// The accesses to one resource that a later one may have to follow.
class Frontier {
public:
    void add(OperationId island, bool isRead, const Guards& guards, std::string_view resource,
             std::vector<Conflict>& conflicts) {
        const std::vector<Guard>& own = guards[island];
        const auto contradicts = [](const Guard& a, const Guard& b) {
            return a.first == b.first && a.second != b.second;
        };
        for (std::vector<OperationId>* earlier : {&m_writers, &m_readers}) {
            if (isRead && earlier == &m_readers) {
                return m_readers.push_back(island);
            }
            for (const OperationId other : *earlier) {
                if (std::ranges::find_first_of(own, guards[other], contradicts) == own.end()) {
                    conflicts.push_back({other, island, resource});
                }
            }
            // A write stands for an earlier access only if it runs whenever that one does.
            std::erase_if(*earlier, [&](OperationId other) {
                return !isRead && std::ranges::all_of(own, [&](const Guard& guard) {
                    return std::ranges::count(guards[other], guard) != 0;
                });
            });
            if (!isRead && std::ssize(*earlier) > mostKept) {
                earlier->erase(earlier->begin(), earlier->end() - mostKept);
            }
        }
        m_writers.push_back(island);
    }

private:
    /// Each write is compared with all that are kept, which must not go quadratic.
    static constexpr std::ptrdiff_t mostKept = 256;

    std::vector<OperationId> m_writers;
    std::vector<OperationId> m_readers;
};

/// The sweep lets an unknown effect conflict with every other, which proves no race. So this sweeps
/// the resources that are known. An operation that declares nothing, such as a print, conflicts
/// only with others of its name.
std::vector<Conflict> knownConflicts(const History& history, FunctionId region,
                                     const Guards& guards) {
    const auto& module = history.program().require<mlir::Module>();
    const Trace& trace = history.trace();
    std::map<std::pair<resources::Identity, mlir::NameId>, Frontier> frontiers;
    std::vector<Conflict> conflicts;
    for (const OperationId island : module.functions[region].operations) {
        const CellId cell = effectsCell(trace, history.cellsOf(island));
        const auto* domain =
            cell ? dynamic_cast<const resources::EffectDomain*>(trace.cells[cell].domain) : nullptr;
        if (domain == nullptr || module.meaning(island).role != mlir::Role::Wrapper) {
            continue;
        }
        const auto accesses =
            domain->accesses(resources::EffectDomain::element(trace.finalValues[cell]));
        const OperationId inner = module.wrapped(island);
        // Each random operation has a generator of its own, so TensorFlow leaves them unordered.
        if (inner && std::ranges::count(module.meaning(inner).declared, "RandomGenerator",
                                        &mlir::DeclaredEffect::kind) != 0) {
            continue;
        }
        const bool isUndeclared =
            inner && module.operations[inner].kind == OperationKind::Opaque && accesses.size() == 1;
        for (const resources::Access& access : accesses) {
            const bool isKnown = access.identity != resources::unknown;
            if (access.isOnly(mlir::Action::Allocate) || (!isKnown && !isUndeclared)) {
                continue;
            }
            const std::string_view name =
                isKnown ? std::string_view(domain->nameOf(access.identity)) : "";
            frontiers[{access.identity, isKnown ? mlir::NameId() : module.details[inner].name}].add(
                island, access.isOnly(mlir::Action::Read), guards, name, conflicts);
        }
    }
    return conflicts;
}

} // namespace

std::vector<Conflict> unenforcedConflicts(const OrderGraph& graph) {
    const auto& module = graph.history().program().require<mlir::Module>();
    std::vector<Conflict> found;
    for (const FunctionId region : module.functions.ids()) {
        if (!module.isGraph(region)) {
            continue;
        }
        std::vector<Conflict> edges;
        for (const OperationId later : module.functions[region].operations) {
            for (const OperationId earlier : graph.predecessors(later)) {
                edges.push_back({earlier, later});
            }
        }
        addUnenforced(module, region, std::move(edges), found);
    }
    return found;
}

std::vector<Conflict> findRaces(const History& history) {
    const auto& module = history.program().require<mlir::Module>();
    const Guards guards = findGuards(module);
    std::vector<Conflict> races;
    for (const FunctionId region : module.functions.ids()) {
        if (module.isGraph(region)) {
            addUnenforced(module, region, knownConflicts(history, region, guards), races);
        }
    }
    return races;
}

} // namespace fixscope::side_effects

#include "core/analyses/tensorflow/operation_effects.h"

#include "core/analyses/tensorflow/effect_rules.h"

namespace fixscope::resources {

Suspects findSuspects(const Request& request, std::span<const FunctionId> functions) {
    const auto& module = request.program.require<mlir::Module>();
    Suspects suspects(module.operations.size());
    std::vector<bool> holdsSuspect(module.functions.size());
    for (const FunctionId function : functions) {
        for (const OperationId operation : module.postOrder(function)) {
            const mlir::Meaning& meaning = module.meaning(operation);
            const FunctionId home = module.functionOf(operation);
            if (module.isQuiet(operation, request.followsUpstream())) {
                continue;
            }
            if (meaning.isTerminator()) {
                // Its effects never leave its region, so they matter only if others there have
                // some.
                suspects[operation.value] = holdsSuspect[home.value];
            } else if (!meaning.isTransparent() ||
                       std::ranges::any_of(module.details[operation].regions,
                                           [&](FunctionId region) {
                                               return static_cast<bool>(holdsSuspect[region.value]);
                                           })) {
                suspects[operation.value] = true;
                holdsSuspect[home.value] = true;
            }
        }
    }
    return suspects;
}

OperationEffects::OperationEffects(Solver& solver, const Request& request,
                                   std::span<const FunctionId> functions, const Suspects& suspects,
                                   IdentityFlow& flow, Summaries& summaries)
    : m_solver(solver), m_module(request.program.require<mlir::Module>()), m_flow(flow),
      m_summaries(summaries), m_domain(summaries.domain()), m_cell(m_module.operations.size()) {
    for (const FunctionId function : functions) {
        for (const OperationId operation : m_module.postOrder(function)) {
            if (suspects[operation.value]) {
                m_cell[operation] = solver.addCell(m_domain, {operation, summaries.effectsPart()},
                                                   Powerset::bottom(), noneFound);
                m_operations.push_back(operation);
                summaries.require(operation);
            }
        }
    }
}

void OperationEffects::begin(std::uint32_t worklist) {
    m_solver.beginPhase("Effects of operations", Phase::Kind::Sweep);
    for (std::uint32_t rank = 0; const OperationId operation : m_operations) {
        m_solver.queue(m_solver.addTask({operation, m_summaries.effectsPart()}, worklist, rank++));
    }
}

void OperationEffects::visit(OperationId operation) {
    m_effects.clear();
    m_causes.clear();
    const Rule& rule = gather(operation);
    m_solver.replace(m_cell[operation], m_domain.lattice.of(m_effects), {rule, m_causes});
}

/// Fills in m_effects and m_causes by the first rule that applies, and returns that rule.
const Rule& OperationEffects::gather(OperationId operation) {
    const mlir::Meaning& meaning = m_module.meaning(operation);
    if (const CleanCell callee = m_summaries.cleannessOfCallee(operation);
        callee && m_solver.consult(callee) == Cleanness::Clean) {
        m_causes.push_back(callee);
        return cleanCall;
    }
    if (meaning.role == mlir::Role::Fetch) {
        addEveryAction(m_effects, unknown);
        return fetchesAll;
    }
    if (meaning.isTransparent()) {
        for (const FunctionId region : m_module.details[operation].regions) {
            for (const OperationId inner : m_module.functions[region].operations) {
                if (m_cell[inner] && !m_module.meaning(inner).isTerminator()) {
                    addFrom(m_cell[inner]);
                }
            }
        }
        return m_effects.empty() ? effectless : fromInside;
    }

    const bool isDeclared = meaning.effects == mlir::Meaning::Effects::Declared;
    const bool isUndeclared = meaning.effects == mlir::Meaning::Effects::Undeclared;
    if (OwnEffects& own = m_summaries.own(); !own.isOverlooked(operation)) {
        own.addOperationBased(operation, m_effects);
        const bool isOpaque = isUndeclared && !m_effects.empty();
        for (const FunctionId source : own.risesFrom(operation)) {
            addFrom(m_summaries.effectsOf(source));
        }
        if (isOpaque) {
            // Its resource operands are listed too, but they are not why it is a barrier.
            addValueBased(operation);
            m_causes.clear();
            return undeclared;
        }
    }
    // That a callee has a handle of its own says nothing of what else it may do.
    const bool nothingRose = std::ranges::all_of(m_effects, [&](std::uint32_t effect) {
        return m_flow.domain().identities[Identity(effect / actionCount)].isShared;
    });
    const std::size_t risenCount = m_effects.size();
    const bool hasUnknownResource = addValueBased(operation);
    if (isUndeclared && nothingRose && m_effects.size() == risenCount) {
        addEveryAction(m_effects, unknown);
        return undeclared;
    }
    if (m_effects.empty()) {
        return effectless;
    }
    return hasUnknownResource ? unknownResource : (isDeclared ? declared : inherited);
}

void OperationEffects::addFrom(EffectCell source) {
    const auto effects = m_domain.lattice.items(m_solver.consult(source));
    if (!effects.empty()) {
        m_effects.insert(m_effects.end(), effects.begin(), effects.end());
        m_causes.push_back(source);
    }
}

/// Tells whether one of the values is an unknown resource, which is then the first cause.
bool OperationEffects::addValueBased(OperationId operation) {
    const IdentitySets& sets = m_flow.domain().lattice;
    bool hasUnknown = false;
    mlir::ValueId previous;
    for (const auto& [value, action] : m_summaries.own().valueBased(operation)) {
        const IdentityCell handle = m_flow.cell(value);
        const auto identities = handle ? sets.orUnknown(m_solver.peek(handle)) : sets.top;
        if (handle && std::exchange(previous, value) != value) {
            m_solver.consult(handle);
            m_causes.push_back(handle);
            if (identities == sets.top && !std::exchange(hasUnknown, true)) {
                std::swap(m_causes.front(), m_causes.back());
            }
        }
        for (const std::uint32_t identity : sets.items(identities)) {
            m_effects.push_back(effectOf(Identity(identity), action));
        }
    }
    return hasUnknown;
}

} // namespace fixscope::resources

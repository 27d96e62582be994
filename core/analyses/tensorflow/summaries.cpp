#include "core/analyses/tensorflow/summaries.h"

#include "core/analyses/tensorflow/effect_rules.h"
#include "core/analyses/tensorflow/side_effects.h"

#include <ranges>

namespace fixscope::resources {
namespace {

constexpr std::array<State, 2> cleanStates{{{"clean", Tone::Precise}, {"unclean", Tone::Coarse}}};

} // namespace

Summaries::Summaries(Solver& solver, const Request& request, Identities& identities)
    : m_solver(solver), m_module(request.program.require<mlir::Module>()), m_identities(identities),
      m_followsUpstream(request.followsUpstream()), m_own(m_module, identities, m_followsUpstream),
      m_effects(solver.addDomain<EffectDomain>(identities)),
      m_cleanness(solver.addDomain<ChainDomain<Cleanness>>(cleanStates, Domain::Report::Nothing)),
      m_worklist(solver.addWorklist("function")),
      m_effectsPart(solver.addPart(std::string(side_effects::effectsPart))),
      m_cleanPart(solver.addPart(" as a callee")), m_effectCell(m_module.functions.size()),
      m_cleanCell(m_module.functions.size()) {}

void Summaries::require(OperationId operation) {
    if (m_module.meaning(operation).isTransparent()) {
        return;
    }
    const std::size_t first = m_required.size();
    for (const FunctionId source : m_own.risesFrom(operation)) {
        requireEffects(source);
    }
    if (m_module.meaning(operation).role == mlir::Role::Call) {
        requireCleanness(m_module.called(operation).front());
    }
    // Each summary may require further ones.
    for (std::size_t next = first; next < m_required.size(); ++next) {
        const FunctionId function = m_module.functionOf(m_required[next].operation);
        if (m_required[next].part == m_cleanPart) {
            for (const OperationId inner : m_module.postOrder(function)) {
                for (const FunctionId callee : cleanIf(inner).value_or(std::vector<FunctionId>())) {
                    requireCleanness(callee);
                }
            }
            continue;
        }
        for (const OperationId inner : m_module.functions[function].operations) {
            if (!m_module.isQuiet(inner, m_followsUpstream)) {
                for (const FunctionId source : m_own.risesFrom(inner)) {
                    requireEffects(source);
                }
            }
        }
    }
}

void Summaries::requireEffects(FunctionId function) {
    if (!m_effectCell[function]) {
        m_required.push_back({m_module.functions[function].header, m_effectsPart});
        m_effectCell[function] =
            m_solver.addCell(m_effects, m_required.back(), Powerset::bottom(), noneFound);
    }
}

void Summaries::requireCleanness(FunctionId function) {
    if (m_own.isVisible(function) && !m_cleanCell[function]) {
        m_required.push_back({m_module.functions[function].header, m_cleanPart});
        m_cleanCell[function] =
            m_solver.addCell(m_cleanness, m_required.back(), Cleanness::Clean, assumedClean);
    }
}

CleanCell Summaries::cleannessOfCallee(OperationId operation) const {
    const bool isCall = m_module.meaning(operation).role == mlir::Role::Call;
    const FunctionId callee = isCall ? m_module.called(operation).front() : FunctionId();
    return callee ? m_cleanCell[callee] : CleanCell();
}

void Summaries::begin() {
    m_solver.beginPhase("Effects of callees", Phase::Kind::Ascending);
    for (std::uint32_t rank = 0; const Anchor& anchor : std::views::reverse(m_required)) {
        m_solver.queue(m_solver.addTask(anchor, m_worklist, rank++));
    }
}

void Summaries::visit(TaskId task, const Anchor& anchor) {
    const FunctionId function = m_module.functionOf(anchor.operation);
    if (anchor.part == m_effectsPart) {
        gatherEffects(function);
        return;
    }
    judgeCleanness(function);
    if (m_solver.peek(m_cleanCell[function]) == Cleanness::Unclean) {
        m_solver.retire(task);
    }
}

void Summaries::gatherEffects(FunctionId function) {
    const auto operations = m_module.functions[function].operations;
    EffectList effects;
    auto found = Powerset::bottom();
    std::vector<CellId> causes;
    OperationId firstSource;
    const auto gather = [&](std::uint32_t offset) {
        const OperationId operation = operations[offset];
        addOwnHandles(operation, effects);
        const bool acts =
            !m_module.isQuiet(operation, m_followsUpstream) && operation != operations.front();
        if (acts) {
            m_own.addOperationBased(operation, effects);
        }
        for (const FunctionId source :
             acts ? m_own.risesFrom(operation) : std::vector<FunctionId>()) {
            const auto rising = m_solver.read(m_effectCell[source], offset);
            if (rising != Powerset::bottom()) {
                found = m_effects.lattice.join(found, rising);
                causes.push_back(m_effectCell[source]);
            }
        }
        firstSource = firstSource || (effects.empty() && causes.empty()) ? firstSource : operation;
    };
    // After the first visit, only the operations whose callees have changed can add anything.
    if (m_solver.changedSlots().empty()) {
        std::ranges::for_each(std::views::iota(0U, operations.size()), gather);
    } else {
        std::vector changed(m_solver.changedSlots().begin(), m_solver.changedSlots().end());
        std::ranges::sort(changed);
        std::for_each(changed.begin(), std::unique(changed.begin(), changed.end()), gather);
    }
    found = m_effects.lattice.join(found, m_effects.lattice.of(effects));
    const bool isNew = !m_effects.lattice.lessOrEqual(found, m_solver.peek(m_effectCell[function]));
    m_solver.raise(m_effects, m_effectCell[function], found,
                   {isNew ? risen : noneRisen, causes, firstSource});
}

/// A callee that looks a resource up by name, or takes a handle out of other data, can touch it
/// without being passed it. TensorFlow does not let that rise.
void Summaries::addOwnHandles(OperationId operation, EffectList& effects) {
    if (m_followsUpstream || m_module.operations[operation].kind == OperationKind::Parameter) {
        return;
    }
    const mlir::Role role = m_module.meaning(operation).role;
    for (const mlir::ValueId result : m_module.details[operation].results) {
        if (!m_module.isResource(result)) {
            continue;
        }
        const mlir::ValueId source = m_module.input(operation, m_module.position(result));
        if (const Identity shared = m_identities.shared(result)) {
            addEveryAction(effects, shared);
        } else if (role == mlir::Role::Plain ||
                   (role == mlir::Role::Cast && !(source && m_module.isResource(source)))) {
            addEveryAction(effects, unknown);
        }
    }
}

std::optional<std::vector<FunctionId>> Summaries::cleanIf(OperationId operation) const {
    const mlir::Meaning& meaning = m_module.meaning(operation);
    if (m_module.isQuiet(operation, m_followsUpstream) || meaning.isTerminator() ||
        meaning.role == mlir::Role::Assert) {
        return std::vector<FunctionId>();
    }
    if (meaning.role != mlir::Role::Call && m_module.mnemonic(operation) != "tf.If") {
        return std::nullopt;
    }
    std::vector<FunctionId> callees = m_module.called(operation);
    if (!std::ranges::all_of(callees, [&](FunctionId callee) { return m_own.isVisible(callee); })) {
        return std::nullopt;
    }
    return callees;
}

void Summaries::judgeCleanness(FunctionId function) {
    const CleanCell self = m_cleanCell[function];
    std::vector<CellId> causes;
    for (const OperationId operation : m_module.postOrder(function)) {
        const auto callees = cleanIf(operation);
        if (!callees) {
            m_solver.replace(self, Cleanness::Unclean, {soiled, {}, operation});
            return;
        }
        for (const FunctionId callee : *callees) {
            if (m_solver.read(m_cleanCell[callee]) == Cleanness::Unclean) {
                m_solver.replace(self, Cleanness::Unclean, {callsUnclean, {m_cleanCell[callee]}});
                return;
            }
            causes.push_back(m_cleanCell[callee]);
        }
    }
    m_solver.keep(self, {staysClean, causes});
}

} // namespace fixscope::resources

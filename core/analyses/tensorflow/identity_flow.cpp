#include "core/analyses/tensorflow/identity_flow.h"

#include "core/analyses/tensorflow/identity_rules.h"

#include <charconv>

#include <fmt/format.h>

namespace fixscope::resources {
namespace {

using mlir::Role;
using mlir::ValueId;

/// A loop that rotates n resources would take n * n steps.
constexpr std::size_t maxCarriedIdentities = 64;

} // namespace

std::vector<FunctionId> namedFunctions(const Request& request) {
    std::vector<FunctionId> named;
    std::vector<bool> isListed(request.program.functions.size());
    for (const FunctionId function : request.functions) {
        const FunctionId outermost = request.program.outermost(function);
        if (!isListed[outermost.value]) {
            isListed[outermost.value] = true;
            named.push_back(outermost);
        }
    }
    return named;
}

IdentityFlow::IdentityFlow(Solver& solver, const Request& request,
                           std::span<const FunctionId> functions)
    : m_solver(solver), m_module(request.program.require<mlir::Module>()),
      m_followsUpstream(request.followsUpstream()),
      m_domain(solver.addDomain<IdentityDomain>(m_module)),
      m_worklist(solver.addWorklist("handle")), m_origins(m_module), m_parts(solver),
      m_cell(m_module.values.size()) {
    for (const FunctionId function : functions) {
        const auto declareResults = [&](OperationId operation) {
            for (const ValueId value : m_module.details[operation].results) {
                if (m_module.isResource(value)) {
                    declare(value, function);
                }
            }
        };
        for (const FunctionId region : m_module.family(function)) {
            for (const OperationId operation : m_module.functions[region].operations) {
                if (m_module.operations[operation].kind == OperationKind::Parameter) {
                    declareResults(operation);
                }
            }
        }
        std::ranges::for_each(m_module.postOrder(function), declareResults);
    }
}

void IdentityFlow::begin() {
    m_solver.beginPhase("Identities of resources", Phase::Kind::Ascending);
    for (const TaskId task : m_tasks.ids()) {
        m_solver.queue(task);
    }
}

void IdentityFlow::visit(TaskId task) {
    const auto& [self, equation] = m_tasks[task];
    IdentitySets& sets = m_domain.lattice;
    if (equation.identity) {
        m_solver.raise(m_domain, self, sets.only(equation.identity), Because(*equation.rule));
        return;
    }
    std::vector<CellId> causes;
    auto joined = IdentitySets::bottom();
    for (const ValueId source : equation.sources) {
        if (!cell(source)) {
            m_solver.raise(m_domain, self, sets.top, Because(opaqueHandle));
            return;
        }
        joined = sets.join(joined, m_solver.read(cell(source)));
        if (cell(source) != self) {
            causes.push_back(cell(source));
        }
    }
    if (joined == IdentitySets::bottom()) {
        m_solver.keep(self, {causes.empty() ? nothingNew : awaited, causes});
    } else if (sets.lessOrEqual(joined, m_solver.peek(self))) {
        m_solver.keep(self, {nothingNew, causes});
    } else if (equation.rule == &carried && sets.items(joined).size() > maxCarriedIdentities) {
        m_solver.raise(m_domain, self, sets.top, {tooMany, causes});
    } else {
        m_solver.raise(m_domain, self, joined, {*equation.rule, causes});
    }
}

void IdentityFlow::declare(ValueId value, FunctionId function) {
    const OperationId operation = m_module.values[value].definition;
    const bool isAlone = m_module.details[operation].results.size() == 1;
    const Anchor anchor{
        operation,
        m_parts(isAlone ? " resource" : fmt::format("#{} resource", m_module.position(value)))};
    if (m_module.operations[operation].kind != OperationKind::Parameter || isPassedIn(value)) {
        m_cell[value] = m_solver.addCell(m_domain, anchor, IdentitySets::bottom(), notFollowed);
        m_solver.addTask(anchor, m_worklist, m_tasks.size());
        m_tasks.add({m_cell[value], equationOf(value, function)});
        return;
    }
    if (!m_module.bodies[m_module.functionOf(operation)].arguments.contains(value)) {
        m_cell[value] = m_solver.addCell(m_domain, anchor, m_domain.lattice.top, blockArgument);
        return;
    }
    // TensorFlow takes a region's argument for a resource of its own, as if it were a function's.
    if (!m_followsUpstream && m_module.functions[m_module.functionOf(operation)].owner) {
        m_cell[value] = m_solver.addCell(m_domain, anchor, m_domain.lattice.top, regionArgument);
        return;
    }
    const std::string_view mark = m_module.attribute(operation, "tf._resource_arg_unique_id");
    Identity unmarked;
    Identity& identity = mark.empty() ? unmarked : m_marked[{function, mark}];
    identity = identity ? identity : freshIdentity(value, function);
    m_cell[value] = m_solver.addCell(m_domain, anchor, m_domain.lattice.only(identity),
                                     mark.empty() ? argument : markedArgument);
}

/// Whether we know what the owner of an argument's region passes in.
bool IdentityFlow::isPassedIn(ValueId argument) const {
    const FunctionId region = m_module.functionOf(m_module.values[argument].definition);
    const OperationId owner = m_module.functions[region].owner;
    const Role role = owner ? m_module.meaning(owner).role : Role::Plain;
    return !m_followsUpstream && (role == Role::WhileRegion || role == Role::Replicate) &&
           m_module.bodies[region].arguments.contains(argument);
}

Identity IdentityFlow::freshIdentity(ValueId value, FunctionId function) {
    return m_domain.identities.fresh({.name = m_module.valueName(value), .function = function});
}

IdentityFlow::Equation IdentityFlow::equationOf(ValueId value, FunctionId function) {
    const OperationId operation = m_module.values[value].definition;
    const mlir::Details& details = m_module.details[operation];
    const std::uint32_t position = m_module.position(value);
    if (m_module.operations[operation].kind == OperationKind::Parameter) {
        const OperationId owner = m_module.functions[m_module.functionOf(operation)].owner;
        return m_module.meaning(owner).role == Role::Replicate
                   ? ofReplicas(owner, details.number)
                   : roundRegions(owner, details.number);
    }
    const Role role = m_module.meaning(operation).role;
    if (const Identity shared = m_domain.identities.shared(value)) {
        return {role == Role::NamedHandle ? &namedHandle : &allocated, shared};
    }
    const auto inputs = m_module.inputs(operation);
    Equation equation{&yielded};
    switch (role) {
    case Role::FreshHandle:
    case Role::NamedHandle:
        return {&freshHandle, freshIdentity(value, function)};
    case Role::Identity:
    case Role::Cast:
        return {&forwarded, {}, {m_module.input(operation, position)}};
    case Role::ReplicatedInput:
        equation = {&replicated, {}, {inputs.begin(), inputs.end()}};
        break;
    case Role::Graph:
    case Role::Wrapper:
    case Role::BranchRegion:
        for (const FunctionId region : details.regions) {
            equation.sources.push_back(m_module.returned(region, position));
        }
        break;
    case Role::Call:
    case Role::Branch:
        return throughCallees(operation, position);
    case Role::While:
        return roundLoop(operation, position);
    case Role::WhileRegion:
        return m_followsUpstream ? roundLoop(operation, position)
                                 : roundRegions(operation, position);
    default:
        break;
    }
    return equation.sources.empty() ? Equation{&opaqueHandle, unknown} : equation;
}

IdentityFlow::Equation IdentityFlow::throughCallees(OperationId operation, std::uint32_t position) {
    Equation equation{&passedThrough};
    for (const FunctionId callee : m_module.called(operation)) {
        const auto passed = m_origins.argumentReturned(callee, position);
        if (!passed) {
            return {&untraced, unknown};
        }
        equation.sources.push_back(
            m_module.input(operation, m_module.meaning(operation).firstArgument + *passed));
    }
    return equation;
}

/// If the body returns its argument a as result r, then r is what a starts as or becomes.
IdentityFlow::Equation IdentityFlow::roundLoop(OperationId loop, std::uint32_t position) {
    const mlir::Details& details = m_module.details[loop];
    const FunctionId body = m_module.meaning(loop).role == Role::While
                                ? m_module.called(loop).back()
                                : (details.regions.size() == 2 ? details.regions[1] : FunctionId());
    const auto passed = m_origins.argumentReturned(body, position);
    if (!passed || *passed >= details.results.size()) {
        return {&untraced, unknown};
    }
    Equation equation{&carried, {}, {m_module.input(loop, *passed), details.results[*passed]}};
    // TensorFlow forgets that the body may not run at all.
    if (!m_followsUpstream && *passed != position) {
        equation.sources.push_back(m_module.input(loop, position));
    }
    return equation;
}

/// The operands of a tf_device.replicate are `n` for each replicated argument, and then one for
/// each packed argument.
IdentityFlow::Equation IdentityFlow::ofReplicas(OperationId replicate,
                                                std::uint32_t position) const {
    const std::string_view text = m_module.attribute(replicate, "n");
    std::size_t replicas = 0;
    std::from_chars(text.begin(), text.end(), replicas);
    const auto inputs = m_module.inputs(replicate);
    const std::size_t arguments =
        m_module.bodies[m_module.details[replicate].regions.front()].arguments.size();
    if (replicas == 0 || inputs.size() < arguments || position >= arguments) {
        return {&opaqueHandle, unknown};
    }
    const std::size_t replicatedCount =
        replicas == 1 ? 0 : (inputs.size() - arguments) / (replicas - 1);
    const auto sources = position < replicatedCount && replicatedCount <= arguments
                             ? inputs.subspan(position * replicas, replicas)
                             : inputs.last(arguments - position).first(1);
    return {&replicated, {}, {sources.begin(), sources.end()}};
}

/// What a tf.WhileRegion carries in a position: its operand, and what its regions yield there.
IdentityFlow::Equation IdentityFlow::roundRegions(OperationId loop, std::uint32_t position) const {
    const auto regions = m_module.details[loop].regions;
    if (regions.size() != 2) {
        return {&untraced, unknown};
    }
    Equation equation{
        &carried, {}, {m_module.input(loop, position), m_module.returned(regions[1], position)}};
    // After its truth value, the condition may yield the arguments for the body.
    if (const ValueId handedOn = m_module.returned(regions[0], position + 1)) {
        equation.sources.push_back(handedOn);
    }
    return equation;
}

} // namespace fixscope::resources

#include "core/analyses/divergence/cells.h"

#include "core/analyses/divergence/rules.h"

#include <algorithm>

namespace fixscope::divergence {

Cells::Cells(Solver& solver, const Request& request, Constants solved)
    : Driver(solver, solved.flow), constants(std::move(solved)),
      model(program.require<Parallel>().makeExecutionModel(request.followsUpstream())),
      isUpstream(model->followsLinter), control(request, flow, *model, constants.takenEdges()),
      repacking(flow, *model),
      levels(solver.addDomain<LevelDomain>(Domain::Report::WithCause, !isUpstream)),
      m_unprinted(isUpstream ? levels
                             : solver.addDomain<LevelDomain>(Domain::Report::Nothing, true)),
      m_worklist(solver.addWorklist("task")), m_hasOperandCell(program.operations.size()),
      m_isEntered(flow.contexts.size()) {
    if (!isUpstream) {
        for (const char* part : {" paths", afterCallPart, " returns", " kills", operandsPart}) {
            addAspect(part);
        }
        for (const OperationId operation : program.operations.ids()) {
            if (program.operations[operation].kind == OperationKind::Call) {
                m_calls.push_back(operation);
            }
            const BlockId block = program.operations[operation].block;
            for (const OperationId operand : block ? model->operandRequirement(operation).operands
                                                   : std::vector<OperationId>()) {
                const BlockId maker = program.operations[operand].block;
                if (maker && (maker != block || repacking.liesBetween(operand, operation))) {
                    m_hasOperandCell[operation.value] = true;
                }
            }
        }
    }

    for (const ContextId context : flow.contexts.ids()) {
        declareCells(context);
    }
}

LevelCell Cells::controlAt(ContextId context, OperationId operation) {
    const OperationId label = program.label(program.operations[operation].block);
    const auto next = std::ranges::lower_bound(m_calls, operation);
    if (next != m_calls.begin() && *std::prev(next) > label) {
        return cell({context, *std::prev(next), {}, aspect::afterCall});
    }
    return cell({context, label});
}

/// Visits all that has a task, in the order in which facts flow.
void Cells::forEachComputed(ContextId context, auto visit) {
    const auto visitAspects = [&](const Site& site) {
        const auto [firstOperand, block, opcode, kind, hasResult] =
            program.operations[site.operation];
        if (site.version || kind == OperationKind::Parameter) {
            if (flow.isComputed(site)) {
                visit(site);
            }
            return;
        }
        if (hasResult && !isMarker(site.operation)) {
            visit(site);
        }
        if (m_hasOperandCell[site.operation.value]) {
            visit(Site{context, site.operation, {}, aspect::operands});
        }
        if (kind == OperationKind::Label && !control.blocks[block].paths.empty()) {
            visit(Site{context, site.operation, {}, aspect::paths});
        } else if (kind == OperationKind::Call && !isUpstream) {
            visit(Site{context, site.operation, {}, aspect::afterCall});
        }
    };
    const FunctionId id = flow.contexts[context].function;
    const OperationId header = program.functions[id].header;
    for (const BlockId block : control.functions[id].order) {
        forEachSite(context, block, visitAspects);
    }
    if (!flow.contexts[context].isRoot() && !control.functions[id].returnPaths.empty()) {
        visit(Site{context, header, {}, aspect::returnPaths});
    }
    if (!flow.contexts[context].isRoot() && !control.functions[id].kills.empty()) {
        visit(Site{context, header, {}, aspect::kills});
    }
    forEachVersion(context, header, visitAspects);
}

void Cells::enter(ContextId context) {
    if (!m_isEntered[context.value]) {
        m_isEntered[context.value] = true;
        forEachComputed(context, [&](const Site& site) {
            const BlockId block = program.operations[site.operation].block;
            if (!block || constants.isReached(context, block)) {
                solver.queue(addTask(site, anchorOf(site), m_worklist, solver.taskCount() + 1));
            }
        });
    }
}

LevelCell Cells::addArgument(const Site& site, OperationId parameter) {
    const bool isSame = program.operations[parameter].kind == OperationKind::Parameter &&
                        model->isUniformArgument(parameter);
    return isSame ? add(site, Level::Uniform, sameArgument)
                  : add(site, Level::Divergent, fromOutside);
}

/// For a global, or a version that no task computes.
LevelCell Cells::addGiven(const Site& site) {
    if (site.version) {
        const bool isForeign = !flow.isAsDeclared(site) && flow.contexts[site.context].isRoot() &&
                               flow.versions[site.version].kind == sparse::Version::Kind::Entry;
        return isForeign ? addArgument(site, flow.variableOf(site.version))
                         : add(site, Level::Uniform, asDeclared);
    }
    const OperationKind kind = program.operations[site.operation].kind;
    const bool isUnknown = kind == OperationKind::Opaque;
    const Rule& rule = isUnknown ? opaque : kind == OperationKind::Constant ? literal : global;
    return add(site, isUnknown ? Level::Divergent : Level::Uniform, rule);
}

void Cells::declareCells(ContextId context) {
    const Function& function = program.functions[flow.contexts[context].function];
    const bool isRoot = flow.contexts[context].isRoot();
    const Rule& waiting = isRoot ? notVisited : notCalled;
    for (const OperationId operation : function.operations) {
        const auto [firstOperand, block, opcode, kind, hasResult] = program.operations[operation];
        const Site site{context, operation};
        if (!hasResult || operation == function.header) {
            continue;
        }
        if (kind == OperationKind::Parameter && isUpstream) {
            add(site, Level::Uniform, parameter);
        } else if (kind == OperationKind::Parameter) {
            isRoot ? addArgument(site, operation) : add(site, Level::Uniform, waiting);
        } else if (!block && kind == OperationKind::Opaque) {
            add(site, Level::Divergent, opaque);
        } else if (!block || isMarker(operation)) {
            add(site, Level::Uniform, marker);
        } else if (runs(context, block)) {
            add(site, Level::Uniform, waiting);
        } else {
            add(site, Level::Uniform,
                isUpstream || program.predecessors[block].empty() ? neverRuns : switchedOff);
        }
    }
    if (!isUpstream) {
        forEachComputed(context, [&](const Site& site) {
            if (site.version || site.aspect != 0) {
                add(site, Level::Uniform, waiting);
            }
        });
    }
}

} // namespace fixscope::divergence

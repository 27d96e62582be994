#include "core/analyses/divergence/board.h"

#include "core/analyses/divergence/rules.h"

#include <algorithm>

namespace fixscope::divergence {

Board::Board(Solver& solver, const Request& request)
    : solver(solver), module(request.program.require<spirv::Module>()),
      isUpstream(request.followsUpstream()), flow(solver, request), control(request, flow),
      m_summaries(solver, flow),
      m_levels(solver.addDomain<LevelDomain>(Domain::Report::WithCause, !isUpstream)),
      m_workings(isUpstream ? m_levels
                            : solver.addDomain<LevelDomain>(Domain::Report::Nothing, true)),
      m_worklist(solver.addWorklist("task")), m_cells(flow.siteCount()),
      m_otherCells(isUpstream ? 0 : flow.siteCount()), m_isStarted(flow.contexts.size()) {
    if (!isUpstream) {
        m_parts = {0, solver.addPart(" paths"), solver.addPart(std::string(afterCallPart)),
                   solver.addPart(" returns"), solver.addPart(" kills")};
        for (const OperationId operation : module.operations.ids()) {
            if (module.operations[operation].kind == OperationKind::Call) {
                m_calls.push_back(operation);
            }
        }
    }
    solver.reserve(flow.siteCount());
    m_work.reserve(flow.siteCount());
    for (const ContextId context : flow.contexts.ids()) {
        declareCells(context);
    }
}

CellId& Board::slot(const Subject& subject) {
    if (subject.aspect == Aspect::Own) {
        return m_cells[flow.id(subject.site)];
    }
    // A header has two other aspects, so one borrows the place of the function's last operation.
    const auto& operations =
        module.functions[flow.contexts[subject.site.context].function].operations;
    return m_otherCells[flow.id(subject.aspect == Aspect::Kills
                                    ? Site{subject.site.context, operations.back()}
                                    : subject.site)];
}

LevelCell Board::controlAt(ContextId context, OperationId operation) {
    const OperationId label = module.label(module.operations[operation].block);
    const auto next = std::ranges::lower_bound(m_calls, operation);
    if (next != m_calls.begin() && *std::prev(next) > label) {
        return cell({{context, *std::prev(next)}, Aspect::AfterCall});
    }
    return cell({{context, label}});
}

/// Visits all that has a task, in the order in which facts flow.
template <typename Visit>
void Board::forEachSubject(ContextId context, Visit visit) {
    const FunctionId id = flow.contexts[context].function;
    const auto visitVersions = [&](OperationId maker) {
        for (const flow::VersionId version : flow.versions.madeBy(maker)) {
            const Site site{context, maker, version};
            if (flow.versions[version].kind == flow::Version::Kind::Store || flow.passesOn(site)) {
                visit(Subject{site});
            }
        }
    };
    for (const OperationId parameter : flow.calls.parameters(id)) {
        if (flow.passesOn({context, parameter})) {
            visit(Subject{{context, parameter}});
        }
    }
    for (const BlockId block : control.functions[id].order) {
        for (const OperationId operation : module.blocks[block].operations) {
            const OperationKind kind = module.operations[operation].kind;
            if (module.operations[operation].hasResult && !isMarker(operation)) {
                visit(Subject{{context, operation}});
            }
            if (kind == OperationKind::Label && !control.blocks[block].paths.empty()) {
                visit(Subject{{context, operation}, Aspect::Paths});
            } else if (kind == OperationKind::Call && !isUpstream) {
                visit(Subject{{context, operation}, Aspect::AfterCall});
            }
            visitVersions(operation);
        }
    }
    const Site header{context, module.functions[id].header};
    if (!flow.contexts[context].isRoot() && !control.functions[id].returnPaths.empty()) {
        visit(Subject{header, Aspect::ReturnPaths});
    }
    if (!flow.contexts[context].isRoot() && !control.functions[id].kills.empty()) {
        visit(Subject{header, Aspect::Kills});
    }
    visitVersions(header.operation);
}

void Board::start(ContextId context) {
    if (m_isStarted[context.value]) {
        return;
    }
    m_isStarted[context.value] = true;
    forEachSubject(context, [&](const Subject& subject) {
        m_work.add({context, subject.site.version, subject.aspect});
        solver.queue(solver.addTask(anchorOf(subject), m_worklist, m_work.size()));
    });
}

Anchor Board::anchorOf(const Subject& subject) {
    Anchor anchor = flow.anchor(subject.site);
    if (subject.aspect != Aspect::Own) {
        anchor.kind = Anchor::Kind::Operation;
        anchor.part = m_parts[static_cast<std::size_t>(subject.aspect)];
    }
    return anchor;
}

bool Board::isMarker(OperationId operation) const {
    if (module.operations[operation].kind != OperationKind::Annotation) {
        return false;
    }
    const spirv::Extended extended = module.extended(operation);
    return !isUpstream || extended.is("DebugLine") || extended.is("DebugNoLine") ||
           extended.is("DebugScope") || extended.is("DebugNoScope");
}

LevelCell Board::add(const Subject& subject, Level level, const Rule& rule) {
    const Anchor anchor = anchorOf(subject);
    const LevelCell cell = m_summaries.addCell(anchor.part == 0 ? m_levels : m_workings,
                                               subject.site.context, anchor, level, rule);
    slot(subject) = cell;
    return cell;
}

/// For a global, or a version that no task computes.
LevelCell Board::addGiven(const Site& site) {
    if (site.version) {
        const bool isForeign = !flow.isAsDeclared(site) && flow.contexts[site.context].isRoot() &&
                               flow.versions[site.version].kind == flow::Version::Kind::Entry;
        return isForeign ? add({site}, Level::Divergent, fromOutside)
                         : add({site}, Level::Uniform, asDeclared);
    }
    const OperationKind kind = module.operations[site.operation].kind;
    const bool isUnknown = kind == OperationKind::Opaque;
    const Rule& rule = isUnknown ? opaque : kind == OperationKind::Constant ? literal : global;
    const LevelCell cell = solver.addCell(m_levels, {site.operation},
                                          isUnknown ? Level::Divergent : Level::Uniform, rule);
    slot({site}) = cell;
    return cell;
}

void Board::declareCells(ContextId context) {
    const Function& function = module.functions[flow.contexts[context].function];
    const bool isRoot = flow.contexts[context].isRoot();
    const Rule& waiting = isRoot ? notVisited : notCalled;
    for (const OperationId operation : function.operations) {
        const auto [firstOperand, block, opcode, kind, hasResult] = module.operations[operation];
        const Subject subject{{context, operation}};
        if (!hasResult || operation == function.header) {
            continue;
        }
        if (kind == OperationKind::Parameter && isUpstream) {
            add(subject, Level::Uniform, parameter);
        } else if (kind == OperationKind::Parameter) {
            add(subject, isRoot ? Level::Divergent : Level::Uniform,
                isRoot ? fromOutside : waiting);
        } else if (!block && kind == OperationKind::Opaque) {
            add(subject, Level::Divergent, opaque);
        } else if (!block || isMarker(operation)) {
            add(subject, Level::Uniform, marker);
        } else if (control.blocks[block].runs) {
            add(subject, Level::Uniform, waiting);
        } else {
            add(subject, Level::Uniform, control.switchedOff.has(block) ? switchedOff : neverRuns);
        }
    }
    if (!isUpstream) {
        forEachSubject(context, [&](const Subject& subject) {
            if (subject.site.version || subject.aspect != Aspect::Own) {
                add(subject, Level::Uniform, waiting);
            }
        });
    }
}

} // namespace fixscope::divergence

#include "core/analyses/divergence/constants.h"

namespace fixscope::divergence {
namespace {

/// People step through a run of up to about this many sites from its start.
constexpr std::uint32_t smallRun = 2000;

} // namespace

Constants::Constants(Solver& solver, const Request& request)
    : flow(std::make_shared<sparse::Flow>(solver, request)) {
    if (request.followsUpstream() || !implements<Foldable>(request.program)) {
        return;
    }

    // Steps that have no bearing on divergence would only be in the way of someone who watches it.
    if (flow->siteCount() <= smallRun) {
        m_aside = std::make_unique<Solver>(SolverSettings());
        m_cells = ccp::make(*m_aside, request, flow);
        if (m_aside->runPhases(*m_cells) && !m_cells->provesMoreThanFolding()) {
            return;
        }
        m_cells.reset();
        m_aside.reset();
    }
    solver.reserve(std::size_t{2} * flow->siteCount());
    m_cells = ccp::make(solver, request, flow);
    if (!solver.solveFoundation(*m_cells, "as a constant")) {
        m_cells.reset();
    }
}

std::vector<bool> Constants::takenEdges() const {
    const Program& program = flow->program;
    std::vector<bool> isTakenAnywhere(program.edges.size(), !m_cells);
    for (const sparse::ContextId context :
         m_cells ? flow->contexts.ids() : IndexRange<sparse::ContextId>()) {
        for (const BlockId block : program.functions[flow->contexts[context].function].blocks) {
            for (const EdgeId edge : program.blocks[block].successors) {
                isTakenAnywhere[edge.value] = isTakenAnywhere[edge.value] || isTaken(context, edge);
            }
        }
    }
    return isTakenAnywhere;
}

} // namespace fixscope::divergence

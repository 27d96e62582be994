#include "core/analyses/framework/sparse/driver.h"

namespace fixscope::sparse {

Driver::Driver(Solver& solver, std::shared_ptr<Flow> flow)
    : solver(solver), program(flow->program), flow(*flow), m_flow(std::move(flow)),
      m_cells(m_flow->siteCount()), m_firstTask(solver.taskCount()) {
    solver.reserve(m_firstTask + m_flow->siteCount());
    m_taskSites.reserve(m_flow->siteCount());
}

bool Driver::beginNextPhase() {
    if (m_rootsEntered == flow.roots.size()) {
        return false;
    }
    const ContextId root = flow.roots[m_rootsEntered++];
    solver.beginPhase(program.functionName(flow.contexts[root].function), Phase::Kind::Ascending);
    enter(root);
    return true;
}

void Driver::visit(TaskId task, const Anchor& anchor) {
    // A copy, because the visit may add tasks.
    evaluate(task, Site(m_taskSites[task.value - m_firstTask]), anchor);
}

CellId Driver::cellOf(const Site& site) const {
    if (site.aspect == 0) {
        return m_cells[flow.id(site)];
    }
    const auto found = m_aspectCells.find(aspectKey(site));
    return found == m_aspectCells.end() ? CellId() : found->second;
}

std::uint32_t Driver::addAspect(std::string part) {
    m_aspectParts.push_back(solver.addPart(std::move(part)));
    return static_cast<std::uint32_t>(m_aspectParts.size());
}

Anchor Driver::anchorOf(const Site& site) {
    Anchor anchor = flow.anchor(site);
    if (site.aspect != 0) {
        anchor.kind = Anchor::Kind::Operation;
        anchor.part = m_aspectParts[site.aspect - 1];
    }
    return anchor;
}

TaskId Driver::addTask(const Site& site, const Anchor& anchor, std::uint32_t worklist,
                       std::uint32_t rank) {
    m_taskSites.push_back(site);
    return solver.addTask(anchor, worklist, rank);
}

} // namespace fixscope::sparse

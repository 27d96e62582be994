// A composite has one cell, which is as divergent as its worst member. So that a struct of inputs
// does not taint them all, a use of one member looks past the copies of the whole, back to where
// that member came from.

#include "core/analyses/divergence/equations.h"

#include <algorithm>

namespace fixscope::divergence {
namespace {

/// After looking at this many values for one member, the search takes the rest as wholes.
constexpr std::size_t longestTrace = 64;
/// Arithmetic on vectors is everywhere, so it is looked through only this far back.
constexpr std::size_t longestThroughArithmetic = 10;

} // namespace

void Equations::addMember(Use use, const Rule& rule, OperationId about) {
    if (use.path.empty()) {
        return addUse(use, rule, about);
    }
    std::vector<std::pair<sparse::SiteId, MemberPath>> traced;
    m_pending.clear();
    for (m_pending.push_back(std::move(use)); !m_pending.empty();) {
        Use next = std::move(m_pending.back());
        m_pending.pop_back();
        next.isRepacked |= next.user.operation &&
                           m_cells.repacking.liesBetween(next.value.operation, next.user.operation);
        std::pair key(m_flow.id(next.value), next.path);
        const bool mayTrace = !next.path.empty() && !next.isRepacked &&
                              traced.size() < longestTrace &&
                              !m_cells.constants.isConstant(next.value) &&
                              !m_cells.solver.isPinned(m_cells.cell(next.value));
        if (mayTrace && (std::ranges::count(traced, key) != 0 || traceMember(next) ||
                         (traced.size() < longestThroughArithmetic && traceComponent(next)))) {
            traced.push_back(std::move(key));
            addLoopsLeft(next.value, next.user.block);
        } else {
            addUse(next, rule, about);
        }
    }
}

bool Equations::traceMember(const Use& use) {
    const Site& site = use.value;
    if (m_flow.passesOn(site)) {
        if (m_flow.incomingCount(site) > longestTrace) {
            return false;
        }
        expandPhi(use, m_pending);
        return true;
    }
    MemberPath path = use.path;
    if (site.version) {
        const sparse::Version& version = m_flow.versions[site.version];
        if (version.kind != sparse::Version::Kind::Store || version.inputCount != 0) {
            return false;
        }
        const auto operands = m_program.operands(site.operation);
        const bool isReturn = m_flow.storage->role(site.operation) == Storage::Role::Return;
        const MemberPath slot = m_flow.variables.path(version.slot);
        const auto below = std::span(slot).subspan(
            isReturn ? 0 : m_flow.variables.address(operands[0]).indices.size());
        path.insert(path.begin(), below.begin(), below.end());
        m_pending.push_back(
            {{site.context, operands[isReturn ? 0 : 1]}, std::move(path), userAt(site)});
        return true;
    }
    if (!m_flow.versions.readBy(site.operation).empty()) {
        return traceLoad(use);
    }
    if (const OperationId source = m_cells.model->memberSource(site.operation, path)) {
        m_pending.push_back({{site.context, source}, std::move(path), userAt(site)});
        return true;
    }
    return m_cells.model->isUniformMember(site.operation, use.path);
}

bool Equations::traceComponent(const Use& use) {
    const Site& site = use.value;
    if (site.version || !m_control.model.isComponentwise(site.operation)) {
        return false;
    }
    for (const OperationId operand : m_program.operands(site.operation)) {
        m_pending.push_back({{site.context, operand},
                             m_control.model.isVector(operand) ? use.path : MemberPath(),
                             userAt(site)});
    }
    return true;
}

/// The member is in the slots whose paths agree with its own, as far as both go.
bool Equations::traceLoad(const Use& load) {
    const Site& site = load.value;
    MemberPath path;
    for (const OperationId index :
         m_flow.variables.address(m_program.operands(site.operation).front()).indices) {
        const auto literal = m_flow.storage->literalIndex(index);
        if (!literal) {
            return false;
        }
        path.push_back(*literal);
    }
    path.insert(path.end(), load.path.begin(), load.path.end());
    for (const sparse::VersionId version : m_flow.versions.readBy(site.operation)) {
        const MemberPath slot = m_flow.variables.path(m_flow.versions[version].slot);
        if (const auto [rest, other] = std::ranges::mismatch(path, slot);
            rest == path.end() || other == slot.end()) {
            m_pending.push_back(
                {m_flow.site(site.context, version), {rest, path.end()}, userAt(site)});
        }
    }
    return true;
}

} // namespace fixscope::divergence

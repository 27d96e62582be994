// Dataflow of HLO: which values each position may hold, in SSA form. It is XLA's
// HloDataflowAnalysis, on which its alias analysis and its buffer assignment rest.
//
// Most instructions define a value. Some, such as tuple, get-tuple-element and call, only pass
// values on. Where paths meet, at a loop or a conditional, a phi is defined. hlo::Flow says which
// position does which, and the run has two phases:
//
//  1. Values flow forward. A meeting point makes its phi when the first value arrives, without
//     asking whether a second will. So a set only ever grows, whatever the order.
//  2. The phis that turn out to be redundant are pruned, and each set that held one is rewritten.
//
// dataflow_2018.cpp shows what goes wrong if the two are done at once.

#include "core/analyses/hlo/dataflow.h"

#include "core/analyses/hlo/dataflow_2018.h"
#include "core/analyses/hlo/dataflow_rules.h"
#include "core/analyses/hlo/pruning.h"
#include "core/analyses/hlo/summaries.h"

#include <algorithm>
#include <numeric>

namespace fixscope::hlo_dataflow {
namespace {

using hlo::PositionId;
using Role = hlo::Flow::Role;

class Dataflow final : public Analysis {
public:
    Dataflow(Solver& solver, const Request& request, std::shared_ptr<const ValueCells> values)
        : m_solver(solver), m_owner(std::move(values)), m_values(*m_owner), m_flow(m_values.flow),
          m_isUpstream(request.followsUpstream()), m_phiWorklist(solver.addWorklist("phi")),
          m_positionWorklist(solver.addWorklist("position")),
          // These wait for everything else, so that a large set is built once and not one by one.
          m_sharedWorklist(solver.addWorklist("union")),
          m_breadth(m_values.module.positions.size()) {}

    bool beginNextPhase() override {
        if (!std::exchange(m_hasBegun, true)) {
            m_solver.beginPhase("Follow the values", Phase::Kind::Ascending);
            for (const PositionId position : m_values.module.positions.ids()) {
                if (!m_flow.sources(position).empty()) {
                    m_taskPositions.add(position);
                    m_solver.queue(m_solver.addTask(m_values.cells.anchor(position),
                                                    m_flow.isShared(position) ? m_sharedWorklist
                                                                              : m_positionWorklist,
                                                    position.value));
                }
            }
            return true;
        }
        if (m_pruning || m_values.store->phiCount() == 0) {
            return false;
        }
        m_solver.beginPhase("Prune the phis", Phase::Kind::Descending);
        m_pruning.emplace(m_solver, m_values, m_phiWorklist, m_isUpstream);
        return true;
    }

    void visit(TaskId task, const Anchor& /*anchor*/) override {
        if (m_pruning && m_pruning->owns(task)) {
            return m_pruning->visit(task);
        }
        const PositionId position = m_taskPositions[task];
        const Cell<ValueSets> cell = m_values.cells[position];
        const ValueSet held = m_solver.peek(cell);
        readSources(position);

        ValueSet next = held;
        const Rule* rule = nullptr;
        if (m_pruning) {
            next = m_pruning->replaceIn(held);
            rule = &followsPruning;
        } else if (!needsPhi(position) || !hasAnythingArrived()) {
            m_arriving.front() = held;
            next = m_values.store->unite(m_arriving);
            rule = &m_values.forwardingRule(position);
        } else if (held.empty() && !m_solver.isPinned(cell)) {
            next = ValueSet::own(m_values.store->addPhi(position));
            rule = &makesPhi;
        }
        if (next == held) {
            m_solver.keep(cell, Because(held == ValueSet() ? waits : unchanged));
        } else {
            m_solver.replace(cell, next, {*rule, m_causes});
        }
    }

private:
    /// Reads them all on a first visit, and later only those that have changed.
    void readSources(PositionId position) {
        const auto sources = m_flow.sources(position);
        const auto changed = m_solver.changedSlots();
        m_slots.assign(changed.begin(), changed.end());
        if (changed.empty()) {
            m_slots.resize(sources.size());
            std::iota(m_slots.begin(), m_slots.end(), 0U);
        }
        m_arriving.assign(1, {});
        m_causes.clear();
        for (const std::uint32_t slot : m_slots) {
            const Cell<ValueSets> source = m_values.cells[sources[slot]];
            m_arriving.push_back(m_solver.read(source, slot));
            if (m_arriving.back() != ValueSet()) {
                m_causes.push_back(source);
            }
        }
    }

    bool hasAnythingArrived() const { return !std::ranges::all_of(m_arriving, &ValueSet::empty); }

    bool needsPhi(PositionId position) {
        const auto sources = m_flow.sources(position);
        return m_flow.role(position) == Role::Merges &&
               (sources.size() > 1 || mayHoldSeveral(sources.front()));
    }

    /// Sets of several values begin at shared parameters and selects, and end at a meeting point.
    bool mayHoldSeveral(PositionId position) {
        std::vector<PositionId> path;
        while (!m_breadth[position].isKnown && m_flow.role(position) == Role::Forwards &&
               !m_flow.isShared(position)) {
            path.push_back(std::exchange(position, m_flow.sources(position).front()));
        }
        const bool isSeveral = m_breadth[position].isSeveral || m_flow.isShared(position);
        for (const PositionId passed : path) {
            m_breadth[passed] = {true, isSeveral};
        }
        return isSeveral;
    }

    struct Breadth {
        bool isKnown = false;
        bool isSeveral = false;
    };

    Solver& m_solver;
    std::shared_ptr<const ValueCells> m_owner;
    const ValueCells& m_values;
    const hlo::Flow& m_flow;
    bool m_isUpstream;
    bool m_hasBegun = false;
    std::uint32_t m_phiWorklist;
    std::uint32_t m_positionWorklist;
    std::uint32_t m_sharedWorklist;
    Table<TaskId, PositionId> m_taskPositions;
    Table<PositionId, Breadth> m_breadth;
    std::optional<Pruning> m_pruning;

    // Scratch space, kept between visits to save allocations.
    std::vector<std::uint32_t> m_slots;
    /// The first is kept free for what the cell itself holds.
    std::vector<ValueSet> m_arriving;
    std::vector<CellId> m_causes;
};

constexpr std::array<RuleSet, 4> dataflowRuleSets{{usualRuleSets[0],
                                                   usualRuleSets[1],
                                                   {"phi-2018", "2018, with its endless loop"},
                                                   {"phi-2018-fixed", "2018, after the fix"}}};

std::unique_ptr<Analysis> makeDataflow(Solver& solver, const Request& request) {
    if (request.rules.starts_with("phi-2018")) {
        return makeDataflow2018(solver, request, request.rules.ends_with("-fixed"));
    }
    return followValues(solver, request, std::make_shared<ValueCells>(solver, request, false));
}

} // namespace

std::unique_ptr<Analysis> followValues(Solver& solver, const Request& request,
                                       std::shared_ptr<const ValueCells> values) {
    return std::make_unique<Dataflow>(solver, request, std::move(values));
}

const AnalysisInfo info{.name = "dataflow",
                        .title = "Dataflow",
                        .appliesTo = implements<hlo::Module>,
                        .make = makeDataflow,
                        .ruleSets = dataflowRuleSets,
                        .summarise = summarise};

} // namespace fixscope::hlo_dataflow

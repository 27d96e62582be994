// Liveness of HLO: which parts of which results the program needs. A tuple's elements live and die
// apart, so there is a cell for each position: an instruction and an index into its shape.
//
// The module's result and its side effects start live. A task takes one live position and marks
// what that position needs, against the flow of data. Whatever is never marked is dead.
//
// The upstream rules are those of XLA's HloLivenessAnalysis, which follows single elements through
// tuple, get-tuple-element and while. The default rules follow them through call, conditional and
// fusion as well, and into embedded computations.

#include "core/analyses/hlo/liveness.h"

#include "core/analyses/hlo/cells.h"
#include "core/analyses/hlo/dead_work.h"
#include "core/analyses/hlo/liveness_rules.h"
#include "core/analyses/hlo/summaries.h"

#include <algorithm>

namespace fixscope::hlo_liveness {
namespace {

using hlo::CallSite;
using hlo::Module;
using hlo::Opcode;
using hlo::PositionId;

enum class Life : std::uint32_t { Dead, Live };
constexpr std::array<State, 2> lives{{{"dead", Tone::Absent}, {"live", Tone::Precise}}};

/// Something that must be live if a given position is.
struct Need {
    PositionId position;
    const Rule* rule = nullptr;
    /// The positions inside it are needed too.
    bool isWhole = false;
    OperationId about = {};
};

class Liveness final : public Analysis {
public:
    Liveness(Solver& solver, const Request& request)
        : m_solver(solver), m_module(request.program.require<Module>()),
          m_isUpstream(request.followsUpstream()),
          m_result(m_module.computations[m_module.entryFunction()].root),
          m_domain(solver.addDomain<ChainDomain<Life>>(lives, Domain::Report::StateAlone)),
          m_cells(solver, request, m_domain,
                  solver.addDomain<ChainDomain<Life>>(lives, Domain::Report::Nothing),
                  [this](PositionId position) { return start(position); }),
          m_worklist(solver.addWorklist("position")), m_isCovered(m_module.positions.size()),
          m_runs(m_module.functions.size()), m_runsForEffect(m_module.functions.size()) {
        findFittingFusions();
    }

    bool beginNextPhase() override {
        if (m_phasesBegun == 0) {
            m_solver.beginPhase("Mark what is needed", Phase::Kind::Ascending);
            for (const PositionId position : m_module.positions.ids()) {
                if (isLive(position)) {
                    queue(position);
                }
            }
        } else if (m_phasesBegun == 1) {
            beginExplaining();
        }
        return ++m_phasesBegun <= 2;
    }

    void visit(TaskId task, const Anchor& anchor) override {
        const PositionId position = m_taskPositions[task];
        if (m_phasesBegun == 2) {
            return explainDead(anchor.operation);
        }
        m_solver.consult(m_cells[position]);
        m_needs.clear();
        findNeeds(position);
        need({m_module.top(anchor.operation), &holdsLive}); // Only a pin leaves the top dead.
        findNeedsOfRunning(anchor.operation);
        bool hasMarked = false;
        for (const Need& need : m_needs) {
            hasMarked |= mark(need, position);
        }
        if (!hasMarked) {
            m_solver.keep(m_cells[position], Because(nothingNew));
        }
    }

private:
    std::pair<Life, const Rule*> start(PositionId position) const {
        const OperationId operation = m_module.positions[position].operation;
        const hlo::Instruction& instruction = m_module.instructions[operation];
        if (operation == m_result) {
            return {Life::Live, &result};
        }
        if (instruction.hasSideEffect) {
            const bool isUnknown = m_module.opcode(operation) == Opcode::Unknown;
            return {Life::Live, isUnknown ? &unknownOpcode : &sideEffect};
        }
        if (m_module.computations[m_module.computationOf(operation)].isCutShort) {
            return {Life::Live, &cutShort};
        }
        if (!m_isUpstream && instruction.isExemptFromDce) {
            return {Life::Live, &exempt};
        }
        if (!m_isUpstream && instruction.awaitsSideEffect && position == m_module.top(operation)) {
            return {Life::Live, &awaitsEffect};
        }
        if (!m_isUpstream && instruction.mayServeNextRun) {
            return {Life::Live, &servesNextRun};
        }
        return {Life::Dead, &notNeeded};
    }

    /// The transfer function. Where a position is live, so is each tuple around it. So what an
    /// instruction needs whichever part of it is live has to be said only for its top.
    void findNeeds(PositionId position) {
        const OperationId operation = m_module.positions[position].operation;
        const auto operands = m_module.operands(operation);
        const std::uint32_t offset = position.value - m_module.top(operation).value;
        const auto samePartOf = [&](OperationId other) {
            return m_module.positionsOf(other)[offset];
        };
        switch (m_module.opcode(operation)) {
        case Opcode::Tuple:
            if (offset != 0) {
                need({m_module.forwardedFrom(position), &tupleElement});
            }
            return;
        case Opcode::GetTupleElement:
            if (offset == 0) {
                need({m_module.top(operands[0]), &takenFrom});
            }
            return need({m_module.forwardedFrom(position), &takenElement});
        case Opcode::While:
            need({samePartOf(operands[0]), &loopStart});
            need({samePartOf(m_module.rootOf(operation, Module::bodySlot)), &loopNext});
            return offset == 0 ? needCondition(operation) : void();
        case Opcode::Parameter:
            for (const CallSite& site : affectedSites(m_module.computationOf(operation))) {
                if (m_module.opcode(site.caller) == Opcode::While) {
                    need({samePartOf(site.caller), &loopReads});
                } else if (isSeenThrough(site.caller) ||
                           m_module.opcode(site.caller) == Opcode::Conditional) {
                    const std::uint32_t number = m_module.instructions[operation].number;
                    need({samePartOf(m_module.arguments(site)[number]), &argument, false,
                          site.caller});
                }
            }
            return;
        default:
            break;
        }
        if (isSeenThrough(operation)) {
            for (const FunctionId callee : m_module.calleesOf(operation)) {
                need({samePartOf(m_module.computations[callee].root), &returned});
            }
            if (offset == 0 && m_module.opcode(operation) == Opcode::Conditional) {
                needSelector(operation);
            }
        } else if (offset == 0) {
            for (const OperationId input : operands) {
                need({m_module.top(input), &operand, true});
            }
            for (const FunctionId callee : m_module.calleesOf(operation)) {
                need({m_module.top(m_module.computations[callee].root), &calleeRoot, true});
            }
        }
    }

    /// For anything in a computation to be live, the computation must run. That is passed on to
    /// its callers once, by whatever is first.
    void findNeedsOfRunning(OperationId operation) {
        const FunctionId function = m_module.computationOf(operation);
        if (!m_runs[function.value]) {
            m_runs[function.value] = true;
            for (const CallSite& site : affectedSites(function)) {
                if (m_module.opcode(site.caller) == Opcode::While) {
                    needCondition(site.caller);
                } else if (m_module.opcode(site.caller) == Opcode::Conditional) {
                    need({m_module.top(site.caller), &runsBranch});
                    needSelector(site.caller);
                    if (m_isUpstream) {
                        need({m_module.top(m_module.arguments(site).front()), &branchOperand, false,
                              site.caller});
                    }
                }
            }
        }
        if (!m_isUpstream && m_module.computations[function].hasSideEffect &&
            !m_runsForEffect[function.value] && m_module.runsSideEffect(operation)) {
            m_runsForEffect[function.value] = true;
            for (const CallSite& site : m_module.callSites[function]) {
                need({m_module.top(site.caller), &runsEffect});
            }
        }
    }

    void need(const Need& need) { m_needs.push_back(need); }

    void needCondition(OperationId loop) {
        need({m_module.top(m_module.rootOf(loop, Module::conditionSlot)), &loopCondition, false,
              loop});
    }

    void needSelector(OperationId conditional) {
        need({m_module.top(m_module.operands(conditional)[0]), &selector, false, conditional});
    }

    /// XLA passes nothing up from an embedded computation, not even to a loop inside the same one.
    std::span<const CallSite> affectedSites(FunctionId callee) const {
        const bool isCutOff = m_isUpstream && m_module.computations[callee].isEmbedded;
        return isCutOff ? std::span<const CallSite>() : m_module.callSites[callee];
    }

    /// Whether single positions are followed into the callee, and from its parameters back out.
    bool isSeenThrough(OperationId caller) const {
        const Opcode opcode = m_module.opcode(caller);
        return !m_isUpstream && (opcode == Opcode::Call || opcode == Opcode::Conditional ||
                                 (opcode == Opcode::Fusion && m_fits[caller.value]));
    }

    /// Says whether anything became live.
    bool mark(const Need& need, PositionId cause) {
        bool hasMarked = false;
        for (const PositionId position : cover(need)) {
            if (!isLive(position)) {
                m_solver.raise(m_domain, m_cells[position], Life::Live,
                               {*need.rule, {m_cells[cause]}, need.about});
                hasMarked = true;
                if (isLive(position)) { // A pin may hold it down.
                    queue(position);
                }
            }
        }
        return hasMarked;
    }

    /// Many instructions may read one long tuple, and only the first has to go through all of it.
    IndexRange<PositionId> cover(const Need& need) {
        if (!need.isWhole || m_isCovered[need.position.value]) {
            return {need.position.value, need.position.value + 1};
        }
        m_isCovered[need.position.value] = true;
        return m_module.subtree(need.position);
    }

    bool isLive(PositionId position) const {
        return m_solver.peek(m_cells[position]) == Life::Live;
    }

    /// Users follow their operands in the file, and callers their callees.
    void queue(PositionId position) {
        m_taskPositions.add(position);
        m_solver.queue(m_solver.addTask(m_cells.anchor(position), m_worklist,
                                        m_module.positions.size() - position.value));
    }

    void findFittingFusions() {
        m_fits.resize(m_module.operations.size());
        for (const FunctionId callee : m_module.functions.ids()) {
            for (const CallSite& site : m_module.callSites[callee]) {
                m_fits[site.caller.value] = !m_isUpstream &&
                                            m_module.opcode(site.caller) == Opcode::Fusion &&
                                            m_module.fitsCallee(site);
            }
        }
    }

    // What follows changes no fact. A dead position is one that nothing happened to, so a last
    // sweep records what would have needed it. That is the answer to "why is this dead?".

    void beginExplaining() {
        std::vector<std::pair<PositionId, PositionId>> unmetNeeds;
        std::vector<PositionId> firstDead;
        for (const PositionId position : m_module.positions.ids()) {
            if (isLive(position)) {
                continue;
            }
            const OperationId operation = m_module.positions[position].operation;
            if (firstDead.empty() || m_module.positions[firstDead.back()].operation != operation) {
                firstDead.push_back(position);
            }
            m_needs.clear();
            findNeeds(position);
            for (const Need& need : m_needs) {
                for (const PositionId needed : cover(need)) {
                    unmetNeeds.emplace_back(needed, position);
                }
            }
        }
        if (firstDead.empty()) {
            return;
        }
        m_neededBy = Lists<PositionId, CellId>(m_module.positions.size(), [&](auto add) {
            for (const auto& [needed, by] : unmetNeeds) {
                add(needed, m_cells[by]);
            }
        });
        m_solver.beginPhase("Account for what is dead", Phase::Kind::Sweep);
        std::for_each(firstDead.rbegin(), firstDead.rend(), [&](PositionId position) {
            m_taskPositions.add(position);
            m_solver.queue(
                m_solver.addTask({m_module.positions[position].operation}, m_worklist, 0));
        });
    }

    void explainDead(OperationId operation) {
        const FunctionId function = m_module.computationOf(operation);
        const bool isOrphan = m_module.computations[function].root == operation &&
                              m_module.callSites[function].empty();
        for (const PositionId position : m_module.positionsOf(operation)) {
            if (!isLive(position)) {
                const auto causes = m_neededBy[position];
                const Rule& rule = causes.size() > 1    ? deadReaders
                                   : causes.size() == 1 ? deadReader
                                   : isOrphan           ? neverCalled
                                                        : unread;
                m_solver.keep(m_cells[position], {rule, causes});
            }
        }
    }

    Solver& m_solver;
    const Module& m_module;
    bool m_isUpstream;
    OperationId m_result;
    ChainDomain<Life>& m_domain;
    hlo::PositionCells<Chain<Life>> m_cells;
    std::uint32_t m_worklist;
    int m_phasesBegun = 0;
    Table<TaskId, PositionId> m_taskPositions;
    std::vector<Need> m_needs;
    Lists<PositionId, CellId> m_neededBy;
    /// By operation: it is a fusion whose computation nests as its operands and result do.
    std::vector<bool> m_fits;

    // What has been passed on already, by position and by computation.
    std::vector<bool> m_isCovered;
    std::vector<bool> m_runs;
    std::vector<bool> m_runsForEffect;
};

} // namespace

const AnalysisInfo info{.name = "liveness",
                        .title = "Liveness",
                        .appliesTo = implements<Module>,
                        .make = construct<Liveness>,
                        .check = &check,
                        .summarise = summarise};

} // namespace fixscope::hlo_liveness

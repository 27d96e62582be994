// HLO dataflow as XLA solved it in January 2018. It is here as a specimen of a real bug.
//
// A merge makes a phi as soon as it sees two different values, and discards it when it sees only
// one again. That is not monotone. A discarded phi may still be on its way round a loop, and when
// it comes back it counts as a second value, so a new phi is made, and so on for ever. XLA's fix
// was to ignore every phi that the position has ever made. That ends some such runs, but not all.
//
// The steps are XLA's: a task is a whole instruction, and a change queues the same instructions in
// the same order.

#include "core/analyses/hlo/dataflow_2018.h"

#include "core/analyses/hlo/dataflow_rules.h"
#include "core/analyses/hlo/values.h"

#include <algorithm>

namespace fixscope::hlo_dataflow {
namespace {

class Dataflow2018 final : public Analysis {
public:
    Dataflow2018(Solver& solver, const Request& request, bool isFixed)
        : m_solver(solver), m_values(solver, request, true), m_module(m_values.module),
          m_store(*m_values.store), m_isFixed(isFixed),
          m_worklist(solver.addWorklist("instruction")), m_tasks(m_module.operations.size()),
          m_uses(m_module.findUses()) {}

    bool beginNextPhase() override {
        if (std::exchange(m_hasBegun, true)) {
            return false;
        }
        m_solver.beginPhase("Follow the values", Phase::Kind::Ascending);
        for (const OperationId operation : m_module.operations.ids()) {
            if (m_module.operations[operation].hasResult) {
                m_tasks[operation] = m_solver.addTask({operation}, m_worklist, operation.value);
                m_solver.queue(m_tasks[operation]);
            }
        }
        return true;
    }

    void visit(TaskId /*task*/, const Anchor& anchor) override {
        hlo::PositionId idle;
        bool hasChanged = false;
        for (const hlo::PositionId position : m_module.positionsOf(anchor.operation)) {
            if (!m_values.flow.sources(position).empty()) {
                const ValueSet before = m_solver.peek(m_values.cells[position]);
                update(position, before);
                hasChanged |= before != m_solver.peek(m_values.cells[position]);
                idle = std::min(idle, position);
            }
        }
        if (hasChanged) {
            queueDependents(anchor.operation);
        } else if (idle) {
            const bool isEmpty = m_solver.peek(m_values.cells[idle]).empty();
            m_solver.keep(m_values.cells[idle], Because(isEmpty ? waits : unchanged));
        } else {
            m_solver.remark(Because(nothingToForward));
        }
    }

private:
    void update(hlo::PositionId position, ValueSet held) {
        std::vector<Definition> arriving;
        m_causes.clear();
        for (const hlo::PositionId source : m_values.flow.sources(position)) {
            m_causes.push_back(m_values.cells[source]);
            m_store.appendMembers(m_solver.consult(m_values.cells[source]), arriving);
        }
        if (m_values.flow.role(position) == hlo::Flow::Role::Merges) {
            return merge(position, held, std::move(arriving));
        }
        if (m_values.flow.role(position) == hlo::Flow::Role::DefinesAndForwards) {
            arriving.emplace_back(position.value);
        }
        const ValueSet set = m_store.setOf(std::move(arriving));
        if (!set.empty() && set != held.forwarded()) {
            m_solver.replace(m_values.cells[position], set,
                             {m_values.forwardingRule(position), m_causes});
        }
    }

    void merge(hlo::PositionId position, ValueSet held, std::vector<Definition> arriving) {
        const auto wasMadeHere = [&](Definition definition) {
            return m_store.positionOf(definition) == position;
        };
        const bool holdsPhi = held.only() && wasMadeHere(held.only());
        // The one line that XLA's fix changed.
        std::erase_if(arriving, [&](Definition definition) {
            return wasMadeHere(definition) && (m_isFixed || definition == held.only());
        });
        const bool meetsStalePhi = std::ranges::any_of(arriving, wasMadeHere);
        const ValueSet set = m_store.setOf(std::move(arriving));

        if (set.only() && set != held) {
            m_solver.replace(m_values.cells[position], set,
                             {holdsPhi ? discardsPhi : oneInput, m_causes});
        } else if (set.form() == ValueSet::Form::Several && !holdsPhi) {
            // A new phi stands for values that are already there, so it is above them all.
            const Definition phi = m_store.addPhi(position);
            m_store.setHeight(phi, m_store.phiNumber(phi) + 1);
            m_solver.replace(m_values.cells[position], ValueSet::own(phi),
                             {meetsStalePhi ? freshPhiForStale : freshPhi, m_causes});
        }
    }

    void queueDependents(OperationId operation) {
        for (const auto [user, slot] : m_uses[operation]) {
            m_solver.queue(m_tasks[user]);
            if (m_module.opcode(user) == hlo::Opcode::While) {
                queueLoopParameters(user);
            } else if (m_module.opcode(user) == hlo::Opcode::Conditional) {
                if (slot != 0) {
                    queueParameter(user, slot - 1, 0);
                }
            } else if (m_module.isControlFlow(user)) {
                queueParameter(user, 0, slot);
            } else if (m_module.opcode(user) == hlo::Opcode::AsyncUpdate && slot != 0) {
                queueLateBound(user);
            }
        }
        const FunctionId function = m_module.computationOf(operation);
        if (m_module.computations[function].root == operation) {
            for (const hlo::CallSite& site : m_module.callSites[function]) {
                m_solver.queue(m_tasks[site.caller]);
                if (m_module.opcode(site.caller) == hlo::Opcode::While) {
                    queueLoopParameters(site.caller);
                } else if (m_module.opcode(site.caller) == hlo::Opcode::AsyncStart) {
                    m_solver.queue(m_tasks[m_module.asyncCallOf(site.caller)->lastBinding]);
                }
            }
        }
    }

    void queueLoopParameters(OperationId loop) {
        queueParameter(loop, hlo::Module::bodySlot, 0);
        queueParameter(loop, hlo::Module::conditionSlot, 0);
    }

    void queueLateBound(OperationId update) {
        if (const hlo::AsyncCall* call = m_module.asyncCallOf(update)) {
            for (std::uint32_t number = 0; number < call->arguments.size(); ++number) {
                queueParameter(call->start, 0, number);
            }
        }
    }

    void queueParameter(OperationId caller, std::uint32_t slot, std::uint32_t number) {
        const FunctionId callee = m_module.calleesOf(caller)[slot];
        m_solver.queue(m_tasks[m_module.computations[callee].parameters[number]]);
    }

    Solver& m_solver;
    ValueCells m_values;
    const hlo::Module& m_module;
    ValueStore& m_store;
    bool m_isFixed;
    bool m_hasBegun = false;
    std::uint32_t m_worklist;
    Table<OperationId, TaskId> m_tasks;
    Lists<OperationId, hlo::Use> m_uses;
    std::vector<CellId> m_causes;
};

} // namespace

std::unique_ptr<Analysis> makeDataflow2018(Solver& solver, const Request& request, bool isFixed) {
    return std::make_unique<Dataflow2018>(solver, request, isFixed);
}

} // namespace fixscope::hlo_dataflow

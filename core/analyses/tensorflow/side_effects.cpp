// Which operations of a TensorFlow program must run before which, for the sake of their effects.
//
// Two operations are ordered if they may touch the same resource and one of them changes it. It
// takes four phases to know that, each a file in resources/:
//
//     identity_flow       which resources each handle may name
//     summaries           which effects rise out of each function that is called
//     operation_effects   what each operation does to each resource
//     sweep               which earlier accesses each access must wait for

#include "core/analyses/tensorflow/side_effects.h"

#include "core/analyses/tensorflow/checks.h"
#include "core/analyses/tensorflow/serialisation.h"
#include "core/analyses/tensorflow/sweep.h"

namespace fixscope::side_effects {
namespace {

class SideEffects final : public Analysis {
public:
    SideEffects(Solver& solver, const Request& request)
        : m_functions(resources::namedFunctions(request)),
          m_suspects(resources::findSuspects(request, m_functions)),
          m_order(solver, request, m_functions, m_suspects), m_flow(solver, request, m_functions),
          m_summaries(solver, request, m_flow.domain().identities),
          m_effects(solver, request, m_functions, m_suspects, m_flow, m_summaries),
          m_sweep(solver, request, m_order, m_flow.domain().identities, m_summaries.domain(),
                  m_effects),
          m_worklist(solver.addWorklist("operation")) {}

    bool beginNextPhase() override {
        m_stage = Stage(static_cast<int>(m_stage) + 1);
        if (m_stage == Stage::Identities) {
            m_flow.begin();
        } else if (m_stage == Stage::Summaries) {
            m_summaries.begin();
        } else if (m_stage == Stage::Effects) {
            m_effects.begin(m_worklist);
        } else if (m_stage == Stage::WrappedOrder) {
            m_sweep.begin("Order inside islands", m_order.wrapped, m_worklist);
        } else if (m_stage == Stage::Order) {
            m_sweep.begin("Order", m_order.others, m_worklist);
        }
        return m_stage != Stage::Done;
    }

    void visit(TaskId task, const Anchor& anchor) override {
        if (m_stage == Stage::Identities) {
            m_flow.visit(task);
        } else if (m_stage == Stage::Summaries) {
            m_summaries.visit(task, anchor);
        } else if (m_stage == Stage::Effects) {
            m_effects.visit(anchor.operation);
        } else {
            m_sweep.visit(anchor.operation);
        }
    }

private:
    enum class Stage : std::uint8_t {
        Start,
        Identities,
        Summaries,
        Effects,
        WrappedOrder,
        Order,
        Done
    };

    std::vector<FunctionId> m_functions;
    resources::Suspects m_suspects;
    resources::OrderCells m_order;
    resources::IdentityFlow m_flow;
    resources::Summaries m_summaries;
    resources::OperationEffects m_effects;
    resources::Sweep m_sweep;
    std::uint32_t m_worklist;
    Stage m_stage = Stage::Start;
};

std::unique_ptr<Analysis> makeSideEffects(Solver& solver, const Request& request) {
    solver.reserve(request.program.operations.size());
    return construct<SideEffects>(solver, request);
}

} // namespace

CellId effectsCell(const Trace& trace, std::span<const CellId> cells) {
    const auto found = std::ranges::find_if(
        cells, [&](CellId cell) { return trace.partOf(trace.cells[cell].anchor) == effectsPart; });
    return found == cells.end() ? CellId() : *found;
}

const AnalysisInfo info{.name = "side-effects",
                        .title = "Side effects",
                        .appliesTo = implements<mlir::Module>,
                        .make = makeSideEffects,
                        .check = &effectCheck,
                        .summarise = summarise};

} // namespace fixscope::side_effects

#include "core/analyses/framework/analysis_info.h"

namespace fixscope::tainted {
namespace {

enum class Taint : std::uint32_t { Clean, Tainted };
constexpr std::array<State, 2> states{{{"clean", Tone::Precise}, {"tainted", Tone::Coarse}}};
constexpr Rule assumed{"assumed", "assumed", "{self} is clean until shown otherwise."};
constexpr Rule given{"given", "a parameter", "{self} is a parameter."};
constexpr Rule spreads{"spreads", "reads {0}", "{self} reads {0}, which is tainted."};
constexpr Rule stays{"stays", "reads nothing tainted", "{self} reads nothing that is tainted."};

class Tainting final : public Analysis {
public:
    Tainting(Solver& solver, const Request& request)
        : m_solver(solver), m_program(request.program), m_functions(request.functions),
          m_domain(solver.addDomain<ChainDomain<Taint>>(states, Domain::Report::WithCause)) {}

    bool beginNextPhase() override {
        if (!m_cells.empty()) {
            return false;
        }
        const std::uint32_t worklist = m_solver.addWorklist("value");
        m_solver.beginPhase("Taint", Phase::Kind::Ascending);
        m_cells = Table<OperationId, Cell<Chain<Taint>>>(m_program.operations.size());
        for (const FunctionId function : m_functions) {
            for (const OperationId id : m_program.functions[function].operations) {
                const Operation& operation = m_program.operations[id];
                if (operation.kind == OperationKind::Parameter) {
                    m_cells[id] = m_solver.addCell(m_domain, {id}, Taint::Tainted, given);
                } else if (operation.hasResult && !m_program.operands(id).empty()) {
                    m_cells[id] = m_solver.addCell(m_domain, {id}, Taint::Clean, assumed);
                    m_solver.queue(m_solver.addTask({id}, worklist, id.value));
                }
            }
        }
        return true;
    }

    // Reading a cell subscribes the task to it, so there is no loop to the fixpoint here.
    void visit(TaskId /*task*/, const Anchor& anchor) override {
        const auto cell = m_cells[anchor.operation];
        for (const OperationId operand : m_program.operands(anchor.operation)) {
            if (m_cells[operand] && m_solver.read(m_cells[operand]) == Taint::Tainted) {
                return m_solver.raise(m_domain, cell, Taint::Tainted,
                                      {spreads, {m_cells[operand]}});
            }
        }
        m_solver.keep(cell, Because(stays));
    }

private:
    Solver& m_solver;
    const Program& m_program;
    std::vector<FunctionId> m_functions;
    ChainDomain<Taint>& m_domain;
    Table<OperationId, Cell<Chain<Taint>>> m_cells;
};

} // namespace

extern const AnalysisInfo info{"tainted", "Tainted values", [](const Program&) { return true; },
                               construct<Tainting>};

} // namespace fixscope::tainted

// Divergence analysis: which values may differ between the invocations of a shader, and which
// blocks only some of them may reach (Coutinho and others, "Divergence analysis and
// optimizations", 2011). The upstream rules are those of SPIRV-Tools' linter.
//
// Divergence starts at inputs and writable memory (divergence/origins.h) and spreads in three ways:
// from an operand to a result, from a condition to the blocks that its branch decides
// (divergence/reconvergence.h), and from those to the phis where their paths meet. Each of these
// says that one level is at least another, so every task here does the same thing: it raises its
// cell to the highest of its inputs (divergence/equations.h).

#include "core/analyses/divergence/divergence.h"

#include "core/analyses/divergence/checks.h"
#include "core/analyses/divergence/equations.h"
#include "core/analyses/divergence/rules.h"

#include <unordered_map>

namespace fixscope::divergence {
namespace {

/// An equation with more inputs than this is kept between visits rather than written again.
constexpr std::size_t narrowEquation = 16;

class Divergence final : public Analysis {
public:
    Divergence(Solver& solver, const Request& request)
        : m_solver(solver), m_board(solver, request), m_flow(m_board.flow), m_equations(m_board) {}

    /// Each function that is entered from outside is a phase, together with what it calls.
    /// Everything that can run is evaluated once at least.
    bool beginNextPhase() override {
        if (m_rootsBegun == m_flow.roots.size()) {
            return false;
        }
        const ContextId root = m_flow.roots[m_rootsBegun++];
        m_solver.beginPhase(m_board.module.functionName(m_flow.contexts[root].function),
                            Phase::Kind::Ascending);
        m_board.start(root);
        return true;
    }

    void visit(TaskId task, const Anchor& anchor) override {
        const Subject subject = m_board.subjectOf(task, anchor);
        const LevelCell cell = m_board.cell(subject);
        solve(cell, equationOf(task, subject));
        if (m_solver.peek(cell) == Level::Divergent) {
            m_solver.retire(task);
        }
        if (const ContextId callee = m_flow.callee(subject.site)) {
            m_board.start(callee);
        }
    }

private:
    const Equation& equationOf(TaskId task, const Subject& subject) {
        if (const auto kept = m_wide.find(task.value); kept != m_wide.end()) {
            return kept->second;
        }
        const Equation& equation = m_equations.of(subject);
        if (equation.inputs.size() > narrowEquation) {
            m_wide.emplace(task.value, equation);
        }
        return equation;
    }

    /// The first visit reads every input, and a later one only those that have changed.
    void solve(LevelCell cell, const Equation& equation) {
        const Level before = m_solver.peek(cell);
        const auto changed = m_solver.changedSlots();
        const auto count = static_cast<std::uint32_t>(equation.inputs.size());
        m_highest = {std::max(before, equation.level)};
        m_causes.clear();
        for (const std::uint32_t slot : changed) {
            read(equation, slot);
        }
        for (std::uint32_t slot = 0; changed.empty() && slot < count; ++slot) {
            if (!equation.inputs[slot].isSecondary) {
                read(equation, slot);
            }
        }
        const bool hasJustParted = before == Level::Uniform && m_highest.level != Level::Uniform;
        for (std::uint32_t slot = 0; hasJustParted && slot < count; ++slot) {
            if (equation.inputs[slot].isSecondary && m_highest.level != Level::Divergent) {
                read(equation, slot);
            }
        }

        const auto& [level, cause] = m_highest;
        if (cause.rule != nullptr) {
            m_board.raise(cell, level, {*cause.rule, {cause.cell}, cause.about});
        } else if (!changed.empty()) {
            m_board.raise(cell, level, {nothingNew, m_causes});
        } else {
            // A level that an instruction has of itself owes nothing to its inputs.
            m_causes.resize(level == Level::Uniform ? m_causes.size() : 0);
            m_board.raise(cell, level, {*equation.rule, m_causes, equation.about});
        }
    }

    void read(const Equation& equation, std::uint32_t slot) {
        Input input = equation.inputs[slot];
        m_causes.push_back(input.cell);
        Level level = m_solver.read(input.cell, slot);
        if (input.escalates && level > m_board.control.promised && level != Level::Divergent) {
            level = Level::Divergent;
            input.rule = input.rule == &conditionRaises ? &mayNotReconverge : &notPromised;
        }
        if (input.rule != &runsApart) {
            level = std::min(level, equation.ceiling);
        }
        if (level > m_highest.level) {
            m_highest = {level, input};
        }
    }

    Solver& m_solver;
    Board m_board;
    const flow::Flow& m_flow;
    Equations m_equations;
    std::size_t m_rootsBegun = 0;
    /// By task.
    std::unordered_map<std::uint32_t, Equation> m_wide;

    // Of the visit in progress.
    struct {
        Level level = Level::Uniform;
        Input cause = {};
    } m_highest;
    std::vector<CellId> m_causes;
};

} // namespace

const AnalysisInfo info{.name = "divergence",
                        .title = "Divergence",
                        .appliesTo = implements<spirv::Module>,
                        .make = construct<Divergence>,
                        .check = &shaderCheck};

} // namespace fixscope::divergence

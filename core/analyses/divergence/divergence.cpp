// Divergence analysis: which values may differ between the invocations of a shader, and which
// blocks only some of them may reach (Coutinho and others, "Divergence analysis and
// optimizations", 2011). The upstream rules are those of SPIRV-Tools' linter.
//
// Divergence starts at inputs and writable memory (ir/execution_model.h) and spreads in three ways:
// from an operand to a result, from a condition to the blocks that its branch decides
// (divergence/reconvergence.h), and from those to the phis where their paths meet. Each of these
// says that one level is at least another, so every task here does the same thing: it raises its
// cell to the highest of its inputs (divergence/equations.h).

#include "core/analyses/divergence/divergence.h"

#include "core/analyses/divergence/causes.h"
#include "core/analyses/divergence/checks.h"
#include "core/analyses/divergence/equations.h"
#include "core/analyses/divergence/rules.h"

#include <unordered_map>

namespace fixscope::divergence {
namespace {

/// An equation with more inputs than this is kept between visits rather than written again.
constexpr std::size_t narrowEquation = 16;

class Divergence final : public Cells {
public:
    Divergence(Solver& solver, const Request& request)
        : Cells(solver, request), m_equations(*this) {}

private:
    void evaluate(TaskId task, const Site& site, const Anchor& /*anchor*/) override {
        const LevelCell own = cell(site);
        solve(own, equationOf(task, site));
        if (solver.peek(own) == Level::Divergent) {
            solver.retire(task);
        }
        if (const ContextId callee = flow.callee(site)) {
            enter(callee);
        }
    }

    const Equation& equationOf(TaskId task, const Site& site) {
        if (const auto kept = m_wide.find(task.value); kept != m_wide.end()) {
            return kept->second;
        }
        const Equation& equation = m_equations.of(site);
        if (equation.inputs.size() > narrowEquation) {
            m_wide.emplace(task.value, equation);
        }
        return equation;
    }

    /// The first visit reads every input, and a later one only those that have changed.
    void solve(LevelCell cell, const Equation& equation) {
        const Level before = solver.peek(cell);
        const auto changed = solver.changedSlots();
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
            raise(levels, cell, level, {*cause.rule, {cause.cell}, cause.about});
        } else if (!changed.empty()) {
            raise(levels, cell, level, {nothingNew, m_causes});
        } else {
            // A level that an instruction has of itself owes nothing to its inputs.
            m_causes.resize(level == Level::Uniform ? m_causes.size() : 0);
            raise(levels, cell, level, {*equation.rule, m_causes, equation.about});
        }
    }

    void read(const Equation& equation, std::uint32_t slot) {
        Input input = equation.inputs[slot];
        m_causes.push_back(input.cell);
        Level level = solver.read(input.cell, slot);
        if (input.escalates && level > model->promised && level != Level::Divergent) {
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

    Equations m_equations;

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
                        .appliesTo = implements<Parallel>,
                        .make = construct<Divergence>,
                        .check = &shaderCheck,
                        .retell = inShaderTerms,
                        .leads = [](const Program&) { return true; }};

} // namespace fixscope::divergence

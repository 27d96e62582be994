// Divergence analysis: which values may differ between the invocations of a shader, and which
// blocks only some of them may reach (Coutinho and others, "Divergence analysis and
// optimizations", 2011). The upstream rules are those of SPIRV-Tools' linter.
//
// Divergence starts at inputs and writable memory (ir/execution_model.h) and spreads in three ways:
// from an operand to a result, from a condition to the blocks that its branch decides
// (divergence/reconvergence.h), and from those to the phis where their paths meet. Each of these
// says that one level is at least another, so every task here does the same thing: it raises its
// cell to the highest of its inputs (divergence/equations.h).
//
// A cell holds two levels: what the specification promises, and what devices do in practice. A
// finding that only the first gives rise to is one of portability.

#include "core/analyses/divergence/divergence.h"

#include "core/analyses/divergence/causes.h"
#include "core/analyses/divergence/checks.h"
#include "core/analyses/divergence/equations.h"
#include "core/analyses/divergence/rules.h"
#include "core/analyses/divergence/summary.h"

#include <unordered_map>

namespace fixscope::divergence {
namespace {

/// An equation with more inputs than this is kept between visits rather than written again.
constexpr std::size_t narrowEquation = 16;

class Divergence final : public Cells {
public:
    Divergence(Solver& solver, const Request& request)
        : Cells(solver, request, Constants(solver, request)), m_equations(*this) {}

private:
    void evaluate(TaskId task, const Site& site, const Anchor& /*anchor*/) override {
        const LevelCell own = cell(site);
        solve(site, own, equationOf(task, site));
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
    void solve(const Site& site, LevelCell cell, const Equation& equation) {
        const Uniformity before = solver.peek(cell);
        const auto changed = solver.changedSlots();
        const auto count = static_cast<std::uint32_t>(equation.inputs.size());
        m_highest = {Levels::join(before, equation.level)};

        m_causes.clear();
        for (const std::uint32_t slot : changed) {
            read(equation, slot);
        }
        for (std::uint32_t slot = 0; changed.empty() && slot < count; ++slot) {
            if (equation.inputs[slot].weight != Weight::Secondary) {
                read(equation, slot);
            }
        }
        const bool hasJustParted = isWithin(before.promised, model->promised) &&
                                   !isWithin(m_highest.level.promised, model->promised);
        for (std::uint32_t slot = 0; hasJustParted && slot < count; ++slot) {
            if (equation.inputs[slot].weight == Weight::Secondary &&
                m_highest.level.promised != Level::Divergent) {
                read(equation, slot);
            }
        }

        const auto& [level, cause] = m_highest;
        if (level != Level::Uniform && constants.isConstant(site)) {
            const CellId proof = constants.cellOf(site);
            raise(levels, cell, before, {provenConstant, std::span(&proof, proof ? 1 : 0)});
        } else if (cause.rule != nullptr) {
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
        Uniformity level = solver.read(input.cell, slot);
        const auto replace = [](Level& part, Level by) {
            part = part == Level::Uniform ? part : by;
        };
        if (input.isRepacked && level != Level::Uniform) {
            input.rule = level.actual == Level::Divergent ? input.rule : &repacked;
            replace(level.promised, Level::Divergent);
            replace(level.actual, Level::Divergent);
        }
        if (equation.ceiling != Level::Divergent && input.rule != &runsApart) {
            replace(level.promised, equation.ceiling);
            replace(level.actual, equation.ceiling);
        }
        if (input.weight == Weight::OnPaper || input.weight == Weight::Secondary) {
            level.actual = Level::Uniform;
        } else if (input.weight == Weight::Escalating &&
                   !isWithin(level.promised, model->promised) &&
                   level.promised != Level::Divergent) {
            level = {Level::Divergent, isUpstream ? Level::Divergent : level.actual};
            input.rule = input.rule == &conditionRaises ? &mayNotReconverge : &notPromised;
        }
        if (const Uniformity joined = Levels::join(m_highest.level, level);
            joined != m_highest.level) {
            m_highest = {joined, input};
        }
    }

    Equations m_equations;

    /// By task.
    std::unordered_map<std::uint32_t, Equation> m_wide;

    // Of the visit in progress.
    struct {
        Uniformity level;
        Input cause = {};
    } m_highest;
    std::vector<CellId> m_causes;
};

} // namespace

const AnalysisInfo info{.name = "divergence",
                        .title = "Divergence",
                        .appliesTo =
                            [](const Program& program) {
                                return implements<Parallel>(program) &&
                                       program.as<Parallel>()->isForGpu();
                            },
                        .make = construct<Divergence>,
                        .check = &check,
                        .summarise = summarise,
                        .retell = inShaderTerms,
                        .leads = [](const Program&) { return true; }};

} // namespace fixscope::divergence

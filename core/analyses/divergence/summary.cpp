#include "core/analyses/divergence/summary.h"

#include "core/analyses/divergence/causes.h"
#include "core/analyses/divergence/checks.h"
#include "core/analyses/divergence/pressure.h"
#include "core/analyses/divergence/shape.h"
#include "core/results/causes.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>
#include <ranges>

namespace fixscope::divergence {
namespace {

using Type = SummaryTable::Column::Type;

/// What people see for a level that is uniform, subgroup-uniform, quad-uniform or divergent.
using LevelWords = std::array<std::string_view, 4>;
constexpr LevelWords branchWords{"together", "together in a subgroup", "splits by quad", "splits"};
constexpr LevelWords addressWords{"one address", "one in a subgroup", "one in a quad",
                                  "each its own"};
constexpr LevelWords valueWords{"uniform", "subgroup-uniform", "quad-uniform", "divergent"};

Badge badgeOf(Level level, const LevelWords& words) {
    constexpr std::array tones{Tone::Precise, Tone::Precise, Tone::Partial, Tone::Coarse};
    const std::size_t rank = level == Level::Uniform     ? 0
                             : level == Level::Subgroup  ? 1
                             : level == Level::Divergent ? 3
                                                         : 2;
    return {valueWords[rank], words[rank], tones[rank]};
}

struct Alarm {
    std::string_view kind;
    std::string_view headline;
    std::string_view chip;
};

constexpr auto alarms = std::to_array<Alarm>({
    {finding::barrier, "A barrier may hang.", "may hang"},
    {finding::derivative, "A derivative may be garbage.", "bad derivative"},
    {finding::descriptorIndex, "The wrong texture or buffer may be used.", "not marked"},
    {finding::pushConstantIndex, "The wrong push constant may be read.", "index differs"},
    {finding::meshOutput, "A mesh's outputs are undefined.", "needs all"},
    {finding::groupOperation, "A group operation may hang.", "may hang"},
    {finding::cooperativeMatrix, "A cooperative matrix is undefined.", "needs all"},
    {finding::operand, "An operand that must be uniform may differ.", "must be uniform"},
});

/// The tables go by what devices do in practice, since that is where the time goes.
class ShaderSummary {
public:
    ShaderSummary(const History& history, Summary& summary)
        : m_fixpoint(history), m_program(history.program()), m_model(*m_fixpoint.model),
          m_summary(summary), m_shape(m_fixpoint), m_pressure(measurePressure(m_fixpoint)),
          m_causes(history, m_model), m_splitCounts(m_program.functions.size(), 0) {}

    void fill() {
        m_summary.subject = m_model.launch();
        for (const Finding& found : m_summary.findings) {
            const bool isReal = found.severity == Severity::Warning;
            m_summary.callouts.push_back(
                {found.operation, std::string(isReal ? alarmOf(found).chip : "not portable"),
                 isReal ? Tone::Coarse : Tone::Partial, isReal});
        }
        addBranches();
        addAccesses();
        addFunctions();
        addPressure();
        if (!m_summary.findings.empty()) {
            leadWithFinding(m_summary.findings.front());
        }
    }

private:
    static const Alarm& alarmOf(const Finding& found) {
        return *std::ranges::find(alarms, found.kind, &Alarm::kind);
    }
    Level levelOf(CellId cell) const { return m_fixpoint.levelOf(cell).actual; }
    bool splits(CellId cell) const { return !isWithin(levelOf(cell), Level::Subgroup); }
    std::string because(CellId cell) {
        return levelOf(cell) == Level::Uniform ? "" : m_causes.nameFor(cell);
    }
    std::uint64_t depthOf(OperationId operation) const {
        return m_shape.loopDepth[m_program.operations[operation].block];
    }
    std::uint32_t lineOf(OperationId operation) const {
        const SourcePosition position = m_program.source(operation);
        return position ? position.line : m_program.line(operation);
    }

    void addBranches() {
        std::vector<std::pair<BlockId, CellId>> branches;
        for (const BlockId block : m_program.blocks.ids()) {
            const OperationId condition = m_program.condition(block);
            if (condition && m_program.blocks[block].successors.size() > 1 &&
                m_fixpoint.runs(block) &&
                m_program.operations[condition].kind != OperationKind::Constant) {
                branches.emplace_back(block, m_fixpoint.cellOf(condition));
            }
        }
        std::ranges::stable_sort(branches, std::greater(), [&](const auto& branch) {
            return std::tuple(splits(branch.second), m_shape.loopDepth[branch.first],
                              m_shape.instructionsUnder[branch.first]);
        });
        SummaryTable table("branches", "Branches",
                           {{"level", "Invocations", Type::Badge},
                            {"code", "Code", Type::SourceLine},
                            {"loop-depth", "Loop depth"},
                            {"instructions", "Instructions under it"},
                            {"cause", "Because of", Type::Code}});
        table.comparesLevels = true;
        std::size_t inLoops = 0;
        for (const auto& [block, cell] : branches) {
            const OperationId branch = m_program.terminator(block);
            const Badge badge = badgeOf(levelOf(cell), branchWords);
            table.add({branch, cell},
                      {badge, depthOf(branch), m_shape.instructionsUnder[block], because(cell)});
            m_summary.callouts.push_back({branch, std::string(badge.title), badge.tone});
            if (splits(cell)) {
                m_summary.splits.push_back(branch);
                ++m_splitCounts[m_program.blocks[block].function];
                inLoops += depthOf(branch) > 0 ? 1U : 0U;
            }
        }
        const std::size_t count = m_summary.splits.size();
        const OperationId costliest = count == 0 ? OperationId() : m_summary.splits.front();
        m_summary.figures.push_back(
            {"splitting-branches", "Branches that split a subgroup", count, Unit::Count,
             "of " + amountText(branches.size()) +
                 (inLoops == 0   ? ""
                  : inLoops == 1 ? ", one in a loop"
                                 : ", " + amountText(inLoops) + " in loops"),
             costliest});
        m_summary.headline =
            count == 0 ? "No branch splits a subgroup."
                       : countOf(count, "branch splits", "branches split") + " a subgroup.";
        if (costliest) {
            m_summary.focus = costliest;
            m_summary.focusCell = branches.front().second;
            m_summary.detail = fmt::format(
                "The costliest is on line {}, with {} under it. ", lineOf(costliest),
                countOf(m_shape.instructionsUnder[branches.front().first], "instruction"));
        }
        m_summary.detail += fmt::format("No finding is open. Checked for {}.", check.subject);
        m_summary.tables.push_back(std::move(table));
    }

    void addAccesses() {
        struct Row {
            OperationId operation;
            MemoryAccess access;
            CellId cell;
        };
        std::vector<Row> rows;
        for (const BlockId block : m_program.blocks.ids()) {
            for (const OperationId operation : m_fixpoint.runs(block)
                                                   ? m_program.blocks[block].operations
                                                   : IndexRange<OperationId>()) {
                if (const MemoryAccess access = m_model.memoryAccess(operation)) {
                    Row& row = rows.emplace_back(Row{operation, access, {}});
                    for (const OperationId operand : access.address) {
                        row.cell = m_fixpoint.worse(row.cell, m_fixpoint.cellOf(operand));
                    }
                }
            }
        }
        std::ranges::stable_sort(rows, std::greater(), [&](const Row& row) {
            return std::pair(depthOf(row.operation), splits(row.cell));
        });
        SummaryTable table("accesses", "Loads and stores",
                           {{"level", "Address", Type::Badge},
                            {"access", "Access", Type::Prose},
                            {"target", "Of", Type::Code},
                            {"loop-depth", "Loop depth"},
                            {"cause", "Because of", Type::Code},
                            {"code", "Code", Type::SourceLine}});
        constexpr std::array spaces{"buffer", "image", "shared"};
        constexpr std::array kinds{"", "load", "store", "atomic", "sample"};
        table.comparesLevels = true;
        std::uint64_t loads = 0;
        std::uint64_t uniformLoads = 0;
        for (const auto& [operation, access, cell] : rows) {
            table.add({operation, cell},
                      {badgeOf(levelOf(cell), addressWords),
                       fmt::format("{} {}", spaces[static_cast<std::size_t>(access.space)],
                                   kinds[static_cast<std::size_t>(access.kind)]),
                       m_model.accessedName(operation), depthOf(operation), because(cell)});
            if (access.kind == MemoryAccess::Kind::Load ||
                access.kind == MemoryAccess::Kind::Sample) {
                ++loads;
                uniformLoads += splits(cell) ? 0U : 1U;
            }
        }
        m_summary.figures.push_back({"uniform-loads", "Loads at a uniform address", uniformLoads,
                                     Unit::Count, "of " + amountText(loads)});
        m_summary.tables.push_back(std::move(table));
    }

    /// A function's callees are listed only under its first appearance.
    void addFunctions() {
        struct Node {
            FunctionId function;
            std::uint32_t depth = 0;
            std::uint64_t calls = 1;
        };
        std::vector<bool> isCalled(m_program.functions.size());
        std::vector<Node> pending;
        for (const FunctionId function : std::views::reverse(m_shape.calleesFirst)) {
            if (!isCalled[function.value]) {
                pending.push_back({function});
            }
            for (const auto& [call, callee] : m_shape.calls[function]) {
                isCalled[callee.value] = true;
            }
        }
        SummaryTable table("functions", "Functions",
                           {{"function", "Function", Type::Code},
                            {"level", "Entered", Type::Badge},
                            {"calls", "Calls"},
                            {"instructions", "Instructions, with callees"},
                            {"splits", "Branches that split"},
                            {"peak-scalars", "Most live scalars"}});
        Table<FunctionId, std::uint64_t> peaks(m_program.functions.size(), 0);
        for (const OperationId operation : m_pressure.before.ids()) {
            if (const BlockId block = m_program.operations[operation].block) {
                std::uint64_t& peak = peaks[m_program.blocks[block].function];
                peak = std::max(peak, m_pressure.before[operation].scalars);
            }
        }
        constexpr LevelWords entered{"by all", "by whole subgroups", "by whole quads", "by some"};
        std::vector<bool> isExpanded(m_program.functions.size());
        while (!pending.empty()) {
            const auto [id, depth, calls] = pending.back();
            pending.pop_back();
            const Function& function = m_program.functions[id];
            const CellId control = m_fixpoint.cellOf(m_program.label(function.blocks.front()));
            table.add({function.header, control, depth},
                      {m_program.functionName(id), badgeOf(levelOf(control), entered), calls,
                       m_shape.instructions[id], m_splitCounts[id], peaks[id]});
            if (!isExpanded[id.value]) {
                isExpanded[id.value] = true;
                std::map<FunctionId, std::uint64_t> callees;
                for (const auto& [call, callee] : m_shape.calls[id]) {
                    ++callees[callee];
                }
                for (const auto& [callee, count] : std::views::reverse(callees)) {
                    pending.push_back({callee, depth + 1, count});
                }
            }
        }
        m_summary.tables.push_back(std::move(table));
    }

    void addPressure() {
        if (!m_pressure.peak) {
            return;
        }
        const auto [scalars, uniform] = m_pressure.before[m_pressure.peak];
        m_summary.figures.push_back(
            {"peak-scalars", "Most live scalars", scalars, Unit::Count,
             fmt::format("on line {}, {} uniform", lineOf(m_pressure.peak), uniform),
             m_pressure.peak});
        m_summary.callouts.push_back(
            {m_pressure.peak, amountText(scalars) + " live", Tone::Absent, false, true});
        m_summary.footnote =
            "Live scalars are counted as the shader is written, before a driver's optimisation.";
        Measure measure{"live scalars", Unit::Count, Measure::Use::Gutter, {}};
        for (const Pressure::Amount& amount : m_pressure.before) {
            measure.values.add(amount.scalars);
        }
        m_summary.measures.push_back(std::move(measure));
        SummaryTable table("pressure", "Live at the peak",
                           {{"level", "Level", Type::Badge},
                            {"value", "Value", Type::Code},
                            {"scalars", "Scalars"},
                            {"scope", "In", Type::Scope},
                            {"code", "Code", Type::SourceLine}});
        for (const auto& [maker, name, cell, size] : m_pressure.liveAtPeak) {
            table.add({maker, cell},
                      {badgeOf(cell ? levelOf(cell) : Level::Divergent, valueWords), name, size});
        }
        m_summary.tables.push_back(std::move(table));
    }

    void leadWithFinding(const Finding& found) {
        m_summary.isAlarm = found.severity == Severity::Warning;
        m_summary.headline = m_summary.isAlarm
                                 ? alarmOf(found).headline
                                 : "This relies on more than the specification promises.";
        m_summary.focus = found.operation;
        m_summary.focusCell = found.cause;
        m_summary.detail = fmt::format("On line {}, {}.", lineOf(found.operation), found.message);
        const std::vector<Cause> causes = causeChain(m_fixpoint.history, inShaderTerms, found);
        const auto branch = std::ranges::find_if(causes, [&](const Cause& cause) {
            const Operation& operation = m_program.operations[cause.operation];
            const OperationId condition = operation.kind == OperationKind::Terminator
                                              ? m_program.condition(operation.block)
                                              : OperationId();
            return condition && levelOf(m_fixpoint.cellOf(condition)) != Level::Uniform;
        });
        if (m_summary.isAlarm) {
            m_summary.detail += branch == causes.end()
                                    ? fmt::format(" It depends on `{}`.", because(found.cause))
                                    : fmt::format(" They part on line {}, because of `{}`.",
                                                  lineOf(branch->operation), because(found.cause));
        }
    }

    const Fixpoint m_fixpoint;
    const Program& m_program;
    const ExecutionModel& m_model;
    Summary& m_summary;
    const CodeShape m_shape;
    const Pressure m_pressure;
    FirstCauses m_causes;
    Table<FunctionId, std::uint64_t> m_splitCounts;
};

} // namespace

void summarise(const History& history, Summary& summary) {
    ShaderSummary(history, summary).fill();
}

} // namespace fixscope::divergence

#include "core/analyses/ccp/summary.h"

#include "core/analyses/ccp/constant_domain.h"
#include "core/debug/facts.h"
#include "core/ir/source_names.h"

#include <algorithm>
#include <map>

namespace fixscope::ccp {
namespace {

using Type = SummaryTable::Column::Type;

class Summariser {
public:
    Summariser(const History& history, Summary& summary)
        : m_history(history), m_trace(history.trace()), m_program(history.program()),
          m_summary(summary) {}

    void run() {
        for (const FunctionId function : m_program.functions.ids()) {
            const IndexRange<BlockId> blocks = m_program.functions[function].blocks;
            // A function that was not solved has no cells, and one that is never called is no news.
            if (!blocks.empty() && !m_history.cellsOf(m_program.label(blocks.front())).empty() &&
                runs(blocks.front())) {
                lookInto(function);
            }
        }
        addHeadline();
        m_summary.figures = {
            {"decided-branches", "Branches that always go one way", m_branches.rows.size(),
             Unit::Count, "of " + amountText(m_branchCount)},
            {"unreachable-instructions", "Instructions that never run", m_unreachableCount,
             Unit::Count,
             m_unreachable.rows.empty() ? "" : "in " + countOf(m_unreachable.rows.size(), "block")},
            {"constants", "Results that are constant", m_constantCount, Unit::Count,
             "of " + amountText(m_valueCount)}};
        m_summary.tables = {std::move(m_branches), std::move(m_unreachable), std::move(m_variables),
                            std::move(m_constants)};
        std::ranges::stable_partition(
            m_summary.tables, [](const SummaryTable& table) { return !table.rows.empty(); });
    }

private:
    bool runs(BlockId block) const { return !isUnreached(m_history, block, m_trace.end()); }
    bool isConstant(CellId cell) const {
        return cell && ConstantDomain::constant(ConstantDomain::element(m_trace.finalValues[cell]));
    }
    CellId valueCell(OperationId operation) const {
        const auto cells = m_history.cellsOf(operation);
        const auto found = std::ranges::find_if(cells, [&](CellId cell) {
            return m_trace.isMain(cell) && m_trace.cells[cell].anchor.context == 0;
        });
        return found == cells.end() ? CellId() : *found;
    }
    bool isInstruction(OperationId operation) const {
        const OperationKind kind = m_program.operations[operation].kind;
        return kind != OperationKind::Label && kind != OperationKind::Annotation &&
               !m_program.isImplicit(operation);
    }

    void lookInto(FunctionId function) {
        // For each variable, a read or an assignment that stands for all, while all agree.
        std::map<std::string, std::pair<OperationId, CellId>> agreeing;
        const auto note = [&](OperationId operation) {
            if (const auto mention = mentionOf(m_program, operation);
                mention && !mention->name.empty()) {
                const CellId cell = valueCell(mention->value);
                CellId& known =
                    agreeing.try_emplace(mention->name, operation, cell).first->second.second;
                known = known && cell && m_trace.finalValues[known] == m_trace.finalValues[cell]
                            ? known
                            : CellId();
            }
        };
        for (const OperationId operation : m_program.functions[function].operations) {
            if (m_program.operations[operation].kind == OperationKind::Parameter) {
                note(operation);
            }
        }
        for (const BlockId block : m_program.functions[function].blocks) {
            const IndexRange<OperationId> operations = m_program.blocks[block].operations;
            if (!runs(block)) {
                const auto count = static_cast<std::uint64_t>(std::ranges::count_if(
                    operations, [&](OperationId each) { return isInstruction(each); }));
                m_unreachableCount += count;
                const auto placed = std::ranges::find_if(operations, [&](OperationId each) {
                    return static_cast<bool>(m_program.source(each));
                });
                m_unreachable.add({placed == operations.end() ? operations.front() : *placed,
                                   m_history.cellsOf(operations.front()).front()},
                                  {m_program.name(operations.front()), count});
                continue;
            }
            lookAtBranch(block);
            for (const OperationId operation : operations) {
                lookAtValue(operation);
                note(operation);
            }
        }
        for (const auto& [name, first] : agreeing) {
            if (isConstant(first.second)) {
                m_variables.add({first.first, first.second}, {name});
            }
        }
    }

    void lookAtValue(OperationId operation) {
        const CellId cell = isInstruction(operation) && !m_program.operands(operation).empty()
                                ? valueCell(operation)
                                : CellId();
        m_valueCount += cell ? 1U : 0U;
        if (isConstant(cell)) {
            ++m_constantCount;
            m_constants.add({operation, cell}, {});
        }
    }

    void lookAtBranch(BlockId block) {
        const IndexRange<EdgeId> edges = m_program.blocks[block].successors;
        if (edges.size() < 2) {
            return;
        }
        ++m_branchCount;
        const auto isTaken = [&](EdgeId edge) {
            return m_history.cellOf(edge) &&
                   m_history.toneAt(m_history.cellOf(edge), m_trace.end()) != Tone::Absent;
        };
        if (std::ranges::count_if(edges, isTaken) == 1) {
            const std::string way = m_program.edgeLabel(*std::ranges::find_if(edges, isTaken));
            m_branches.add({m_program.terminator(block)}, {way});
            m_summary.callouts.push_back(
                {m_program.terminator(block), "always " + way, Tone::Precise});
        }
    }

    void addHeadline() {
        const std::size_t decided = m_branches.rows.size();
        const std::string constants =
            m_constantCount == 0
                ? "No result is constant."
                : countOf(m_constantCount, "result is", "results are") + " constant.";
        if (decided > 0) {
            m_summary.headline =
                countOf(decided, "branch always goes", "branches always go") + " one way.";
            m_summary.detail = m_unreachableCount == 0
                                   ? constants
                                   : countOf(m_unreachableCount, "instruction never runs",
                                             "instructions never run") +
                                         '.';
        } else if (m_constantCount > 0) {
            m_summary.headline = constants;
            m_summary.detail = m_branchCount == 0 ? "There is no branch." : "No branch is decided.";
        } else {
            m_summary.headline = "Nothing can be folded.";
            m_summary.detail = "Checked " + countOf(m_valueCount, "result") + " and " +
                               countOf(m_branchCount, "branch", "branches") + '.';
        }
        if (const SummaryTable& leading = decided > 0 ? m_branches : m_constants;
            !leading.rows.empty()) {
            m_summary.focus = leading.rows.front().operation;
        }
    }

    const History& m_history;
    const Trace& m_trace;
    const Program& m_program;
    Summary& m_summary;
    SummaryTable m_branches{"branches",
                            "Decided branches",
                            {{"goes", "Always goes", Type::Code},
                             {"code", "Code", Type::SourceLine},
                             {"scope", "In", Type::Scope}}};
    SummaryTable m_unreachable{"unreachable",
                               "Unreachable",
                               {{"block", "Block", Type::Code},
                                {"instructions", "Instructions"},
                                {"code", "Code", Type::SourceLine},
                                {"scope", "In", Type::Scope}}};
    SummaryTable m_variables{"variables",
                             "Constant variables",
                             {{"variable", "Variable", Type::Code},
                              {"value", "Value", Type::Fact},
                              {"code", "Code", Type::SourceLine},
                              {"scope", "In", Type::Scope}}};
    SummaryTable m_constants{"constants",
                             "Constant results",
                             {{"value", "Value", Type::Fact},
                              {"instruction", "Instruction", Type::Instruction},
                              {"scope", "In", Type::Scope}}};
    std::uint64_t m_branchCount = 0;
    std::uint64_t m_unreachableCount = 0;
    std::uint64_t m_valueCount = 0;
    std::uint64_t m_constantCount = 0;
};

} // namespace

void summarise(const History& history, Summary& summary) {
    Summariser(history, summary).run();
}

} // namespace fixscope::ccp

#include "core/analyses/divergence/checks.h"

#include "core/analyses/divergence/levels.h"
#include "core/ir/storage.h"

#include <algorithm>
#include <fmt/format.h>

namespace fixscope {
namespace {

class ShaderSearch {
public:
    explicit ShaderSearch(const History& history)
        : m_history(history), m_trace(history.trace()), m_program(history.program()),
          m_isUpstream(std::ranges::count(m_trace.parts, divergence::afterCallPart) == 0),
          m_model(m_program.require<Parallel>().makeExecutionModel(m_isUpstream)) {}

    std::vector<Finding> find() && {
        const std::vector<bool> isUsed = usedFunctions();
        for (const BlockId block : m_program.blocks.ids()) {
            const auto cells = m_history.cellsOf(m_program.label(block));
            // A block that never runs has not been looked at.
            if (isUsed[m_program.blocks[block].function.value] && !cells.empty() &&
                (!m_history.updatesOf(cells.front()).empty() ||
                 levelOf(cells.front()) != Level::Uniform)) {
                checkBlock(block, cells.front());
            }
        }
        return std::move(m_findings);
    }

private:
    Level levelOf(CellId cell) const {
        return divergence::LevelDomain::levelOf(*m_trace.cells[cell].domain,
                                                m_trace.finalValues[cell]);
    }

    /// Those that an entry point or another module can lead to.
    std::vector<bool> usedFunctions() const {
        const bool takesAll =
            m_isUpstream || std::ranges::none_of(m_program.functions, &Function::isEntryPoint);
        std::vector<bool> isUsed(m_program.functions.size(), takesAll);
        std::vector<FunctionId> pending;
        const auto use = [&](FunctionId function) {
            if (!isUsed[function.value]) {
                isUsed[function.value] = true;
                pending.push_back(function);
            }
        };
        for (const FunctionId function : m_program.functions.ids()) {
            const auto* storage = m_program.as<Storage>();
            if (m_program.functions[function].isEntryPoint || storage == nullptr ||
                storage->isExported(function)) {
                use(function);
            }
        }
        while (!pending.empty()) {
            const Function& function = m_program.functions[pending.back()];
            pending.pop_back();
            for (const OperationId operation : function.operations) {
                std::ranges::for_each(m_program.callees(operation), use);
            }
        }
        return isUsed;
    }

    void checkBlock(BlockId block, CellId control) {
        for (const OperationId operation : m_program.blocks[block].operations) {
            const Requirement requirement = m_model->requirement(operation);
            const auto cells = requirement.operand ? m_history.cellsOf(requirement.operand)
                                                   : std::span(&control, 1);
            if (requirement.kind != Requirement::Kind::None && !cells.empty() &&
                levelOf(cells.front()) > requirement.level) {
                m_findings.push_back(describe(operation, requirement));
                m_findings.back().cause = cells.front();
            } else if (m_program.operations[operation].kind == OperationKind::Call) {
                control = controlAfter(operation, control);
            }
        }
    }

    /// The worst over all the contexts of the call.
    CellId controlAfter(OperationId call, CellId before) const {
        CellId worst = before;
        for (const CellId cell : m_history.cellsOf(call)) {
            if (m_trace.partOf(m_trace.cells[cell].anchor) == divergence::afterCallPart &&
                levelOf(cell) > levelOf(worst)) {
                worst = cell;
            }
        }
        return worst;
    }

    Finding describe(OperationId operation, const Requirement& requirement) const {
        constexpr std::string_view lacksNeighbours =
            " in divergent control flow, where the neighbouring pixels that it needs may not be "
            "running";
        switch (requirement.kind) {
        case Requirement::Kind::Sample: {
            const std::string name = m_model->nameInSource(operation, {});
            return {"divergent-derivative",
                    operation,
                    fmt::format("{} is sampled with implicit derivatives{}",
                                name.empty() ? "a texture" : '`' + name + '`', lacksNeighbours),
                    "sample before the branch, or take the derivatives there and use textureGrad "
                    "or textureLod (SampleGrad or SampleLevel)",
                    {}};
        }
        case Requirement::Kind::Derivative:
            return {"divergent-derivative",
                    operation,
                    fmt::format("a derivative is taken{}", lacksNeighbours),
                    "take the derivative before the branch, and use its result here",
                    {}};
        case Requirement::Kind::Barrier:
            return {
                "divergent-barrier",
                operation,
                fmt::format("only some invocations of a {} may reach this barrier",
                            requirement.level == Level::Subgroup ? "subgroup" : "workgroup"),
                "let every invocation reach the barrier, and put only the work under the condition",
                {}};
        default:
            return {"divergent-descriptor-index",
                    operation,
                    fmt::format("the index into the descriptor array `{}` may differ between "
                                "invocations, but is not marked non-uniform",
                                m_model->nameInSource(operation, {})),
                    "wrap the index in nonuniformEXT (NonUniformResourceIndex in HLSL)",
                    {}};
        }
    }

    const History& m_history;
    const Trace& m_trace;
    const Program& m_program;

    bool m_isUpstream;
    std::unique_ptr<ExecutionModel> m_model;
    std::vector<Finding> m_findings;
};

} // namespace

const Check shaderCheck{
    "derivatives and barriers in divergent control flow, and divergent descriptor indices",
    [](const History& history) { return ShaderSearch(history).find(); }};

} // namespace fixscope

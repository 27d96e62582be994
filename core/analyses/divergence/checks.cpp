#include "core/analyses/divergence/checks.h"

#include "core/analyses/divergence/causes.h"
#include "core/analyses/divergence/levels.h"
#include "core/formats/spirv/memory.h"

#include <algorithm>
#include <fmt/format.h>

namespace fixscope {
namespace {

using divergence::Level;
using spirv::Word;

bool samplesImplicitly(Word opcode) {
    const spirv::Term* term = spirv::findOpcode(opcode);
    return term != nullptr && term->name.ends_with("ImplicitLod");
}

class ShaderSearch {
public:
    explicit ShaderSearch(const History& history)
        : m_history(history), m_trace(history.trace()),
          m_module(history.program().require<spirv::Module>()),
          m_isUpstream(std::ranges::count(m_trace.parts, divergence::afterCallPart) == 0) {}

    std::vector<Finding> find() && {
        const std::vector<bool> isUsed = usedFunctions();
        for (const BlockId block : m_module.blocks.ids()) {
            const auto cells = m_history.cellsOf(m_module.label(block));
            // A block that never runs has not been looked at.
            if (isUsed[m_module.blocks[block].function.value] && !cells.empty() &&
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
            m_isUpstream || std::ranges::none_of(m_module.functions, &Function::isEntryPoint);
        std::vector<bool> isUsed(m_module.functions.size(), takesAll);
        std::vector<FunctionId> pending;
        const auto use = [&](FunctionId function) {
            if (!isUsed[function.value]) {
                isUsed[function.value] = true;
                pending.push_back(function);
            }
        };
        for (const FunctionId function : m_module.functions.ids()) {
            if (m_module.functions[function].isEntryPoint || m_module.isExported(function)) {
                use(function);
            }
        }
        while (!pending.empty()) {
            const Function& function = m_module.functions[pending.back()];
            pending.pop_back();
            for (const OperationId operation : function.operations) {
                std::ranges::for_each(m_module.callees(operation), use);
            }
        }
        return isUsed;
    }

    void checkBlock(BlockId block, CellId control) {
        for (const OperationId operation : m_module.blocks[block].operations) {
            const Word opcode = m_module.opcode(operation);
            if (samplesImplicitly(opcode) ||
                spirv::isIn(opcode, spv::OpDPdx, spv::OpFwidthCoarse) ||
                (opcode == spv::OpImageQueryLod && !m_isUpstream)) {
                checkDerivative(operation, control);
            } else if (m_isUpstream) {
                continue;
            } else if (opcode == spv::OpControlBarrier) {
                checkBarrier(operation, control);
            } else if (m_module.role(operation) == Storage::Role::Member) {
                checkIndex(operation);
            } else if (opcode == spv::OpFunctionCall) {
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

    void checkDerivative(OperationId operation, CellId control) {
        if (levelOf(control) != Level::Divergent) {
            return;
        }
        const bool samples = samplesImplicitly(m_module.opcode(operation));
        m_findings.push_back(
            {"divergent-derivative", operation,
             fmt::format("{} in divergent control flow, where the neighbouring pixels that it "
                         "needs may not be running",
                         samples ? imageName(operation) + " is sampled with implicit derivatives"
                                 : "a derivative is taken"),
             samples ? "sample before the branch, or take the derivatives there and use "
                       "textureGrad or textureLod (SampleGrad or SampleLevel)"
                     : "take the derivative before the branch, and use its result here",
             control});
    }

    std::string imageName(OperationId sample) const {
        OperationId image = m_module.operands(sample).front();
        if (m_module.opcode(image) == spv::OpSampledImage) {
            image = m_module.operands(image).front();
        }
        if (m_module.opcode(image) != spv::OpLoad) {
            return "a texture";
        }
        const spirv::PointerPath path(m_module, m_module.operands(image).front());
        return '`' + path.text(m_module) + '`';
    }

    void checkBarrier(OperationId barrier, CellId control) {
        const auto scope = m_module.literalIndex(m_module.operands(barrier).front());
        const bool isForSubgroup = scope == spv::ScopeSubgroup;
        if (scope == spv::ScopeInvocation ||
            levelOf(control) <= (isForSubgroup ? Level::Subgroup : Level::Uniform)) {
            return;
        }
        m_findings.push_back(
            {"divergent-barrier", barrier,
             fmt::format("only some invocations of a {} may reach this barrier",
                         isForSubgroup ? "subgroup" : "workgroup"),
             "let every invocation reach the barrier, and put only the work under the condition",
             control});
    }

    /// Whether an access chain starts by picking one of an array of textures or buffers.
    bool picksDescriptor(OperationId chain) const {
        const auto operands = m_module.operands(chain);
        const OperationId array = m_module.contentType(operands.front());
        if (operands.size() < 2 || m_module.opcode(operands.front()) != spv::OpVariable || !array ||
            !spirv::isIn(m_module.opcode(array), spv::OpTypeArray, spv::OpTypeRuntimeArray)) {
            return false;
        }
        const Word storage = m_module.instruction(operands.front()).arguments.front();
        const OperationId element = m_module.memberType(array, 0);
        // OpenGL keeps plain uniforms in the same class as textures.
        const bool isOpaque =
            element &&
            (spirv::isIn(m_module.opcode(element), spv::OpTypeImage, spv::OpTypeSampledImage) ||
             m_module.opcode(element) == spv::OpTypeAccelerationStructureKHR);
        return storage == spv::StorageClassUniform || storage == spv::StorageClassStorageBuffer ||
               (storage == spv::StorageClassUniformConstant && isOpaque);
    }

    /// Compilers put NonUniform on the index, on the chain, or on what is made from the chain.
    bool isMarkedNonUniform(OperationId chain) {
        if (m_isMarked.empty()) {
            m_isMarked.resize(m_module.operations.size());
            for (std::uint32_t position = m_module.operations.size(); position-- > 0;) {
                const OperationId operation(position);
                if (!m_isMarked[position] &&
                    !m_module.decoration(operation, spv::DecorationNonUniform)) {
                    continue;
                }
                m_isMarked[position] = true;
                const Word opcode = m_module.opcode(operation);
                const auto operands = m_module.operands(operation);
                if (opcode == spv::OpSampledImage) {
                    m_isMarked[operands[1].value] = true;
                }
                if (!operands.empty() &&
                    (spirv::derivesPointer(opcode) || opcode == spv::OpLoad ||
                     opcode == spv::OpSampledImage || opcode == spv::OpImage)) {
                    m_isMarked[operands[0].value] = true;
                }
            }
        }
        return m_isMarked[chain.value] ||
               m_module.decoration(m_module.operands(chain)[1], spv::DecorationNonUniform);
    }

    void checkIndex(OperationId chain) {
        if (!picksDescriptor(chain)) {
            return;
        }
        const auto operands = m_module.operands(chain);
        const auto cells = m_history.cellsOf(operands[1]);
        if (cells.empty() || levelOf(cells.front()) <= Level::Subgroup ||
            isMarkedNonUniform(chain)) {
            return;
        }
        m_findings.push_back(
            {"divergent-descriptor-index", chain,
             fmt::format("the index into the descriptor array `{}` may differ between invocations, "
                         "but is not marked non-uniform",
                         spirv::PointerPath(m_module, operands[0]).text(m_module)),
             "wrap the index in nonuniformEXT (NonUniformResourceIndex in HLSL)", cells.front()});
    }

    const History& m_history;
    const Trace& m_trace;
    const spirv::Module& m_module;
    /// SPIRV-Tools' linter looks only for derivatives.
    bool m_isUpstream;
    std::vector<bool> m_isMarked;
    std::vector<Finding> m_findings;
};

} // namespace

const Check shaderCheck{
    "derivatives and barriers in divergent control flow, and divergent descriptor indices",
    [](const History& history) { return ShaderSearch(history).find(); }, inShaderTerms};

} // namespace fixscope

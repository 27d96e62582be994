#include "core/formats/spirv/execution/model.h"

#include "core/formats/spirv/names.h"

#include <algorithm>
#include <set>

namespace fixscope::spirv {

std::unique_ptr<ExecutionModel> Module::makeExecutionModel(bool upstream) const {
    return std::make_unique<ShaderModel>(*this, upstream);
}

ShaderModel::ShaderModel(const Module& module, bool upstream)
    : m_module(module), m_isUpstream(upstream), m_bases(module) {
    if (upstream) {
        return;
    }
    isStructured = true;
    std::set<Word> maximal;
    std::set<Word> forSubgroups;
    for (const OperationId operation : module.globals()) {
        const auto [opcode, type, result, words] = module.instruction(operation);
        isStructured &= opcode != spv::OpCapability || words[0] != spv::CapabilityKernel;
        const Word mode = opcode == spv::OpExecutionMode ? words[1] : 0;
        if (mode == newer::maximallyReconverges) {
            maximal.insert(words[0]);
        } else if (mode == spv::ExecutionModeSubgroupUniformControlFlowKHR) {
            forSubgroups.insert(words[0]);
        } else if (opcode == spv::OpEntryPoint) {
            readEntryPoint(words);
        } else if (opcode == spv::OpVariable && words[0] == spv::StorageClassWorkgroup) {
            m_sharedVariables.push_back(operation);
            // Blocks in workgroup memory all lie on top of each other.
            const OperationId content = module.contentType(operation);
            m_sharedVariablesOverlap |=
                !content || module.decoration(content, spv::DecorationBlock);
        }
    }
    std::ranges::sort(m_outsideFragment);
    // A function may serve several entry points, so a promise counts only if they all have it.
    const auto entryCount = std::ranges::count(module.functions, true, &Function::isEntryPoint);
    const auto allHave = [&](const std::set<Word>& mode) {
        return entryCount > 0 && std::ssize(mode) >= entryCount;
    };
    promised = allHave(maximal)        ? Level::Divergent
               : allHave(forSubgroups) ? Level::Subgroup
                                       : Level::Uniform;
    callsReconverge = allHave(maximal) || !isStructured;
}

void ShaderModel::readEntryPoint(Words arguments) {
    const Word stage = arguments[0];
    m_hasWorkgroups &= isIn(stage, spv::ExecutionModelGLCompute, spv::ExecutionModelMeshNV) ||
                       isIn(stage, spv::ExecutionModelTaskEXT, spv::ExecutionModelMeshEXT);
    if (stage != spv::ExecutionModelFragment) {
        const std::size_t nameWords = stringIn(arguments.subspan(2)).size() / sizeof(Word) + 1;
        for (const Word variable : arguments.subspan(2 + nameWords)) {
            m_outsideFragment.push_back(m_module.definition(variable));
        }
    }
}

ExecutionModel::Ending ShaderModel::ending(BlockId block) const {
    switch (const Word opcode = m_module.opcode(m_module.terminator(block))) {
    case spv::OpBranch:
        return Ending::Jump;
    case spv::OpReturn:
    case spv::OpReturnValue:
        return Ending::Return;
    case spv::OpUnreachable:
        return Ending::Unreachable;
    default:
        return findOpcode(opcode) == nullptr               ? Ending::Unknown
               : m_module.blocks[block].successors.empty() ? Ending::Kill
                                                           : Ending::Branch;
    }
}

BlockId ShaderModel::continueTarget(BlockId header) const {
    const Block& block = m_module.blocks[header];
    for (const OperationId operation : block.merge ? block.operations : IndexRange<OperationId>()) {
        if (m_module.opcode(operation) == spv::OpLoopMerge) {
            const BlockId target = m_module.operations[m_module.operands(operation)[1]].block;
            return m_module.functions[block.function].blocks.contains(target) ? target : header;
        }
    }
    return {};
}

bool ShaderModel::isMarker(OperationId annotation) const {
    const Extended extended = m_module.extended(annotation);
    return !m_isUpstream || extended.is("DebugLine") || extended.is("DebugNoLine") ||
           extended.is("DebugScope") || extended.is("DebugNoScope");
}

bool ShaderModel::isWorkgroupBarrier(OperationId operation) const {
    const auto operands = m_module.operands(operation);
    return m_module.opcode(operation) == spv::OpControlBarrier &&
           m_module.literalIndex(operands[0]) == spv::ScopeWorkgroup &&
           (m_module.literalIndex(operands[2]).value_or(0) &
            spv::MemorySemanticsWorkgroupMemoryMask) != 0;
}

ExecutionModel::SharedVariables ShaderModel::sharedVariablesAt(OperationId pointer) const {
    const auto storage = storageClassOf(m_module, pointer);
    if (storage != spv::StorageClassWorkgroup && storage != spv::StorageClassGeneric) {
        return 0;
    }
    const auto found =
        std::ranges::equal_range(m_sharedVariables, PointerPath(m_module, pointer).base);
    return found.empty() || m_sharedVariablesOverlap
               ? ~SharedVariables{0}
               : SharedVariables{1} << ((found.begin() - m_sharedVariables.begin()) % 64);
}

std::string ShaderModel::nameInSource(OperationId operation, OperationId about) const {
    const auto pointerOf = [&](OperationId user) {
        return PointerPath(m_module, m_module.operands(user).front());
    };
    const Storage::Role role = m_module.role(operation);
    if (!about) {
        OperationId user = operation;
        for (int link = 0;
             link < 2 && role != Storage::Role::Member && m_module.opcode(user) != spv::OpLoad;
             ++link) {
            const bool goesOn = link == 0 || m_module.opcode(user) == spv::OpSampledImage;
            user = goesOn ? m_module.operands(user).front() : user;
        }
        return role == Storage::Role::Member || m_module.opcode(user) == spv::OpLoad
                   ? pointerOf(user).text(m_module)
                   : "";
    }
    const std::string name = m_module.names().inSource(about);
    const bool isLocal =
        m_module.role(about) == Storage::Role::Variable || m_module.operations[about].block;
    // glslang copies each argument into a variable called `param`.
    if (isLocal && (name.empty() || name == "param" || name.starts_with("param.var."))) {
        return {};
    }
    if ((role == Storage::Role::Load || role == Storage::Role::Store) &&
        pointerOf(operation).base == about) {
        return pointerOf(operation).text(m_module);
    }
    return name.empty() ? m_module.id(about) : name;
}

} // namespace fixscope::spirv

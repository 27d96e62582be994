#include "core/formats/spirv/execution/entry_points.h"

namespace fixscope::spirv {

bool EntryPoints::Entry::hasWorkgroups() const {
    return isIn(stage, spv::ExecutionModelGLCompute, spv::ExecutionModelMeshNV) ||
           isIn(stage, spv::ExecutionModelTaskEXT, spv::ExecutionModelMeshEXT);
}

EntryPoints::EntryPoints(const Module& module) {
    const auto setSize = [&](Entry& entry, Words sizes, bool areIds) {
        for (std::size_t axis = 0; axis < std::min<std::size_t>(3, sizes.size()); ++axis) {
            const OperationId id = module.definition(sizes[axis]);
            entry.workgroupSize[axis] = !areIds ? sizes[axis]
                                        : id    ? module.literalIndex(id).value_or(0)
                                                : 0;
        }
    };
    Words sizeConstant;
    for (const OperationId operation : module.globals()) {
        const auto [opcode, type, result, words] = module.instruction(operation);
        if (opcode == spv::OpCapability) {
            isKernel |= words[0] == spv::CapabilityKernel;
        } else if (opcode == spv::OpSource) {
            isHlsl |= words[0] == spv::SourceLanguageHLSL || words[0] == newer::sourceLanguageSlang;
        } else if (opcode == spv::OpEntryPoint) {
            const std::string_view name = stringIn(words.subspan(2));
            entries.push_back(
                {words[0], module.definition(words[1]), name,
                 words.subspan(std::min(words.size(), 3 + name.size() / sizeof(Word)))});
            for (const Word variable : entries.back().interface) {
                stages.emplace_back(module.definition(variable), words[0]);
            }
        } else if (opcode == spv::OpExecutionMode || opcode == spv::OpExecutionModeId) {
            for (Entry& entry : entries) {
                if (entry.function != module.definition(words[0])) {
                    continue;
                }
                entry.modes.push_back(words[1]);
                if (words[1] == spv::ExecutionModeLocalSize ||
                    words[1] == spv::ExecutionModeLocalSizeId) {
                    setSize(entry, words.subspan(2), words[1] == spv::ExecutionModeLocalSizeId);
                }
            }
        } else if (opcode == spv::OpConstantComposite || opcode == spv::OpSpecConstantComposite) {
            const auto builtIn = module.decoration(operation, spv::DecorationBuiltIn);
            if (builtIn && builtIn->front() == spv::BuiltInWorkgroupSize) {
                sizeConstant = words;
            }
        }
    }
    // A constant that is decorated as the size takes precedence over the execution modes.
    for (Entry& entry : entries) {
        setSize(entry, sizeConstant, true);
    }
    std::ranges::sort(stages);
    hasWorkgroups = entries.empty() ? isKernel : all(&Entry::hasWorkgroups);
}

} // namespace fixscope::spirv

#include "core/formats/spirv/source_text.h"

#include <unordered_set>

namespace fixscope::spirv {
namespace {

/// The ids of the strings that the debug instruction sets use as text.
std::unordered_set<Word> sourceTextStrings(const Module& module) {
    std::unordered_set<Word> strings;
    for (const OperationId operation : module.operations.ids()) {
        const Extended extended = module.extended(operation);
        if (!extended.isDebugInfo()) {
            continue;
        }
        // The set and the instruction's number come before its operands.
        const Words operands = module.instruction(operation).arguments.subspan(2);
        if (extended.is("DebugSource") && operands.size() > 1 && operands[1] != operands[0]) {
            strings.insert(operands[1]);
        } else if (extended.is("DebugSourceContinued") && !operands.empty()) {
            strings.insert(operands[0]);
        }
    }
    return strings;
}

} // namespace

std::vector<Word> withoutSourceText(const Module& module) {
    const std::unordered_set<Word> texts = sourceTextStrings(module);
    std::vector<Word> kept(module.words().begin(), module.words().begin() + headerWords);
    for (Words rest = module.words().subspan(headerWords); !rest.empty();) {
        const Words words = rest.first(rest[0] >> spv::WordCountShift);
        rest = rest.subspan(words.size());
        const Word opcode = words[0] & spv::OpCodeMask;
        if (opcode == spv::OpSource && words.size() > 4) {
            kept.insert(kept.end(),
                        {4U << spv::WordCountShift | opcode, words[1], words[2], words[3]});
        } else if (opcode == spv::OpString && texts.contains(words[1])) {
            kept.insert(kept.end(), {3U << spv::WordCountShift | opcode, words[1], 0});
        } else if (opcode != spv::OpSourceContinued) {
            kept.insert(kept.end(), words.begin(), words.end());
        }
    }
    return kept;
}

} // namespace fixscope::spirv

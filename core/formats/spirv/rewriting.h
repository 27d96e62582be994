#pragma once

// What the passes that write a changed module share.

#include "core/formats/spirv/grammar.h"

namespace fixscope::spirv {

/// Whether the instruction's first operand is an id that it only says something about.
inline bool describes(Word opcode) {
    return opcode == spv::OpName || opcode == spv::OpDecorate || opcode == spv::OpDecorateId ||
           opcode == spv::OpDecorateString;
}

inline void append(std::vector<Word>& words, Word opcode, Words operands) {
    words.push_back(static_cast<Word>(operands.size() + 1) << spv::WordCountShift | opcode);
    words.insert(words.end(), operands.begin(), operands.end());
}

} // namespace fixscope::spirv

#pragma once

#include "core/formats/spirv/constants.h"

namespace fixscope::spirv {

struct Substituted {
    /// A whole module, in this machine's byte order.
    std::vector<Word> words;
    /// For each of its instructions, the one that it was. None for a new constant.
    std::vector<OperationId> origins;
    /// How many results gave way to a constant.
    std::size_t count = 0;
};

/// Writes the module with each use of a result that has a value naming a constant instead. An
/// instruction that only computed such a result goes, with its name and decorations. A
/// specialization constant that `constants` fixes becomes an ordinary one. Throws InputError.
Substituted substitute(const Module& module, const Constants& constants,
                       const Table<OperationId, ConstantId>& values);

} // namespace fixscope::spirv

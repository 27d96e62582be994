#pragma once

#include "core/formats/spirv/module.h"

#include <functional>
#include <map>

namespace fixscope::test {

constexpr std::size_t laneCount = 16;
constexpr std::size_t subgroupSize = 8;
constexpr std::size_t quadSize = 4;

/// A value with its members side by side. A pointer is its address.
using Integers = std::vector<int>;

/// What each lane that ran an instruction together got from it, by lane.
using Results = std::map<std::size_t, Integers>;

/// Runs a module from randomShader() on all the lanes at once. Lanes run an instruction together
/// if they are in the same calls and the same iterations. Gives what each lane wrote as its output.
Integers runInLockStep(const spirv::Module& module, std::uint32_t inputSeed,
                       const std::function<void(OperationId, const Results&)>& observe);

} // namespace fixscope::test

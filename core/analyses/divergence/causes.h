#pragma once

#include "core/results/finding.h"

namespace fixscope {

/// Tells a chain of divergence in the words of the source, for someone who has never read SPIR-V.
/// It leaves out the links that only pass a value along.
std::vector<Cause> inShaderTerms(const History& history, std::span<const Answer> answers);

} // namespace fixscope

#pragma once

#include "core/results/finding.h"

namespace fixscope::divergence {

/// The values of Finding::kind.
namespace finding {
constexpr std::string_view derivative = "divergent-derivative";
constexpr std::string_view barrier = "divergent-barrier";
constexpr std::string_view meshOutput = "divergent-mesh-output";
constexpr std::string_view groupOperation = "divergent-group-operation";
constexpr std::string_view cooperativeMatrix = "divergent-cooperative-matrix";
constexpr std::string_view operand = "divergent-operand";
constexpr std::string_view pushConstantIndex = "divergent-push-constant-index";
constexpr std::string_view descriptorIndex = "divergent-descriptor-index";
} // namespace finding

/// Finds the instructions that need more uniformity than they have.
extern const Check check;

} // namespace fixscope::divergence

#pragma once

#include "core/results/finding.h"

namespace fixscope {

/// As AnalysisInfo::retell.
using Reteller = std::vector<Cause> (*)(const History& history, std::span<const Answer> chain);

/// Why a fact holds, in a few rows: one for each source line or real decision, the nearest first.
/// `retell` may be null.
std::vector<Cause> tellWhy(const History& history, Reteller retell, Question question);

/// A few links on the way from a finding back to where its fact began, the nearest first.
std::vector<Cause> causeChain(const History& history, Reteller retell, const Finding& finding);

} // namespace fixscope

#pragma once

// What costs memory or traffic, and can be changed in the source. Each finding weighs its bytes.

#include "core/analyses/hlo/memory/copies.h"
#include "core/results/finding.h"

namespace fixscope::hlo_memory {

/// Less than this is not worth a change to the source.
constexpr std::uint64_t leastCost = std::uint64_t{1} << 20U;

extern const Check check;

void findResiduals(const Usage& usage, std::vector<Finding>& findings);
void findUndonated(const Usage& usage, std::span<const Copy> copies,
                   std::vector<Finding>& findings);

/// "That frees 3 GiB at the peak." or "That frees nothing at the peak."
std::string savingText(std::uint64_t bytes);

} // namespace fixscope::hlo_memory

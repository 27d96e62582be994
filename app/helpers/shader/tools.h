#pragma once

// Both of these throw InputError.

#include "core/formats/shader/job.h"

#include <cstdint>
#include <span>

namespace fixscope::shader {

/// Adds each file that the source includes to `includes`.
std::vector<std::uint32_t> compile(const Input& input,
                                   std::map<std::string, std::string>& includes);

/// `passes` are spirv-opt's flags, with or without their dashes, between commas or spaces.
std::vector<std::uint32_t> optimise(std::span<const std::uint32_t> module, std::string_view passes);

} // namespace fixscope::shader

#pragma once

// Both of these throw InputError.

#include "core/formats/shader/job.h"

#include <cstdint>
#include <span>

namespace fixscope::shader {

/// The options must give the language and the stage.
Outcome compileWithGlslang(const Input& input);

/// `passes` are spirv-opt's flags, with or without their dashes, between commas or spaces.
std::vector<std::uint32_t> optimise(std::span<const std::uint32_t> module, std::string_view passes);

} // namespace fixscope::shader

#pragma once

#include "core/formats/input.h"

namespace fixscope {

/// Longer texts are not looked at. A text editor would take too long to lay them out.
constexpr std::size_t longestSource = 1 << 20;

/// The text of a source that a module names but does not hold. Empty if it is not found.
std::string sourceOnDisk(const std::string& path, const Input& module);

} // namespace fixscope

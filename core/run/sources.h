#pragma once

#include "core/debug/source_lines.h"
#include "core/run/run.h"

namespace fixscope {

/// Longer texts are not looked at. A text editor would take too long to lay them out.
constexpr std::size_t longestSource = 1 << 20;

/// The text of a source that a module names but does not hold. Empty if it is not found.
std::string sourceOnDisk(const std::string& path, const Input& module);

/// Whether a text is source, which is compiled when it is opened.
bool isSourceText(std::string_view text);

/// The lines of the sources that the module holds, or that are found on the disk.
SourceLines sourceLinesOf(const Run& run);

} // namespace fixscope

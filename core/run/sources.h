#pragma once

#include "core/debug/source_lines.h"
#include "core/formats/source_on_disk.h"
#include "core/run/run.h"

namespace fixscope {

/// Whether a text is source, which is compiled when it is opened.
bool isSourceText(std::string_view text);

/// The lines of the sources that the module holds, or that are found on the disk.
SourceLines sourceLinesOf(const Run& run);

} // namespace fixscope

#pragma once

#include "core/run/run.h"

#include <functional>

namespace fixscope {

/// Writes a run in the JSON Lines format of docs/trace-format.md, its module included, by handing
/// the text to `write` a piece at a time.
void writeTrace(const Run& run, const std::function<void(std::string_view)>& write);

} // namespace fixscope

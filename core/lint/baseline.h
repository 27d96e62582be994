#pragma once

// A baseline lists the findings that a project already has, so that only new ones are reported.

#include "core/lint/lint.h"

namespace fixscope {

/// The text of a baseline that is to be saved at `path`.
std::string baselineOf(const LintReport& report, const std::string& path);

/// Takes the findings that the baseline lists out of the report. Each of its rows stands for one
/// finding, so a second one just like it is still reported. Throws InputError.
void applyBaseline(LintReport& report, const std::string& path);

} // namespace fixscope

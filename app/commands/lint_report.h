#pragma once

// The ways to print what `lint` found.

#include "core/lint/lint.h"

namespace fixscope {

void printFindings(const LintReport& report);
void printFindingsAsTsv(const LintReport& report);
void printSarif(const LintReport& report);

} // namespace fixscope

#pragma once

#include "core/lint/file_check.h"

namespace fixscope {

/// One spelling for all the paths that lead to a file.
std::string identityOf(const std::string& path);

/// Moves the files' findings into the report. One that several modules share, as through a header,
/// a permutation or a compiled copy, is told once. Comments that allow nothing are added.
void mergeFindings(std::vector<FileCheck>& files, LintReport& report);

} // namespace fixscope

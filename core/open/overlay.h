#pragma once

#include "core/open/open.h"

namespace fixscope {

/// Returns the options that a run had, changed by those that the user has now asked for.
RunOptions overlay(const RunOptions& had, const RunOptions& asked, Stated stated);

} // namespace fixscope

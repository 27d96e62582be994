#pragma once

#include "core/open/open.h"

namespace fixscope {

/// What a run was solved with, but for what the user has asked for since.
RunOptions overlay(const RunOptions& had, const RunOptions& asked, Stated stated);

} // namespace fixscope

#pragma once

#include "core/analyses/run_options.h"
#include "core/formats/hlo/dump/pass_log.h"

namespace fixscope {

/// For a timeline of passes: solves each snapshot with the analysis and the rules of `options`.
hlo::PassLog::FactReader factReaderFor(const RunOptions& options, std::stop_token stop = {});

} // namespace fixscope

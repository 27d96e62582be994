#pragma once

#include "core/run/run.h"

#include <QString>
#include <functional>

namespace fixscope::test {

using SharedRun = std::shared_ptr<const Run>;

/// A run on a module, or an imported trace, given as text.
SharedRun runOn(std::string bytes, const RunOptions& options = {});
/// The same where the name of the file matters.
SharedRun runOnFile(std::string name, std::string bytes, const RunOptions& options = {});
/// Every analysis under each of its rule sets, on every example that it applies to.
std::vector<SharedRun> runsOfEveryAnalysis();

/// The facts at a moment, as `solve --format tsv` prints them.
std::string factsAt(const History& history, Moment moment);
/// All that a user can see of a moment, as text: facts, chips, the step, worklist and reasons.
std::string sightAt(const Run& run, Moment moment);
CellId cellNamed(const History& history, std::string_view name);
/// The message of the InputError that `work` throws, or "no error".
QString errorOf(const std::function<void()>& work);

} // namespace fixscope::test

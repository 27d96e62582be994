#pragma once

// Reading and writing files at the user's request.

#include "core/support/output.h"

#include <QString>
#include <functional>
#include <stop_token>
#include <string>

namespace fixscope {

class Job;
class Workbench;

/// The text of a built-in file or of one on disk. Throws InputError.
std::string readText(const QString& path);
/// Asks where to put a copy of a file, writes it, and opens it. This is how users edit an example,
/// a lesson or a script that is built in.
void openCopy(Workbench& bench, const QString& path);

/// The policy for an output that is made from what the window has open.
OutputPolicy outputPolicyOf(Workbench& bench);
using OutputWriter = std::function<void(const OutputPolicy& policy, const std::stop_token& stop)>;
/// Runs `write` in the background and says how it went. If a file of another kind is in the way,
/// the message offers to replace it.
void saveOutput(Workbench& bench, Job& job, const QString& path, const OutputWriter& write);

} // namespace fixscope

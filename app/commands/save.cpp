#include "app/commands/commands.h"

#include "app/commands/open.h"
#include "core/open/open.h"
#include "core/storage/sqlite/session_file.h"
#include "core/support/text.h"

#include <fmt/format.h>

namespace fixscope {

ExitStatus saveCommand(const Invocation& invocation) {
    Session session = openSession(invocation);
    const Run& run = *session.runs.front();
    if (invocation.step) {
        session.cursor = invocation.moment(run.trace);
    }

    saveSession(session, invocation.output, {},
                outputPolicyFor(run, invocation.file, invocation.force));
    fmt::print("Saved {}, which holds the content of:\n", oneLine(invocation.output));
    for (const std::string& file : filesIn(session)) {
        fmt::print("  {}\n", oneLine(file));
    }
    return reportEnding(invocation.file, run.history);
}

} // namespace fixscope

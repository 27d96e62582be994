#include "app/commands/commands.h"

#include "app/commands/open.h"
#include "core/storage/sqlite/session_file.h"

namespace fixscope {

ExitStatus saveCommand(const Invocation& invocation) {
    Session session = openSession(invocation);
    const Run& run = *session.runs.front();
    if (invocation.step) {
        session.cursor = invocation.moment(run.trace);
    }

    saveSession(session, invocation.output);
    return reportEnding(invocation.file, run.history);
}

} // namespace fixscope

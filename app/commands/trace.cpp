#include "app/commands/commands.h"

#include "app/commands/open.h"
#include "core/storage/json_trace/trace_writer.h"

#include <cstdio>

namespace fixscope {

ExitStatus traceCommand(const Invocation& invocation) {
    const Session session = openSession(invocation);
    const Run& run = *session.runs.front();
    writeTrace(run,
               [](std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); });
    return reportEnding(invocation.file, run.history);
}

} // namespace fixscope

// `fixscope` links neither Qt nor SPIRV-Tools, because loading them takes longer than solving a
// small shader. For a command that needs one, it turns into a program that has it.

#include "app/commands/commands.h"
#include "app/commands/effects.h"
#include "app/commands/lint.h"
#include "app/commands/passes.h"
#include "core/support/system/heap.h"
#include "core/support/system/process.h"

#include <filesystem>

using namespace fixscope;

namespace {

void prepareHeapFor(const std::string& file) {
    constexpr std::uintmax_t largeFile = 1'000'000;
    // Loading any format fills about this much or more, so none of it is wasted.
    constexpr std::uintmax_t heapPerByte = 3;
    constexpr std::uintmax_t mostHeap = 256'000'000;
    std::error_code hasNoSize;
    const std::uintmax_t size = std::filesystem::file_size(file, hasNoSize);
    if (!hasNoSize && size > largeFile) {
        prepareHeap(std::min(heapPerByte * size, mostHeap));
    }
}

ExitStatus run(const Invocation& invocation, char** arguments) {
    if (invocation.command == Invocation::Command::Validate) {
        handOver("fixscope-spirv", arguments);
    }
    if (invocation.command == Invocation::Command::Window ||
        invocation.command == Invocation::Command::Render) {
        handOver("fixscope-window", arguments);
    }
    prepareHeapFor(invocation.file);
    switch (invocation.command) {
    case Invocation::Command::Solve:
        return solveCommand(invocation);
    case Invocation::Command::Summary:
        return summaryCommand(invocation);
    case Invocation::Command::Why:
        return invocation.before.empty() ? whyCommand(invocation)
                                         : whyBeforeCommand(invocation, invocation.before);
    case Invocation::Command::Effects:
        return effectsCommand(invocation);
    case Invocation::Command::Trace:
        return traceCommand(invocation);
    case Invocation::Command::Lint:
        return lintCommand(invocation);
    case Invocation::Command::Compare:
        return compareCommand(invocation);
    case Invocation::Command::Fold:
        return foldCommand(invocation);
    case Invocation::Command::Save:
        return saveCommand(invocation);
    case Invocation::Command::Passes:
        return passesCommand(invocation);
    default:
        return listCommand();
    }
}

} // namespace

int main(int count, char** arguments) {
    return runProgram(count, arguments, run);
}

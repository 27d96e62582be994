#include "app/commands/passes.h"

#include "core/formats/hlo/dump/buffers.h"
#include "core/formats/hlo/dump/pass_log.h"
#include "core/formats/hlo/shapes.h"
#include "core/results/unit.h"
#include "core/run/pass_facts.h"
#include "core/support/error.h"
#include "core/support/system/file.h"
#include "core/support/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace fixscope {
namespace {

constexpr std::size_t buffersListed = 10;

void printHeading(const hlo::DumpedModule& module) {
    fmt::print("{}{}{}\n", module.number, module.number.empty() ? "" : " ", module.name);
}

void printPasses(const hlo::DumpedModule& module, const hlo::PassLog& log) {
    const auto count = [](char sign, std::size_t number) {
        return number == 0 ? std::string() : fmt::format("{}{}", sign, number);
    };
    fmt::print("  {:>12} {:>7} {:>7} {:>7}  {}\n", "instructions", "added", "removed", "changed",
               "pass");
    for (std::size_t at = 0; at < module.snapshots.size(); ++at) {
        const hlo::Snapshot& snapshot = module.snapshots[at];
        const hlo::PassLog::Summary& summary = log.summaries[at];
        fmt::print("  {:>12} {:>7} {:>7} {:>7}  {}{}{}\n",
                   summary.error.empty() ? std::to_string(summary.instructions) : "unreadable",
                   count('+', summary.added), count('-', summary.removed),
                   count('~', summary.changed), snapshot.pipeline,
                   snapshot.pipeline.empty() ? "" : " / ", snapshot.title);
    }
}

void printBuffers(const std::string& path) {
    const hlo::BufferAssignment assignment(readFile(path));
    fmt::print("  The largest buffers, of {} in all:\n", hlo::bytesText(assignment.totalBytes));
    const std::size_t count = std::min(assignment.buffers.size(), buffersListed);
    for (const hlo::Buffer& buffer : std::span(assignment.buffers).first(count)) {
        fmt::print(
            "  {:>12}  {:<12} %{}{} = {}{}\n", hlo::bytesText(buffer.bytes), buffer.use,
            buffer.instruction, buffer.shapeIndex, buffer.shape,
            buffer.valueCount == 1 ? "" : ", and " + countOf(buffer.valueCount - 1, "more value"));
    }
}

/// Says whether the module ever has the instruction.
bool printHistory(const hlo::DumpedModule& module, const hlo::PassLog& log,
                  const std::string& name) {
    const auto history = log.historyOf(name);
    if (history.empty()) {
        return false;
    }
    printHeading(module);
    const std::string shown = (name.starts_with('^') ? "" : "%") + name;
    for (const hlo::PassLog::Event& event : history) {
        fmt::print("  {}: {}\n", shown, log.describe(module, event));
    }
    if (history.back().kind != hlo::PassLog::Event::Kind::Removed) {
        fmt::print("  {}: still there at the end\n", shown);
    }
    return true;
}

} // namespace

ExitStatus passesCommand(const Invocation& invocation) {
    const hlo::DumpDirectory directory(invocation.file);
    const bool hasPasses = directory.mainModule().hasPasses();
    const std::string name(withoutSigil(invocation.id));
    bool isFound = name.empty();
    bool isDamaged = false;
    for (const hlo::DumpedModule& module : directory.modules) {
        if (!invocation.run.function.empty() &&
            module.name != withoutSigil(invocation.run.function)) {
            continue;
        }
        const hlo::PassLog log(module, {}, name.empty() ? nullptr : factReaderFor(invocation.run));
        for (const hlo::PassLog::Summary& summary : log.summaries) {
            if (!summary.error.empty()) {
                fmt::print(stderr, "{}\n", summary.error);
                isDamaged = true;
            }
        }
        if (!name.empty()) {
            isFound |= printHistory(module, log, name);
            continue;
        }
        printHeading(module);
        printPasses(module, log);
        if (!module.bufferAssignment.empty()) {
            printBuffers(module.bufferAssignment);
        }
    }
    if (!isFound) {
        throw InputError(fmt::format("no module here has an instruction `{}`", name));
    }
    if (!hasPasses) {
        fmt::print(stderr, "{}: note: {}\n", invocation.file, hlo::howToDumpPasses);
    }
    return isDamaged ? ExitStatus::BadInput : ExitStatus::Done;
}

} // namespace fixscope

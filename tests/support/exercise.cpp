#include "tests/support/exercise.h"

#include "core/analyses/registry.h"
#include "core/debug/facts.h"
#include "core/debug/narrator.h"
#include "core/formats/formats.h"
#include "core/open/open.h"
#include "core/results/finding.h"
#include "core/storage/json_trace/trace_reader.h"
#include "core/storage/sqlite/session_file.h"

#include <algorithm>

namespace fixscope::test {
namespace {

constexpr Moment exercisedSteps = 5'000;
constexpr Moment narratedSteps = 50;

bool isFor(std::string_view reader, std::string_view bytes) {
    if (isSession(bytes) || isTrace(bytes)) {
        return reader == (isSession(bytes) ? "session" : "trace");
    }
    const auto found = std::ranges::find_if(
        formats(), [&](const Format& format) { return format.recognises(bytes); });
    return found != formats().end() && found->name == reader;
}

void printProgram(const Program& program) {
    for (const OperationId operation : program.operations.ids()) {
        program.text(operation, Verbosity::Brief);
        program.text(operation, Verbosity::Full);
        program.caption(operation);
        program.nameScope(operation);
        program.line(operation);
        program.sourceText(program.source(operation).file);
    }
}

void printRun(const Run& run) {
    forEachFact(run.history, run.trace.end(), [](const Fact& /*fact*/) {});
    const Narrator narrator(run.history);
    for (Moment step = 1; step <= std::min(run.trace.end(), narratedSteps); ++step) {
        narrator.tell(step);
        narrator.tellQueued(step);
    }
    for (const AnalysisInfo* analysis : checkedAnalyses(*run.program)) {
        if (analysis->name == run.options.analysis && run.trace.converged) {
            analysis->check->find(run.history);
        }
    }
}

void solveEveryWay(const Run& first) {
    for (const AnalysisInfo* analysis : analyses()) {
        for (const RuleSet& rules : analysis->ruleSets) {
            try {
                if (analysis->appliesTo(*first.program)) {
                    printRun(*solveAgain(first, {.analysis = std::string(analysis->name),
                                                 .rules = std::string(rules.name),
                                                 .maxSteps = exercisedSteps}));
                }
            } catch (const InputError&) {
                continue; // One rule set may refuse a module that the next accepts.
            }
        }
    }
}

} // namespace

bool exercise(std::string_view reader, std::string_view bytes) {
    if (!isFor(reader, bytes)) {
        return false;
    }
    const bool isRecording = reader == "session" || reader == "trace";
    try {
        const Session session =
            openInput({std::string(bytes), {}, {}},
                      isRecording ? RunOptions() : RunOptions{.maxSteps = exercisedSteps});
        for (const auto& run : session.runs) {
            printProgram(*run->program);
            printRun(*run);
        }
        if (!isRecording) {
            solveEveryWay(*session.runs.front());
        }
    } catch (const InputError& error) {
        error.describe({});
    }
    return true;
}

} // namespace fixscope::test

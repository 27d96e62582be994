#include "core/session/run.h"

#include "core/debug/carrier.h"
#include "core/formats/file.h"
#include "core/session/overlay.h"
#include "core/session/session_file.h"
#include "core/session/trace_reader.h"

namespace fixscope {
namespace {

void refuseRecordedScript(const Run& run, const RunOptions& options) {
    if (run.isRecorded && options.namesScript() && options.analysis == run.options.analysis &&
        options.script == run.options.script) {
        throw InputError("that would run " + options.analysis +
                         ", and a recorded script runs only if it is named or trusted");
    }
}

void solveAsAsked(Session& session, const ReadOptions& read, const RunOptions& asked, Stated stated,
                  const std::stop_token& stop) {
    const Run& run = *session.runs.front();
    RunOptions options = overlay(run.options, asked, stated);
    const bool readsAgain = read != ReadOptions() && read != run.input->options;
    if (options == run.options && !readsAgain && !asked.namesScript()) {
        return;
    }
    if (!asked.namesScript()) {
        refuseRecordedScript(run, options);
    }
    Module module{run.input, run.program};
    if (readsAgain) {
        module = readModule(
            {run.input->bytes, run.input->path, read, allIncludes(*run.input, *run.program)}, {},
            stop);
    }
    session.runs.front() = solveModule(std::move(module), std::move(options), stop);
    session.cursor.reset();
}

} // namespace

Run::Run(std::shared_ptr<const Input> input, std::shared_ptr<const Program> program,
         RunOptions options, Trace trace, bool isRecorded)
    : input(std::move(input)), program(std::move(program)), options(std::move(options)),
      trace(std::move(trace)), history(*this->program, this->trace), isRecorded(isRecorded) {}

std::shared_ptr<const Run> solveModule(Module module, RunOptions options,
                                       const std::stop_token& stop) {
    if (options.namesScript()) {
        options.script = scriptText(options);
    } else {
        options.analysis = findAnalysis(*module.program, options.analysis).name;
        options.script.clear();
    }
    Trace trace = solve(*module.program, options, stop);
    return std::make_shared<Run>(std::move(module.input), std::move(module.program),
                                 std::move(options), std::move(trace));
}

Session openFile(const std::string& path, const ReadOptions& read, const RunOptions& options,
                 const std::stop_token& stop, Stated stated) {
    return openInput({readFile(path), path, read}, options, stop, stated);
}

bool isRecording(std::string_view bytes) {
    return isSession(bytes) || isTrace(bytes);
}

Session openInput(Input input, const RunOptions& options, const std::stop_token& stop,
                  Stated stated) {
    if (!isRecording(input.bytes)) {
        return {{solveModule(readModule(std::move(input), {}, stop), options, stop)}};
    }
    Session session = isSession(input.bytes) ? readSession(std::move(input.bytes))
                                             : Session{{readTrace(input, stop)}};
    solveAsAsked(session, input.options, options, stated, stop);
    return session;
}

Session reopen(const Run& run, std::optional<Input> edited, const std::stop_token& stop) {
    refuseRecordedScript(run, run.options);
    const std::string& path = run.input->path;
    Input input = edited ? std::move(*edited) : Input{readFile(path), path, run.input->options};
    if (isRecording(input.bytes) || run.options.pins.empty()) {
        return openInput(std::move(input), run.options, stop);
    }
    const Module module = readModule(std::move(input), {}, stop);
    RunOptions options = run.options;
    Carrier carrier(*run.program, *module.program);
    for (std::string& pin : options.pins) {
        pin = carrier.carryPin(pin);
    }
    try {
        return {{solveModule(module, options, stop)}};
    } catch (const InputError&) {
        // Only solving tells whether a pin fits, so they go back in one at a time.
        const std::vector<std::string> pins = std::exchange(options.pins, {});
        Session session{{solveModule(module, options, stop)}};
        for (const std::string& pin : pins) {
            options.pins.push_back(pin);
            try {
                session.runs.front() = solveModule(module, options, stop);
            } catch (const InputError&) {
                options.pins.pop_back();
                session.marks.idlePins.push_back(pin);
            }
        }
        return session;
    }
}

std::shared_ptr<const Run> solveWithScript(const Run& run, const std::stop_token& stop) {
    return solveModule({run.input, run.program}, run.options, stop);
}

std::shared_ptr<const Run> solveAgain(const Run& run, RunOptions options,
                                      const std::stop_token& stop) {
    refuseRecordedScript(run, options);
    return solveModule({run.input, run.program}, std::move(options), stop);
}

} // namespace fixscope

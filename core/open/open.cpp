#include "core/open/open.h"

#include "core/debug/carrier.h"
#include "core/storage/json_trace/trace_reader.h"
#include "core/storage/sqlite/session_file.h"
#include "core/storage/stored_module.h"
#include "core/support/system/file.h"

#include <algorithm>

namespace fixscope {
namespace {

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

Session openFile(const std::string& path, const ReadOptions& read, const RunOptions& options,
                 const std::stop_token& stop, Stated stated) {
    return openInput({readFile(path), path, read}, options, stop, stated);
}

bool isRecording(std::string_view bytes) {
    return isSession(bytes) || isTrace(bytes);
}

OutputPolicy outputPolicyFor(const Run& run, const std::string& opened, bool force) {
    OutputPolicy policy{run.program->sourceFiles(), force};
    policy.inputs.insert(policy.inputs.end(), {opened, run.input->path});
    for (const auto& [path, text] : allIncludes(*run.input, *run.program)) {
        policy.inputs.push_back(path);
    }
    if (run.options.namesScript()) {
        policy.inputs.push_back(run.options.analysis);
    }
    return policy;
}

Session openInput(Input input, const RunOptions& options, const std::stop_token& stop,
                  Stated stated) {
    if (!isRecording(input.bytes)) {
        input.options.suit(options.analysis);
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
    input.confinedTo = run.input->confinedTo;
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

RunOptions overlay(const RunOptions& had, const RunOptions& asked, Stated stated) {
    const RunOptions usual;
    RunOptions options = had;
    if (!asked.analysis.empty() && (asked.analysis != options.analysis || asked.namesScript())) {
        // Rules and pins belong to one analysis, so they do not carry over to another.
        options = {asked.analysis, usual.rules, options.order, options.function,
                   options.specializations};
    }
    const auto take = [&]<typename Field>(Field RunOptions::* field, bool isStated = false) {
        if (isStated || asked.*field != usual.*field) {
            options.*field = asked.*field;
        }
    };
    take(&RunOptions::rules, stated.rules);
    take(&RunOptions::order, stated.order);
    take(&RunOptions::function);
    take(&RunOptions::specializations);
    take(&RunOptions::maxSteps);
    for (const std::string& pin : asked.pins) {
        if (std::ranges::count(options.pins, pin) == 0) {
            options.pins.push_back(pin);
        }
    }
    if (options != had) {
        options.choices = asked.choices;
    }
    return options;
}

} // namespace fixscope

#include "core/run/run.h"

#include "core/analyses/registry.h"
#include "core/support/error.h"

namespace fixscope {

void refuseRecordedScript(const Run& run, const RunOptions& options) {
    if (run.isRecorded && options.namesScript() && options.analysis == run.options.analysis &&
        options.script == run.options.script) {
        throw InputError("that would run " + options.analysis +
                         ", and a recorded script runs only if it is named or trusted");
    }
}

Run::Run(std::shared_ptr<const Input> input, std::shared_ptr<const Program> program,
         RunOptions options, Trace trace, bool isRecorded)
    : input(std::move(input)), program(std::move(program)), options(std::move(options)),
      trace(std::move(trace)), history(*this->program, this->trace), isRecorded(isRecorded) {}

std::shared_ptr<const Run> solveModule(Module module, RunOptions options,
                                       const std::stop_token& stop) {
    // Pins that were given with no analysis are meant for the format's default one.
    if (std::exchange(options.prefersLeading, false) && options.analysis.empty() &&
        options.pins.empty()) {
        for (const AnalysisInfo* analysis : analyses()) {
            if (analysis->leads != nullptr && analysis->appliesTo(*module.program) &&
                analysis->leads(*module.program)) {
                options.analysis = analysis->name;
            }
        }
    }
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

std::shared_ptr<const Run> solveWithScript(const Run& run, const std::stop_token& stop) {
    return solveModule({run.input, run.program}, run.options, stop);
}

std::shared_ptr<const Run> solveAgain(const Run& run, RunOptions options,
                                      const std::stop_token& stop) {
    refuseRecordedScript(run, options);
    return solveModule({run.input, run.program}, std::move(options), stop);
}

} // namespace fixscope

#include "core/session/run.h"

#include "core/formats/file.h"
#include "core/formats/formats.h"

namespace fixscope {
namespace {

std::shared_ptr<const Run> solveModule(std::shared_ptr<const Input> input,
                                       std::shared_ptr<const Program> program, RunOptions options,
                                       const std::stop_token& stop) {
    if (!options.namesScript()) {
        options.analysis = findAnalysis(*program, options.analysis).name;
    }
    Trace trace = solve(*program, options, stop);
    return std::make_shared<Run>(std::move(input), std::move(program), std::move(options),
                                 std::move(trace));
}

} // namespace

Run::Run(std::shared_ptr<const Input> input, std::shared_ptr<const Program> program,
         RunOptions options, Trace trace, bool isRecorded)
    : input(std::move(input)), program(std::move(program)), options(std::move(options)),
      trace(std::move(trace)), history(*this->program, this->trace), isRecorded(isRecorded) {}

Session openFile(const std::string& path, const ReadOptions& read, const RunOptions& options,
                 const std::stop_token& stop, Stated stated) {
    return openInput({readFile(path), path, read}, options, stop, stated);
}

Session openInput(Input input, const RunOptions& options, const std::stop_token& stop,
                  Stated /*stated*/) {
    auto kept = std::make_shared<const Input>(input);
    return {{solveModule(std::move(kept), readProgram(std::move(input)), options, stop)}};
}

std::shared_ptr<const Run> solveAgain(const Run& run, RunOptions options,
                                      const std::stop_token& stop) {
    return solveModule(run.input, run.program, std::move(options), stop);
}

} // namespace fixscope

#include "core/storage/stored_module.h"

#include "core/formats/formats.h"
#include "core/storage/json_trace/trace_reader.h"

namespace fixscope {

Module readModule(Input input, std::string compiled, const std::stop_token& stop) {
    auto kept = std::make_shared<const Input>(input);
    if (isTrace(input.bytes)) {
        return {kept, readTraceGraph(input.bytes)};
    }
    if (compiled.empty()) {
        input.stop = stop;
        return {kept, readProgram(std::move(input))};
    }
    std::unique_ptr<Program> program = readProgram({compiled, input.path, {}, input.includes});
    program->compiled = std::move(compiled);
    return {kept, std::move(program)};
}

std::map<std::string, std::string> allIncludes(const Input& input, const Program& program) {
    std::map<std::string, std::string> includes = input.includes;
    includes.insert(program.includes.begin(), program.includes.end());
    return includes;
}

} // namespace fixscope

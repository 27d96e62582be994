#include "core/run/sources.h"

#include "core/formats/shader/read.h"

namespace fixscope {

bool isSourceText(std::string_view text) {
    return shader::recognises(text);
}

SourceLines sourceLinesOf(const Run& run) {
    return SourceLines(*run.program, [input = run.input](const std::string& file) {
        return sourceOnDisk(file, *input);
    });
}

} // namespace fixscope

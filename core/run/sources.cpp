#include "core/run/sources.h"

namespace fixscope {

SourceLines sourceLinesOf(const Run& run) {
    return SourceLines(*run.program, [input = run.input](const std::string& file) {
        return sourceOnDisk(file, *input);
    });
}

} // namespace fixscope

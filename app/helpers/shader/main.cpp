// `fixscope-shader` performs the jobs that core/formats/shader/job.h describes.

#include "app/helpers/shader/tools.h"
#include "core/formats/spirv/module.h"
#include "core/support/system/process.h"

using namespace fixscope;

namespace {

/// A macro can expand without end. Real shaders need megabytes.
constexpr std::size_t mostBytes = std::size_t{4} << 30U;

shader::Outcome perform(const shader::Job& job) {
    try {
        if (job.isSource) {
            return shader::compileWithGlslang(job.input);
        }
        return {std::string(spirv::bytesOf(
            shader::optimise(spirv::wordsIn(job.input.bytes), job.input.options.prepare)))};
    } catch (const InputError& error) {
        return shader::failure(error);
    } catch (const std::bad_alloc&) {
        return shader::failure(InputError("compiling this needs more than 4 GB of memory"));
    }
}

} // namespace

int main() {
    limitMemory(mostBytes);
    shader::serveJobs(perform);
}

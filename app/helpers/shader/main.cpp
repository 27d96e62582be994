// `fixscope-shader` performs the jobs that core/formats/shader/job.h describes.

#include "app/helpers/shader/tools.h"
#include "core/formats/spirv/module.h"
#include "core/support/system/process.h"

using namespace fixscope;

namespace {

/// A macro can expand without end. Real shaders need megabytes.
constexpr std::size_t mostBytes = std::size_t{4} << 30U;

shader::Outcome perform(const shader::Job& job) {
    shader::Outcome outcome;
    try {
        std::vector<spirv::Word> words = job.isSource ? shader::compile(job.input, outcome.includes)
                                                      : spirv::wordsIn(job.input.bytes);
        if (!job.input.options.prepare.empty()) {
            words = shader::optimise(words, job.input.options.prepare);
        }
        outcome.module = spirv::bytesOf(words);
    } catch (const InputError& error) {
        outcome = {{}, {}, error.what(), error.file(), error.place()};
    } catch (const std::bad_alloc&) {
        outcome = {{}, {}, "compiling this needs more than 4 GB of memory"};
    }
    return outcome;
}

} // namespace

int main() {
    limitMemory(mostBytes);
    shader::serveJobs(perform);
}

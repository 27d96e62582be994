// `fixscope-shader` does one job from core/formats/shader/job.h, and exits.

#include "app/helpers/shader/tools.h"
#include "core/formats/spirv/module.h"

#include <csignal>
#include <iostream>
#include <sys/resource.h>
#include <unistd.h>

using namespace fixscope;

namespace {

/// A macro can expand without end. Real shaders need seconds and megabytes.
constexpr rlim_t mostSeconds = 120;
constexpr rlim_t mostBytes = rlim_t{4} << 30U;

shader::Outcome perform(const shader::Job& job) {
    shader::Outcome outcome;
    try {
        std::vector<spirv::Word> words = job.isSource ? shader::compile(job.input, outcome.includes)
                                                      : spirv::wordsIn(job.input.bytes);
        if (!job.input.options.prepare.empty()) {
            words = shader::optimise(words, job.input.options.prepare);
        }
        outcome.module = spirv::bytesOf(words);
    } catch (const shader::IncludedError& error) {
        outcome = {{}, {}, error.what(), error.file, error.place()};
    } catch (const InputError& error) {
        outcome = {{}, {}, error.what(), {}, error.place()};
    } catch (const std::bad_alloc&) {
        outcome = {{}, {}, "compiling this needs more than 4 GB of memory"};
    }
    return outcome;
}

void limitTime() {
    static const std::string reply =
        shader::encode(shader::Outcome{{}, {}, "compiling this takes more than two minutes"}) +
        '\n';
    std::signal(SIGXCPU,
                [](int) { _exit(write(STDOUT_FILENO, reply.data(), reply.size()) < 0 ? 2 : 1); });
    const rlimit time{mostSeconds, mostSeconds + 1};
    setrlimit(RLIMIT_CPU, &time);
}

} // namespace

int main() {
    limitTime();
#ifndef FIXSCOPE_SANITIZED
    const rlimit memory{mostBytes, mostBytes};
    setrlimit(RLIMIT_AS, &memory);
#endif
    std::ios::sync_with_stdio(false);
    std::string request;
    std::getline(std::cin, request);
    const auto job = shader::decodeJob(request);
    if (!job) {
        std::cerr << "fixscope-shader is a part of Fixscope, and is not run by hand.\n";
        return 2;
    }
    std::cout << shader::encode(perform(*job)) << '\n';
}

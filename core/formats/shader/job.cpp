#include "core/formats/shader/job.h"

#include "core/support/system/process.h"

#include <algorithm>
#include <fmt/format.h>

namespace fixscope::shader {
namespace {

/// A macro can expand without end. Real shaders need seconds.
constexpr std::chrono::minutes longestCompile{2};

/// Writes numbers as they lie in memory, and each text or list after its length.
struct Packer {
    void operator()(std::uint64_t number) {
        message.append(reinterpret_cast<const char*>(&number), sizeof number);
    }
    void operator()(const std::string& text) {
        (*this)(text.size());
        message += text;
    }
    void operator()(const std::pair<const std::string, std::string>& entry) {
        (*this)(entry.first);
        (*this)(entry.second);
    }
    void operator()(const std::ranges::range auto& list) {
        (*this)(list.size());
        std::ranges::for_each(list, std::ref(*this));
    }

    std::string message;
};

struct Unpacker {
    std::string_view take(std::size_t count) {
        const std::string_view taken = rest.substr(0, count);
        rest.remove_prefix(taken.size());
        return taken;
    }
    std::uint64_t number() {
        std::uint64_t wide = 0;
        take(sizeof wide).copy(reinterpret_cast<char*>(&wide), sizeof wide);
        return wide;
    }
    template <std::integral Number>
    void operator()(Number& read) {
        read = static_cast<Number>(number());
    }
    void operator()(std::string& text) { text = take(number()); }
    void operator()(std::vector<std::string>& list) {
        for (std::uint64_t count = number(); count > 0 && !rest.empty(); --count) {
            (*this)(list.emplace_back());
        }
    }
    void operator()(std::map<std::string, std::string>& texts) {
        for (std::uint64_t count = number(); count > 0 && !rest.empty(); --count) {
            (*this)(texts[std::string(take(number()))]);
        }
    }

    std::string_view rest;
};

/// Passes each field to a Packer or an Unpacker, and returns that.
template <typename Archive>
Archive transfer(Archive archive, auto&... fields) {
    (archive(fields), ...);
    return archive;
}

auto transferAll(auto archive, Job& job) {
    auto& [prepare, stage, entry, defines, includeFolders] = job.input.options;
    return transfer(archive, job.isSource, job.input.bytes, job.input.path, job.input.includes,
                    job.input.confinedTo, prepare, stage, entry, defines, includeFolders);
}

auto transferAll(auto archive, Outcome& outcome) {
    return transfer(archive, outcome.module, outcome.includes, outcome.error, outcome.errorFile,
                    outcome.errorPlace.line, outcome.errorPlace.column);
}

} // namespace

void serveJobs(Outcome (*perform)(const Job&)) {
    serveRequests([perform](const std::string& request) {
        Job job;
        transferAll(Unpacker{request}, job);
        Outcome outcome = perform(job);
        return transferAll(Packer(), outcome).message;
    });
}

Outcome run(Job job) {
    Process worker(companionPath("fixscope-shader"));
    if (!worker.isRunning()) {
        throw InputError("cannot start " + companionPath("fixscope-shader"));
    }
    const WaitLimit limit(job.input.stop, longestCompile);
    const auto reply = worker.ask(transferAll(Packer(), job).message, limit);
    if (!reply && limit.isOverdue()) {
        throw InputError("compiling this takes more than two minutes");
    }
    if (!reply) {
        throw InputError(fmt::format("{} {} on this input",
                                     job.isSource ? "glslang" : "the SPIR-V optimiser",
                                     limit.stop.stop_requested() ? "was stopped" : "crashed"));
    }
    Outcome outcome;
    transferAll(Unpacker{*reply}, outcome);
    if (outcome.module.empty()) {
        throw InputError(outcome.errorFile, outcome.errorPlace, outcome.error);
    }
    return outcome;
}

} // namespace fixscope::shader

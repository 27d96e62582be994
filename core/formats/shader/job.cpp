#include "core/formats/shader/job.h"

#include "core/support/system/process.h"

#include <algorithm>
#include <fmt/format.h>
#include <memory>
#include <mutex>

namespace fixscope::shader {
namespace {

/// glslang does not free all that a compilation allocates.
constexpr std::size_t jobsForOneWorker = 1000;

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
    auto& [prepare, stage, entry, defines, includeFolders, language, compiler, keepsRegions] =
        job.input.options;
    return transfer(std::move(archive), job.isSource, job.input.bytes, job.input.path,
                    job.input.includes, job.input.confinedTo, prepare, stage, entry, defines,
                    includeFolders, language);
}

auto transferAll(auto archive, Outcome& outcome) {
    return transfer(std::move(archive), outcome.module, outcome.includes, outcome.error,
                    outcome.errorFile, outcome.errorPlace.line, outcome.errorPlace.column,
                    outcome.needsNewerCompiler, outcome.lacksEntryPoint);
}

/// Keeps workers running between jobs. glslang takes some 90 ms to set up its built-in functions
/// for each version of the language, and then only a few for each shader.
class WorkerPool {
public:
    struct Worker {
        std::unique_ptr<Process> process;
        std::size_t jobsDone = 0;
    };

    static Worker start() { return {std::make_unique<Process>(companionPath("fixscope-shader"))}; }

    Worker take() {
        std::unique_lock lock(m_mutex);
        if (m_idle.empty()) {
            lock.unlock();
            return start();
        }
        Worker worker = std::move(m_idle.back());
        m_idle.pop_back();
        return worker;
    }

    void giveBack(Worker worker) {
        if (++worker.jobsDone < jobsForOneWorker) {
            const std::scoped_lock lock(m_mutex);
            m_idle.push_back(std::move(worker));
        }
    }

private:
    std::mutex m_mutex;
    std::vector<Worker> m_idle;
};

} // namespace

void serveJobs(Outcome (*perform)(const Job&)) {
    serveRequests([perform](const std::string& request) {
        Job job;
        transferAll(Unpacker{request}, job);
        Outcome outcome = perform(job);
        return transferAll(Packer(), outcome).message;
    });
}

Outcome failure(const InputError& error, std::string_view log) {
    const auto says = [log](std::string_view words) {
        return log.find(words) != std::string_view::npos;
    };
    return {{},
            {},
            error.what(),
            error.file(),
            error.place(),
            says("extension not supported") || says("version not supported") ||
                says("unrecognized command-line option")};
}

Outcome run(Job job) {
    static WorkerPool pool;
    WorkerPool::Worker worker = pool.take();
    if (!worker.process->isRunning()) {
        throw InputError("cannot start " + companionPath("fixscope-shader"));
    }
    const WaitLimit limit(job.input.stop, longestCompile);
    const std::string request = transferAll(Packer(), job).message;
    std::optional<std::string> reply = worker.process->ask(request, limit);
    // A worker that has done other jobs may have died of one of those, or of something else.
    if (!reply && worker.jobsDone > 0 && !limit.isOverdue() && !limit.stop.stop_requested()) {
        worker = WorkerPool::start();
        reply = worker.process->ask(request, limit);
    }
    if (!reply && limit.isOverdue()) {
        throw InputError("compiling this takes more than two minutes");
    }
    const std::string_view tool = job.isSource ? "glslang" : "the SPIR-V optimiser";
    if (limit.stop.stop_requested() && !reply) {
        throw InputError(fmt::format("{} was stopped on this input", tool));
    }
    Outcome outcome{.error = fmt::format("{} crashed on this input", tool),
                    .needsNewerCompiler = true};
    if (reply) {
        transferAll(Unpacker{*reply}, outcome);
        pool.giveBack(std::move(worker));
    }
    return outcome;
}

} // namespace fixscope::shader

#include "core/formats/shader/job.h"

#include "core/ir/process.h"

#include <array>
#include <cstring>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace fixscope::shader {
namespace {

using Texts = std::map<std::string, std::string>;

/// Writes numbers as they lie in memory, and each text or list after its length.
struct Packer {
    void operator()(std::integral auto number) {
        const std::uint64_t wide = number;
        message.append(reinterpret_cast<const char*>(&wide), sizeof wide);
    }
    void operator()(const std::string& text) {
        (*this)(text.size());
        message += text;
    }
    void operator()(const std::vector<std::string>& list) {
        (*this)(list.size());
        for (const std::string& text : list) {
            (*this)(text);
        }
    }
    void operator()(const Texts& texts) {
        (*this)(texts.size());
        for (const auto& [name, text] : texts) {
            (*this)(name);
            (*this)(text);
        }
    }

    std::string message;
};

struct Unpacker {
    std::string_view take(std::size_t count) {
        isWhole &= count <= rest.size();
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
        for (std::uint64_t count = number(); count > 0 && isWhole; --count) {
            (*this)(list.emplace_back());
        }
    }
    void operator()(Texts& texts) {
        for (std::uint64_t count = number(); count > 0 && isWhole; --count) {
            (*this)(texts[std::string(take(number()))]);
        }
    }

    std::string_view rest;
    bool isWhole = true;
};

void transfer(auto& archive, auto&... fields) {
    (archive(fields), ...);
}

void transferAll(auto& archive, Job& job) {
    auto& [prepare, stage, entry, defines, includeFolders] = job.input.options;
    transfer(archive, job.isSource, job.input.bytes, job.input.path, job.input.includes, prepare,
             stage, entry, defines, includeFolders);
}

void transferAll(auto& archive, Outcome& outcome) {
    transfer(archive, outcome.module, outcome.includes, outcome.error, outcome.errorFile,
             outcome.errorPlace.line, outcome.errorPlace.column);
}

std::string pack(auto& message) {
    Packer packer;
    transferAll(packer, message);
    return std::move(packer.message);
}

template <typename Message>
std::optional<Message> unpack(std::string_view bytes) {
    Unpacker unpacker{bytes};
    Message message;
    transferAll(unpacker, message);
    return unpacker.isWhole ? std::optional(std::move(message)) : std::nullopt;
}

/// A file that lives in memory. Unlike a pipe, it never makes its writer wait for its reader.
class Mailbox {
public:
    explicit Mailbox(std::string_view content = {})
        : m_descriptor(memfd_create("shader", MFD_CLOEXEC)) {
        if (pwrite(m_descriptor, content.data(), content.size(), 0) != std::ssize(content)) {
            throw InputError(fmt::format("cannot talk to the compiler: {}", std::strerror(errno)));
        }
    }
    Mailbox(const Mailbox&) = delete;
    Mailbox& operator=(const Mailbox&) = delete;
    ~Mailbox() { close(m_descriptor); }

    int descriptor() const { return m_descriptor; }
    std::string content() const {
        std::string bytes(static_cast<std::size_t>(lseek(m_descriptor, 0, SEEK_END)), '\0');
        const bool isRead = pread(m_descriptor, bytes.data(), bytes.size(), 0) == std::ssize(bytes);
        return isRead ? bytes : std::string();
    }

private:
    int m_descriptor;
};

} // namespace

std::string encode(Job job) {
    return pack(job);
}

std::string encode(Outcome outcome) {
    return pack(outcome);
}

std::optional<Job> decodeJob(std::string_view message) {
    return unpack<Job>(message);
}

std::optional<Outcome> decodeOutcome(std::string_view message) {
    return unpack<Outcome>(message);
}

Outcome run(Job job) {
    const std::string_view tool = job.isSource ? "glslang" : "the SPIR-V optimiser";
    const Mailbox request(encode(std::move(job)));
    const Mailbox reply;
    std::string program = companionPath("fixscope-shader");
    const std::array<char*, 2> arguments{program.data(), nullptr};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, request.descriptor(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, reply.descriptor(), STDOUT_FILENO);
    pid_t child = 0;
    const int error =
        posix_spawn(&child, program.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) {
        throw InputError(fmt::format("cannot start {}: {}", program, std::strerror(error)));
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    std::optional<Outcome> outcome = decodeOutcome(reply.content());
    if (!outcome) {
        const bool isLate = WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU;
        throw InputError(
            fmt::format("{} {} on this input", tool, isLate ? "took too long" : "crashed"));
    }
    if (outcome->module.empty()) {
        throw InputError(outcome->errorFile, outcome->errorPlace, outcome->error);
    }
    return std::move(*outcome);
}

} // namespace fixscope::shader

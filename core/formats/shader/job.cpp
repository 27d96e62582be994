#include "core/formats/shader/job.h"

#include "core/support/system/worker.h"

#include <fmt/format.h>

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

/// A message is one line, so a backslash stands before each of its own and for each line end.
std::string pack(auto& message) {
    Packer packer;
    transferAll(packer, message);
    std::string line;
    for (const char byte : packer.message) {
        if (byte == '\n' || byte == '\\') {
            line += '\\';
        }
        line += byte == '\n' ? 'n' : byte;
    }
    return line;
}

template <typename Message>
std::optional<Message> unpack(std::string_view line) {
    std::string bytes;
    for (bool isEscaped = false; const char byte : line) {
        if (isEscaped || byte != '\\') {
            bytes += isEscaped && byte == 'n' ? '\n' : byte;
        }
        isEscaped = !isEscaped && byte == '\\';
    }
    Unpacker unpacker{bytes};
    Message message;
    transferAll(unpacker, message);
    return unpacker.isWhole ? std::optional(std::move(message)) : std::nullopt;
}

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
    Worker worker("fixscope-shader");
    if (!worker.isRunning()) {
        throw InputError("cannot start " + companionPath("fixscope-shader"));
    }
    const std::stop_token stop = job.input.stop;
    std::optional<Outcome> outcome =
        decodeOutcome(worker.ask(encode(std::move(job)), stop).value_or(""));
    if (!outcome) {
        throw InputError(fmt::format("{} {} on this input", tool,
                                     stop.stop_requested() ? "was stopped" : "crashed"));
    }
    if (outcome->module.empty()) {
        throw InputError(outcome->errorFile, outcome->errorPlace, outcome->error);
    }
    return std::move(*outcome);
}

} // namespace fixscope::shader

#include "core/formats/formats.h"

#include "core/formats/bril/read.h"
#include "core/formats/hlo/read.h"
#include "core/formats/llvm/read.h"
#include "core/formats/mlir/read.h"
#include "core/formats/pass_log/log.h"
#include "core/formats/pasted.h"
#include "core/formats/shader/read.h"
#include "core/formats/spirv/read.h"
#include "core/support/error.h"
#include "core/support/system/file.h"

#include <algorithm>
#include <array>

namespace fixscope {
namespace {

constexpr std::array allFormats{
    Format{"spirv", "SPIR-V binary", spirv::isBinary, spirv::readBinary},
    Format{"pass-log", "LLVM and MLIR pass logs", pass_log::recognises, pass_log::read},
    Format{"spirv-assembly", "SPIR-V assembly", spirv::isAssembly, spirv::readAssembly},
    Format{"hlo", "XLA HLO text", hlo::recognises, hlo::read},
    Format{"mlir", "MLIR", mlir::recognises, mlir::read},
    Format{"llvm", "LLVM IR", llvm::recognises, llvm::read},
    Format{"wgsl", "WGSL", shader::isWgsl, shader::read},
    Format{"bril", "Bril", bril::recognises, bril::read},
    Format{"shader", "GLSL, HLSL and Slang", shader::recognises, shader::read},
};

/// Null if there is none.
const Format* formatOf(std::string_view bytes) {
    const auto* found = std::ranges::find_if(
        allFormats, [&](const Format& format) { return format.recognises(bytes); });
    return found == allFormats.end() ? nullptr : found;
}

[[noreturn]] void refuseUnknown(std::string_view bytes) {
    if (bytes.find_first_not_of(" \t\r\n") == std::string::npos) {
        throw InputError({1, 1}, "the file is empty");
    }

    std::string titles;
    for (const Format& format : allFormats) {
        titles += (titles.empty() ? "" : ", ") + std::string(format.title);
    }
    throw InputError({1, 1}, "this is none of the formats that Fixscope reads: " + titles);
}

/// A second try needs a copy of the text. A large one that begins as a module is spared that.
bool mayBeWrapped(std::string_view bytes) {
    const std::string_view start = bytes.substr(0, std::size_t{1} << 20U);
    return start.find('\0') == std::string_view::npos &&
           (start.size() == bytes.size() || start.find("\x1B[") != std::string_view::npos);
}

} // namespace

std::span<const Format> formats() {
    return allFormats;
}

/// A text is unwrapped only if it cannot be read as it is, so no module is ever changed by that.
std::unique_ptr<Program> readProgram(Input input) {
    const Format* format = formatOf(input.bytes);
    if (format == nullptr && !input.options.language.empty()) {
        return shader::read(std::move(input));
    }
    if (format != nullptr && !mayBeWrapped(input.bytes)) {
        return format->read(std::move(input));
    }
    try {
        if (format == nullptr) {
            refuseUnknown(input.bytes);
        }
        return format->read(Input(input));
    } catch (const InputError&) {
        if (input.bytes.find('\0') != std::string::npos) {
            throw;
        }
        std::string inner = unwrapPasted(
            input.bytes, [](std::string_view text) { return formatOf(text) != nullptr; });
        format = formatOf(inner);
        if (format == nullptr || inner == input.bytes || inner == input.bytes + '\n') {
            throw;
        }
        input.bytes = std::move(inner);
    }
    return format->read(std::move(input));
}

std::unique_ptr<Program> openProgram(const std::string& path, const ReadOptions& options) {
    return readProgram({readFile(path), path, options});
}

} // namespace fixscope

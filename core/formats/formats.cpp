#include "core/formats/formats.h"

#include "core/formats/bril/read.h"
#include "core/formats/hlo/read.h"
#include "core/formats/llvm/read.h"
#include "core/formats/mlir/read.h"
#include "core/formats/shader/read.h"
#include "core/formats/spirv/read.h"
#include "core/support/error.h"
#include "core/support/place.h"
#include "core/support/system/file.h"

#include <algorithm>
#include <array>

namespace fixscope {
namespace {

constexpr std::array allFormats{
    Format{"spirv", "SPIR-V binary", spirv::isBinary, spirv::readBinary},
    Format{"spirv-assembly", "SPIR-V assembly", spirv::isAssembly, spirv::readAssembly},
    Format{"hlo", "XLA HLO text", hlo::recognises, hlo::read},
    Format{"mlir", "MLIR", mlir::recognises, mlir::read},
    Format{"llvm", "LLVM IR", llvm::recognises, llvm::read},
    Format{"bril", "Bril", bril::recognises, bril::read},
    Format{"shader", "GLSL and HLSL", shader::recognises, shader::read},
};

std::unique_ptr<Program> readAnyFormat(Input input) {
    if (input.bytes.find_first_not_of(" \t\r\n") == std::string::npos) {
        throw InputError({1, 1}, "the file is empty");
    }
    std::string titles;
    for (const Format& format : allFormats) {
        if (format.recognises(input.bytes)) {
            return format.read(std::move(input));
        }
        titles += (titles.empty() ? "" : ", ") + std::string(format.title);
    }
    throw InputError({1, 1}, "this is none of the formats that Fixscope reads: " + titles);
}

std::optional<InputError::Place> firstColourCode(std::string_view bytes) {
    const std::string_view start = bytes.substr(0, std::size_t{1} << 14U);
    const std::size_t code = start.find("\x1B[");
    return code < start.find('\0') ? std::optional(placeIn(start, code)) : std::nullopt;
}

} // namespace

std::span<const Format> formats() {
    return allFormats;
}

std::unique_ptr<Program> readProgram(Input input) {
    const std::optional<InputError::Place> colour = firstColourCode(input.bytes);
    try {
        return readAnyFormat(std::move(input));
    } catch (const InputError& error) {
        if (!colour || (error.place().line != colour->line && error.place().line != 1)) {
            throw;
        }
        throw InputError(*colour,
                         "the text has a terminal's colour codes; save it with colour turned off");
    }
}

std::unique_ptr<Program> openProgram(const std::string& path, const ReadOptions& options) {
    return readProgram({readFile(path), path, options});
}

} // namespace fixscope

#include "core/formats/formats.h"

#include "core/formats/bril/read.h"
#include "core/formats/file.h"
#include "core/formats/hlo/read.h"
#include "core/formats/llvm/read.h"
#include "core/formats/mlir/read.h"
#include "core/formats/place.h"
#include "core/formats/shader/read.h"
#include "core/formats/spirv/read.h"
#include "core/ir/error.h"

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

} // namespace

std::span<const Format> formats() {
    return allFormats;
}

std::unique_ptr<Program> readProgram(Input input) {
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
    const std::string_view text = input.bytes;
    if (const std::size_t code = text.find("\x1B["); code < text.find('\0')) {
        throw InputError(placeIn(text, code),
                         "the text has a terminal's colour codes; save it with colour turned off");
    }
    throw InputError({1, 1}, "this is none of the formats that Fixscope reads: " + titles);
}

std::unique_ptr<Program> openProgram(const std::string& path, const ReadOptions& options) {
    return readProgram({readFile(path), path, options});
}

} // namespace fixscope

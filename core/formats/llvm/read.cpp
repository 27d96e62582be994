#include "core/formats/llvm/read.h"

#include "core/formats/prescan.h"
#include "core/support/error.h"
#include "core/support/system/plugin.h"

#include <algorithm>
#include <array>

namespace fixscope::llvm {
namespace {

constexpr Plugin readerPlugin{"fixscope-llvm.so", "fixscopeParseLlvm", "LLVM IR",
                              "llvm-22-dev (or any from 19 on) and libzstd-dev"};

} // namespace

bool recognises(std::string_view bytes) {
    if (isBitcode(bytes)) {
        return true;
    }
    const std::string_view text = afterComments(bytes, ";");
    constexpr std::array keywords{"define ",         "define\t", "declare ",     "declare\t",
                                  "source_filename", "target ",  "attributes #", "module asm"};
    if (std::ranges::any_of(keywords, [&](const char* word) { return text.starts_with(word); })) {
        return true;
    }
    // A global, a type, a comdat or metadata: `@name =`.
    if (text.empty() || std::string_view("@%$!").find(text[0]) == std::string_view::npos) {
        return false;
    }
    const std::size_t nameEnd = text.substr(1).starts_with('"') ? text.find('"', 2) : 0;
    const std::size_t equals = text.find_first_of("=({\n", nameEnd);
    if (equals == std::string_view::npos || text[equals] != '=') {
        return false;
    }
    return text[0] != '%' || afterComments(text.substr(equals + 1), ";").starts_with("type");
}

std::unique_ptr<Program> read(Input&& input) {
    const std::string& passes = input.options.prepare;
    if (!passes.empty() && passes != "mem2reg") {
        throw InputError("--prepare has no pass `" + passes + "` for LLVM IR; it has mem2reg");
    }
    if (!isBitcode(input.bytes)) {
        checkNesting(input.bytes, ";");
    }
    std::unique_ptr<Program> program;
    reinterpret_cast<Parse*>(readerPlugin.load())(input.bytes, !passes.empty(), program);
    return program;
}

} // namespace fixscope::llvm

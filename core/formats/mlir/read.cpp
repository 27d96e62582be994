#include "core/formats/mlir/read.h"

#include "core/formats/mlir/module.h"
#include "core/formats/prescan.h"
#include "core/support/error.h"
#include "core/support/system/plugin.h"

#include <algorithm>

namespace fixscope::mlir {
namespace {

constexpr Plugin parserPlugin{"fixscope-mlir.so", "fixscopeParseMlir", "MLIR",
                              "libmlir-22-dev and llvm-22-dev (or any from 19 on)"};

std::string_view afterBlanks(std::string_view text) {
    return afterComments(text, "//");
}

/// How many bytes at the start of `text` could be an operation's name or an alias.
std::size_t wordLength(std::string_view text) {
    const auto end = std::ranges::find_if_not(text, [](unsigned char byte) {
        return std::isalnum(byte) != 0 || byte == '_' || byte == '.' || byte == '$';
    });
    return static_cast<std::size_t>(end - text.begin());
}

} // namespace

bool recognises(std::string_view bytes) {
    if (bytes.starts_with(bytecodeMagic)) {
        return true;
    }
    std::string_view text = afterBlanks(bytes);
    const bool isAlias = text.starts_with('#') || text.starts_with('!');
    const bool isGeneric = text.starts_with('"');
    text.remove_prefix(isAlias || isGeneric ? 1 : 0);
    const std::string_view word = text.substr(0, wordLength(text));
    const std::string_view rest = afterBlanks(text.substr(word.size()));
    if (word.empty() || std::isdigit(static_cast<unsigned char>(word.front())) != 0) {
        return false;
    }
    if (isAlias) {
        return rest.starts_with('=') && !afterBlanks(rest.substr(1)).starts_with("!{");
    }
    const bool hasDialect = word.find('.') != std::string_view::npos;
    if (isGeneric) {
        return hasDialect && rest.starts_with('"');
    }
    const bool opensSymbol = rest.starts_with('@') || rest.starts_with('{') ||
                             rest.starts_with("attributes") || rest.starts_with("private") ||
                             rest.starts_with("public");
    return word == "func.func" || ((word == "module" || hasDialect) && opensSymbol);
}

std::unique_ptr<Program> read(Input&& input) {
    if (!input.options.prepare.empty()) {
        throw InputError("--prepare has no passes for MLIR");
    }
    if (!input.bytes.starts_with(bytecodeMagic)) {
        checkNesting(input.bytes, "//");
    }
    auto module = std::make_unique<Module>();
    module->file = std::move(input.bytes);
    reinterpret_cast<Parse*>(parserPlugin.load())(*module);
    module->finish();
    return module;
}

} // namespace fixscope::mlir

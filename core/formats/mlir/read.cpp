#include "core/formats/mlir/read.h"

#include "core/formats/mlir/blocks/module.h"
#include "core/formats/mlir/lexer.h"
#include "core/formats/mlir/module.h"
#include "core/formats/mlir/stablehlo/read.h"
#include "core/formats/mlir/stablehlo/translation.h"
#include "core/formats/prescan.h"
#include "core/support/error.h"
#include "core/support/system/plugin.h"

#include <algorithm>
#include <array>
#include <cctype>

namespace fixscope::mlir {
namespace {

constexpr std::string_view packages = "libmlir-22-dev and llvm-22-dev (or any from 19 on)";
/// The small plugin has next to no dialects, and loads at once. The large one has all of MLIR's.
constexpr Plugin smallPlugin{"fixscope-mlir.so", "fixscopeParseMlir", "MLIR", packages};
constexpr Plugin largePlugin{"fixscope-mlir-dialects.so", "fixscopeParseMlir", "MLIR", packages};
constexpr Plugin blocksPlugin{largePlugin.file, "fixscopeParseMlirBlocks", "MLIR", packages};

template <typename Parsed>
std::unique_ptr<Parsed> parseWith(const Plugin& plugin, std::string bytes) {
    auto module = std::make_unique<Parsed>();
    module->file = std::move(bytes);
    reinterpret_cast<void (*)(Parsed&)>(plugin.load())(*module);
    module->finish();
    return module;
}

/// A quick look, which only decides which plugin is tried first.
bool mayBeOfFramework(std::string_view bytes) {
    constexpr std::array marks{"\"tf", " tf_", "!tf_", "hlo.", "sdy."};
    return bytes.starts_with(bytecodeMagic) || std::ranges::any_of(marks, [&](const char* mark) {
               return bytes.find(mark) != bytes.npos;
           });
}

bool isTensorFlow(const Module& module) {
    const auto isItsOperation = [](std::string_view name) {
        return name.starts_with("tf.") || name.starts_with("tf_") || name.starts_with("tfl.");
    };
    return std::ranges::any_of(module.names, isItsOperation) ||
           std::ranges::any_of(module.values.ids(),
                               [&](ValueId value) { return module.isResource(value); });
}

} // namespace

bool recognises(std::string_view bytes) {
    if (bytes.starts_with(bytecodeMagic)) {
        return true;
    }
    Lexer lexer(bytes);
    const Lexeme first = lexer.next();
    const Lexeme second = lexer.next();
    const Lexeme third = lexer.next();
    switch (first.kind) {
    case Lexeme::Kind::Alias:
        // LLVM's metadata looks the same, but for its numbers and its `!{`.
        return first.text.size() > 1 &&
               std::isdigit(static_cast<unsigned char>(first.text[1])) == 0 && second.is("=") &&
               !third.is("!");
    case Lexeme::Kind::String:
        return first.isQualified() && second.is("(");
    case Lexeme::Kind::Value:
        return second.is("=") && third.isQualified();
    case Lexeme::Kind::Word:
        return (first.is("module") || first.isQualified()) &&
               (second.kind == Lexeme::Kind::Symbol || third.kind == Lexeme::Kind::Symbol ||
                second.is("{") || second.is("attributes") || first.text.ends_with(".func") ||
                first.text.starts_with("llvm."));
    default:
        return false;
    }
}

std::unique_ptr<Program> read(Input&& input) {
    if (!input.options.prepare.empty()) {
        throw InputError("--prepare has no passes for MLIR");
    }
    if (!input.bytes.starts_with(bytecodeMagic)) {
        checkNesting(input.bytes, "//");
    }
    const bool needsRegions = input.options.keepsRegions;
    std::unique_ptr<Module> module;
    try {
        module =
            mayBeOfFramework(input.bytes) ? parseWith<Module>(smallPlugin, input.bytes) : nullptr;
    } catch (const InputError&) {
        // Either the file needs more dialects, or this reports the same fault.
        module = parseWith<Module>(largePlugin, input.bytes);
    }
    if (module && (isTensorFlow(*module) || (needsRegions && stablehlo::isStableHlo(*module)))) {
        return module;
    }
    if (needsRegions) {
        return parseWith<Module>(largePlugin, std::move(input.bytes));
    }
    if (module && stablehlo::isStableHlo(*module)) {
        return stablehlo::asHlo(std::move(module));
    }
    return parseWith<blocks::Module>(blocksPlugin, std::move(input.bytes));
}

} // namespace fixscope::mlir

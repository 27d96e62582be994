// The LLVM plugin: reads text or bitcode with LLVM's own readers, and has LLVM verify it.

#include "core/formats/llvm/plugin/crash_guard.h"
#include "core/formats/llvm/plugin/fragment.h"
#include "core/formats/llvm/plugin/module.h"
#include "core/formats/llvm/read.h"
#include "core/support/place.h"
#include "core/support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace fixscope::llvm_ir {
namespace {

struct Parsed {
    std::unique_ptr<::llvm::LLVMContext> context = std::make_unique<::llvm::LLVMContext>();
    std::unique_ptr<::llvm::Module> module;
    std::vector<std::string> notes;
    bool hasInventedTypes = false;
};

void configureOnce() {
    static const bool isConfigured = [] {
        // Upgrading debug information runs the verifier, and ends the process if that fails.
        ::llvm::cl::getRegisteredOptions()["disable-auto-upgrade-debug-info"]->addOccurrence(
            0, "", "true");
        return true;
    }();
    static_cast<void>(isConfigured);
}

/// The verifier prints what it objects to below its message, which is how we find the line.
InputError invalid(::llvm::StringRef complaint, ::llvm::StringRef text) {
    const auto [message, rest] = complaint.split('\n');
    const ::llvm::StringRef culprit = rest.split('\n').first.split(", !").first.trim();
    const std::size_t offset = culprit.empty() ? ::llvm::StringRef::npos : text.find(culprit);
    const std::string cause = "the module is not valid: " + message.rtrim("!").str() +
                              (culprit.empty() ? "" : ", at `" + oneLine(culprit, 120) + '`');
    if (offset == ::llvm::StringRef::npos) {
        return {{1, 1}, cause};
    }
    return {placeIn(text, offset), cause};
}

/// LLVM's parser takes syntax from a later version for a mistake. This adds what we can tell.
std::string adviceOnVersion(const ::llvm::SMDiagnostic& error, ::llvm::StringRef text) {
    const std::string reader = "LLVM " + std::to_string(LLVM_VERSION_MAJOR);
    unsigned writer = 0;
    if (!text.rsplit("clang version ").second.consumeInteger(10, writer) &&
        writer > LLVM_VERSION_MAJOR) {
        return "; the file is from LLVM " + std::to_string(writer) + ", which is newer than the " +
               reader + " that this Fixscope was built with";
    }
    const ::llvm::StringRef word =
        error.getLineContents()
            .substr(static_cast<std::size_t>(std::max(error.getColumnNo(), 0)))
            .take_while([](char byte) { return ::llvm::isAlpha(byte) || byte == '_'; });
    const bool mayBeKeyword = word.size() > 3 && (error.getMessage().starts_with("expected") ||
                                                  error.getMessage().starts_with("unterminated") ||
                                                  error.getMessage().starts_with("invalid field"));
    return mayBeKeyword ? "; `" + word.str() + "` may be newer than the " + reader +
                              " that this Fixscope was built with"
                        : "";
}

/// LLVM is built without exceptions, so an error is returned to be thrown further out.
std::optional<InputError> parseInto(Parsed& parsed, const std::string& bytes, bool isFragment) {
    // The options are global, but only one thread is inside survives() at a time.
    *static_cast<::llvm::cl::opt<bool>*>(
        ::llvm::cl::getRegisteredOptions()["allow-incomplete-ir"]) = isFragment;
    const ::llvm::MemoryBufferRef buffer(bytes, "");
    const bool isBitcode = llvm::isBitcode(bytes);
    if (isBitcode) {
        auto module = ::llvm::parseBitcodeFile(buffer, *parsed.context);
        if (!module) {
            return InputError({1, 1}, "cannot read the bitcode: " + toString(module.takeError()));
        }
        parsed.module = std::move(*module);
    } else {
        ::llvm::SMDiagnostic error;
        parsed.module = ::llvm::parseAssembly(buffer, error, *parsed.context);
        if (!parsed.module) {
            return InputError({static_cast<std::size_t>(std::max(error.getLineNo(), 1)),
                               static_cast<std::size_t>(std::max(error.getColumnNo(), 0) + 1)},
                              error.getMessage().str() + adviceOnVersion(error, bytes));
        }
    }
    std::string complaint;
    ::llvm::raw_string_ostream stream(complaint);
    bool hasBrokenDebugInfo = false;
    if (::llvm::verifyModule(*parsed.module, &stream, &hasBrokenDebugInfo)) {
        return invalid(complaint, isBitcode ? ::llvm::StringRef() : bytes);
    }
    if (hasBrokenDebugInfo) {
        ::llvm::StripDebugInfo(*parsed.module);
        parsed.notes.emplace_back("the debug information is not valid, and is ignored");
    }
    return std::nullopt;
}

Parsed parseWhole(const std::string& bytes, bool isFragment) {
    auto parsed = std::make_unique<Parsed>();
    std::optional<InputError> error;
    if (!survives([&] { error = parseInto(*parsed, bytes, isFragment); })) {
        std::ignore = parsed.release();
        throw InputError(
            {1, 1},
            "LLVM's reader gave up: the file is damaged, nests too deeply or needs more memory");
    }
    if (error) {
        throw *error;
    }
    return std::move(*parsed);
}

Parsed parse(const std::string& bytes) {
    try {
        return parseWhole(bytes, false);
    } catch (const InputError&) {
        if (llvm::isBitcode(bytes) || !mayBeFragment(bytes)) {
            throw;
        }
    }
    const CompletedFragment completed = completeFragment(bytes);
    Parsed parsed = parseWhole(completed.text, true);
    parsed.notes = {
        "the text refers to things that it does not define, so they are taken as unknown"};
    parsed.hasInventedTypes = completed.hasInventedTypes;
    return parsed;
}

/// Unlike the pass in `opt`, this does not spare functions marked optnone, as all are at -O0.
void promoteMemory(::llvm::Function& function) {
    ::llvm::DominatorTree dominators(function);
    while (true) {
        std::vector<::llvm::AllocaInst*> slots;
        for (::llvm::Instruction& instruction : function.getEntryBlock()) {
            auto* slot = ::llvm::dyn_cast<::llvm::AllocaInst>(&instruction);
            if (slot != nullptr && ::llvm::isAllocaPromotable(slot)) {
                slots.push_back(slot);
            }
        }
        if (slots.empty()) {
            return;
        }
        ::llvm::PromoteMemToReg(slots, dominators);
    }
}

std::string promotedText(::llvm::Module& module) {
    for (::llvm::Function& function : module) {
        if (!function.isDeclaration()) {
            promoteMemory(function);
        }
    }
    std::string text;
    ::llvm::raw_string_ostream stream(text);
    module.print(stream, nullptr);
    return text;
}

} // namespace

extern "C" [[gnu::visibility("default")]] void
fixscopeParseLlvm(std::string& bytes, bool promotesMemory, std::unique_ptr<Program>& program) {
    configureOnce();
    if (promotesMemory) {
        // What is shown is the text that results, so ids and lines are those of that text.
        bytes = promotedText(*parse(bytes).module);
    }
    Parsed parsed = parse(bytes);
    std::string compiled = promotesMemory ? bytes : "";
    auto module = std::make_unique<Module>(std::move(parsed.context), std::move(parsed.module),
                                           llvm::isBitcode(bytes) ? "" : std::move(bytes));
    module->hasInventedTypes = parsed.hasInventedTypes;
    program = std::move(module);
    program->notes = std::move(parsed.notes);
    program->compiled = std::move(compiled);
}

} // namespace fixscope::llvm_ir

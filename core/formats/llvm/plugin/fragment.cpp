#include "core/formats/llvm/plugin/fragment.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>

namespace fixscope::llvm_ir {
namespace {

/// The name that a text starts with, with its sigil and any quotes.
::llvm::StringRef leadingName(::llvm::StringRef text) {
    if (text.drop_front().starts_with("\"")) {
        return text.take_front(std::min(text.find('"', 2), text.size() - 1) + 1);
    }
    const auto isInName = [](char byte) {
        return ::llvm::isAlnum(byte) || ::llvm::StringRef("._-$").contains(byte);
    };
    return text.take_front(1 + text.drop_front().take_while(isInName).size());
}

/// LLVM's parser drops attachments that it cannot find, but not debug records or comdats.
std::string withoutDanglers(::llvm::StringRef line) {
    if (line.ltrim().starts_with("#dbg_") || line.contains(" @llvm.dbg.") ||
        line.contains("call void @llvm.experimental.noalias.scope.decl")) {
        return {};
    }
    const std::size_t comdat = line.starts_with("define") || line.starts_with("@")
                                   ? line.rfind(" comdat")
                                   : ::llvm::StringRef::npos;
    if (comdat == ::llvm::StringRef::npos ||
        (line.starts_with("@") && !line.take_front(comdat).ends_with(","))) {
        return line.str();
    }
    const ::llvm::StringRef rest = line.drop_front(comdat + std::string_view(" comdat").size());
    return (line.take_front(comdat).rtrim(',') +
            (rest.starts_with("(") ? rest.split(')').second : rest))
        .str();
}

} // namespace

bool mayBeFragment(std::string_view text) {
    return text.find("source_filename") == text.npos && text.find("target triple") == text.npos;
}

CompletedFragment completeFragment(std::string_view fragment) {
    CompletedFragment completed;
    ::llvm::StringSet<> types;
    std::vector<::llvm::StringRef> used;
    for (const ::llvm::StringRef line : ::llvm::split(fragment, '\n')) {
        completed.text += withoutDanglers(line) + '\n';
        if (line.starts_with("%") && line.contains(" = type ")) {
            types.insert(leadingName(line));
        }
        // These are the words that a type follows, and no value can.
        for (const ::llvm::StringRef word :
             {"getelementptr ", "inbounds ", "nuw ", "nusw ", "alloca ", "load ", "store ", " x ",
              "byval(", "sret(", "byref(", "elementtype("}) {
            for (::llvm::StringRef rest = line.split(word).second; !rest.empty();
                 rest = rest.split(word).second) {
                used.insert(used.end(), rest.starts_with("%") ? 1 : 0, leadingName(rest));
            }
        }
    }
    // Nested arrays take any indices. They go on the first line, which keeps all others in place.
    std::string invented;
    for (const ::llvm::StringRef type : used) {
        if (types.insert(type).second) {
            invented += type.str() + " = type [1 x [1 x [1 x [1 x [1 x [1 x [1 x [1 x i8]]]]]]]] ";
        }
    }
    completed.hasInventedTypes = !invented.empty();
    completed.text.insert(0, invented);
    return completed;
}

} // namespace fixscope::llvm_ir

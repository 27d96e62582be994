#pragma once

#include "core/formats/input.h"
#include "core/ir/program.h"

#include <memory>

namespace fixscope::llvm {

/// Recognises both text and bitcode.
bool recognises(std::string_view bytes);
std::unique_ptr<Program> read(Input&& input);

/// Bitcode may be bare, or in the wrapper that Apple's tools put round it.
inline bool isBitcode(std::string_view bytes) {
    return bytes.starts_with("BC\xC0\xDE") || bytes.starts_with("\xDE\xC0\x17\x0B");
}

/// The plugin's entry point. It puts the module in `program`, or throws InputError.
using Parse = void(std::string& bytes, bool promotesMemory, std::unique_ptr<Program>& program);

} // namespace fixscope::llvm

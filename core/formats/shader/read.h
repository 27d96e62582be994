#pragma once

// Shader sources. They are compiled to SPIR-V, unoptimised and with their lines and names.

#include "core/formats/input.h"
#include "core/ir/program.h"
#include "core/support/error.h"

#include <memory>

namespace fixscope::spirv {
class Module;
}

namespace fixscope::shader {

/// One way to compile a source: an entry point, under one permutation of the project's macros.
struct Variant {
    /// The user's options, completed from fixscope.toml and from the text.
    ReadOptions options;
    /// The permutation's macros that are defined, each as NAME=VALUE.
    std::vector<std::string> permutation = {};
};

/// The entry point that was asked for is not in the text, as when a macro has switched it off.
class MissingEntryPoint : public InputError {
public:
    using InputError::InputError;
};

bool recognises(std::string_view text);
/// WGSL may start with `@`, as Bril does, so it is asked about before that.
bool isWgsl(std::string_view text);

// These throw InputError.

/// Every variant that the options leave open. There is at least one.
std::vector<Variant> variantsOf(const Input& input);
std::unique_ptr<Program> compile(Input input, const Variant& variant);
/// Compiles the first variant.
std::unique_ptr<Program> read(Input&& input);
/// Runs the passes of ReadOptions::prepare on a module, if there are any.
std::unique_ptr<Program> prepared(std::unique_ptr<spirv::Module> module, const Input& input);

} // namespace fixscope::shader

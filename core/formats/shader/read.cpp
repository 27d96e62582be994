#include "core/formats/shader/read.h"

#include "core/formats/shader/dialect.h"
#include "core/formats/shader/job.h"
#include "core/formats/spirv/module.h"

namespace fixscope::shader {
namespace {

std::unique_ptr<Program> moduleFrom(Outcome outcome) {
    auto module = std::make_unique<spirv::Module>(spirv::wordsIn(outcome.module));
    module->compiled = std::move(outcome.module);
    module->includes.assign(outcome.includes.begin(), outcome.includes.end());
    return module;
}

} // namespace

bool recognises(std::string_view text) {
    return Dialect(text).isShader();
}

std::unique_ptr<Program> read(Input&& input) {
    return moduleFrom(run({true, std::move(input)}));
}

std::unique_ptr<Program> prepared(std::unique_ptr<spirv::Module> module, const Input& input) {
    const std::string& passes = input.options.prepare;
    if (passes.empty()) {
        return module;
    }
    if (!module->spelling().unknownWords.empty()) {
        throw InputError("the text is too new for the SPIR-V optimiser");
    }
    return moduleFrom(
        run({false, {std::string(spirv::bytesOf(module->words())), {}, {passes}, {}, input.stop}}));
}

} // namespace fixscope::shader

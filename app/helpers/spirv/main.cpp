// `fixscope-spirv` runs the commands that need SPIRV-Tools. The window starts it too, because
// validation can take seconds and cannot be interrupted.

#include "app/cli/invocation.h"
#include "core/formats/formats.h"
#include "core/formats/spirv/module.h"
#include "core/support/text.h"

#include <fmt/format.h>
#include <spirv-tools/libspirv.hpp>

using namespace fixscope;

namespace {

ExitStatus validate(const Invocation& invocation, char** /*arguments*/) {
    const auto program = openProgram(invocation.file, invocation.read);
    const auto* module = program->as<spirv::Module>();
    if (module == nullptr) {
        throw InputError("only SPIR-V can be validated");
    }
    const std::string validator = fmt::format("SPIRV-Tools {}", spvSoftwareVersionString());
    if (!module->spelling().unknownWords.empty()) {
        fmt::print("{}:1: note: the text is too new for {}\n", invocation.file, validator);
        return ExitStatus::FoundSomething;
    }
    spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
    tools.SetMessageConsumer([&](spv_message_level_t level, const char* /*source*/,
                                 const spv_position_t& position, const char* message) {
        // The validator counts instructions from 1, and says 0 for the module as a whole.
        const OperationId operation(position.index - 1);
        const bool isPlaced = operation.value < module->operations.size();
        const std::string_view text = message;
        fmt::print("{}:{}: {}: {} ({})\n", invocation.file, isPlaced ? module->line(operation) : 1,
                   level <= SPV_MSG_ERROR ? "error" : "warning",
                   oneLine(text.substr(0, text.find('\n'))), validator);
    });
    // Which layouts are allowed is up to the device, which a module does not name.
    spvtools::ValidatorOptions options;
    options.SetSkipBlockLayout(true);
    const bool isValid = tools.Validate(module->words().data(), module->words().size(), options);
    return isValid ? ExitStatus::Done : ExitStatus::FoundSomething;
}

} // namespace

int main(int count, char** arguments) {
    return runProgram(count, arguments, validate);
}

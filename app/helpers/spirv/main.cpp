// `fixscope-spirv` runs the commands that need SPIRV-Tools. The window starts it too, because
// validation can take seconds and cannot be interrupted.

#include "app/cli/invocation.h"
#include "core/formats/formats.h"
#include "core/formats/spirv/decoder.h"
#include "core/formats/spirv/module.h"
#include "core/support/text.h"

#include <algorithm>
#include <fmt/format.h>
#include <spirv-tools/libspirv.hpp>

using namespace fixscope;

namespace {

/// Finds the first instruction that SPIRV-Tools cannot decode.
OperationId firstUndecoded(std::span<const spirv::Word> words) {
    std::uint32_t count = 0;
    const auto countOne = [](void* counter, const spv_parsed_instruction_t* /*instruction*/) {
        ++*static_cast<std::uint32_t*>(counter);
        return SPV_SUCCESS;
    };
    const spvtools::Context context(SPV_ENV_UNIVERSAL_1_6);
    return spvBinaryParse(context.CContext(), &count, words.data(), words.size(), nullptr, countOne,
                          nullptr) == SPV_SUCCESS
               ? OperationId()
               : OperationId(count);
}

/// Whether our table, which may be newer than the validator's, has every term of an instruction.
bool isInOurTable(const spirv::Module& module, OperationId operation) {
    spirv::Decoder decoder(module);
    return spirv::findOpcode(module.opcode(operation)) != nullptr &&
           std::ranges::none_of(decoder.decode(operation), [](const spirv::Operand& operand) {
               return operand.shape == spirv::Shape::Unknown ||
                      (operand.shape == spirv::Shape::Choice &&
                       operand.vocabulary->find(operand.words[0]) == nullptr);
           });
}

/// The source language has no bearing on validity, and new ones come often.
std::vector<spirv::Word> withUnknownLanguage(const spirv::Module& module) {
    std::vector<spirv::Word> words(module.words().begin(), module.words().end());
    for (const OperationId operation : module.globals()) {
        if (module.opcode(operation) == spv::OpSource && isInOurTable(module, operation)) {
            words[module.offset(operation) + 1] = spv::SourceLanguageUnknown;
        }
    }
    return words;
}

ExitStatus validate(const Invocation& invocation, char** /*arguments*/) {
    const auto program = openProgram(invocation.file, invocation.read);
    const auto* module = program->as<spirv::Module>();
    if (module == nullptr) {
        throw InputError("only SPIR-V can be validated");
    }
    const std::string validator = fmt::format("SPIRV-Tools {}", spvSoftwareVersionString());
    const auto refuseAsTooNew = [&](std::uint32_t line) {
        fmt::print("{}:{}: not validated: this is newer than {}\n", invocation.file, line,
                   validator);
        return ExitStatus::BadInput;
    };
    if (!module->spelling().unknownWords.empty()) {
        return refuseAsTooNew(1);
    }
    const std::vector<spirv::Word> words = withUnknownLanguage(*module);
    const OperationId undecoded = firstUndecoded(words);
    bool isTooNew = false;
    spvtools::SpirvTools tools(SPV_ENV_UNIVERSAL_1_6);
    tools.SetMessageConsumer([&](spv_message_level_t level, const char* /*source*/,
                                 const spv_position_t& position, const char* message) {
        // The validator counts instructions from 1, and says 0 for the module as a whole.
        const OperationId operation(position.index - 1);
        const bool isPlaced = operation.value < module->operations.size();
        const std::string_view text = message;
        // The decoder also refuses ids and literals that are wrong in any version.
        const bool isUnknownTerm =
            text.starts_with("Invalid") && (text.find("opcode") != std::string_view::npos ||
                                            text.find(" operand: ") != std::string_view::npos ||
                                            text.find("mask component") != std::string_view::npos);
        if (isUnknownTerm && undecoded.value < module->operations.size() &&
            isInOurTable(*module, undecoded)) {
            isTooNew = true;
            return;
        }
        fmt::print("{}:{}: {}: {} ({})\n", invocation.file, isPlaced ? module->line(operation) : 1,
                   level <= SPV_MSG_ERROR ? "error" : "warning",
                   oneLine(text.substr(0, text.find('\n'))), validator);
    });
    // Which layouts are allowed is up to the device, which a module does not name.
    spvtools::ValidatorOptions options;
    options.SetSkipBlockLayout(true);
    const bool isValid = tools.Validate(words.data(), words.size(), options);
    if (isTooNew) {
        return refuseAsTooNew(module->line(undecoded));
    }
    return isValid ? ExitStatus::Done : ExitStatus::FoundSomething;
}

} // namespace

int main(int count, char** arguments) {
    return runProgram(count, arguments, validate);
}

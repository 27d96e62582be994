#include "core/formats/spirv/specialization.h"

#include "core/formats/spirv/decoder.h"
#include "core/formats/spirv/names.h"
#include "core/support/text.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fixscope::spirv {
namespace {

constexpr std::size_t constantsListed = 12;

/// Several constants may share a SpecId, and are then set together.
Word specIdNamed(const Module& module, std::span<const SpecializationConstant> known,
                 std::string_view id) {
    std::vector<std::string> choices;
    for (const SpecializationConstant& constant : known) {
        const Word specId = constant.specId;
        if (constant.isNamed(module, id)) {
            return specId;
        }
        const std::string name = module.names().inSource(constant.operation);
        if (choices.size() < constantsListed) {
            choices.push_back(std::to_string(specId) + (name.empty() ? "" : " (" + name + ')'));
        }
    }
    throw InputError(fmt::format("there is no specialization constant `{}`; the module has {}{}{}",
                                 id, known.empty() ? "none" : "", fmt::join(choices, ", "),
                                 known.size() > constantsListed ? ", …" : ""));
}

/// The value of a composite or an operation, if the constants that it is made of decide it.
ConstantId derive(const Module& module, OperationId operation, Constants& constants,
                  Folder& folder) {
    const Instruction instruction = module.instruction(operation);
    Decoder decoder(module);
    std::vector<ConstantId> operands;
    for (const Operand& operand : decoder.decode(operation)) {
        if (operand.shape == Shape::Id) {
            operands.push_back(constants.declaredBy(module.definition(operand.words.front())));
        }
    }
    if (instruction.opcode == spv::OpSpecConstantComposite) {
        const OperationId type = module.definition(instruction.type);
        return type && module.memberCount(type) == operands.size() ? constants.add(operands)
                                                                   : ConstantId();
    }
    const Term* nested = findOpcode(instruction.arguments.front());
    const auto isRequired = [](const OperandForm& form) { return form.count == Count::One; };
    const bool isComplete =
        nested != nullptr &&
        std::ranges::count_if(nested->operands(), isRequired) < std::ssize(instruction.arguments);
    return isComplete ? folder.fold(operation, operands).constant : ConstantId();
}

} // namespace

bool SpecializationConstant::isNamed(const Module& module, std::string_view id) const {
    const std::string name = module.names().inSource(operation);
    return id == std::to_string(specId) || id == module.id(operation) ||
           (!name.empty() && withoutSigil(id) == name);
}

std::vector<SpecializationConstant> specializationConstants(const Module& module) {
    std::vector<SpecializationConstant> found;
    for (const OperationId operation : module.globals()) {
        if (!isIn(module.opcode(operation), spv::OpSpecConstantTrue, spv::OpSpecConstant)) {
            continue;
        }
        const Instruction type = module.typeOf(operation);
        const auto scalar = ScalarType::declaredBy(type.opcode, type.arguments);
        const auto specId = module.decoration(operation, spv::DecorationSpecId);
        if (scalar && specId) {
            const Word opcode = module.opcode(operation);
            const Scalar usual =
                opcode == spv::OpSpecConstant
                    ? Scalar::fromWords(*scalar, module.instruction(operation).arguments)
                    : Scalar::fromBoolean(opcode == spv::OpSpecConstantTrue);
            found.push_back({operation, specId->front(), usual.text()});
        }
    }
    return found;
}

void applySpecializations(const Module& module, std::span<const std::string> settings,
                          Constants& constants, Folder& folder) {
    const std::vector<SpecializationConstant> known = specializationConstants(module);
    for (const std::string_view setting : settings) {
        const std::size_t equals = setting.find('=');
        if (equals == std::string_view::npos) {
            throw InputError(fmt::format("the setting `{}` should be written ID=VALUE", setting));
        }
        const Word specId = specIdNamed(module, known, setting.substr(0, equals));
        for (const SpecializationConstant& constant : known) {
            if (constant.specId != specId) {
                continue;
            }
            const ConstantId value = folder.parse(constant.operation, setting.substr(equals + 1));
            if (!value) {
                throw InputError(fmt::format("`{}` is not a value for {}, which is usually {}",
                                             setting.substr(equals + 1), setting.substr(0, equals),
                                             constant.usualValue));
            }
            constants.specialize(constant.operation, value);
        }
    }
    for (const OperationId operation : module.globals()) {
        if (isIn(module.opcode(operation), spv::OpSpecConstantComposite, spv::OpSpecConstantOp)) {
            constants.specialize(operation, derive(module, operation, constants, folder));
        }
    }
}

} // namespace fixscope::spirv

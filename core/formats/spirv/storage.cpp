// SPIR-V's answers to the code that follows values through variables.

#include "core/formats/spirv/memory.h"
#include "core/formats/spirv/names.h"
#include "core/support/text.h"

#include <fmt/format.h>

namespace fixscope::spirv {

Storage::Role Module::role(OperationId operation) const {
    switch (opcode(operation)) {
    case spv::OpVariable:
    case spv::OpFunctionParameter: {
        const Word storage = storageClassOf(*this, operation).value_or(spv::StorageClassMax);
        return storage == spv::StorageClassFunction || storage == spv::StorageClassPrivate
                   ? Role::Variable
                   : Role::None;
    }
    case spv::OpAccessChain:
    case spv::OpInBoundsAccessChain:
        return operations[operation].block ? Role::Member : Role::None;
    case spv::OpLoad:
        return Role::Load;
    case spv::OpStore:
        return Role::Store;
    case spv::OpReturn:
    case spv::OpReturnValue:
        return Role::Return;
    default:
        return Role::None;
    }
}

OperationId Module::contentType(OperationId variable) const {
    const Instruction type = typeOf(variable);
    return type.opcode == spv::OpTypePointer ? definition(type.arguments[1]) : OperationId();
}

std::uint32_t Module::memberCount(OperationId type) const {
    const Words arguments = instruction(type).arguments;
    switch (opcode(type)) {
    case spv::OpTypeVector:
    case spv::OpTypeMatrix:
        return arguments[1];
    case spv::OpTypeArray:
        return definition(arguments[1]) ? literalIndex(definition(arguments[1])).value_or(0) : 0;
    case spv::OpTypeStruct:
        return static_cast<std::uint32_t>(arguments.size());
    default:
        return 0;
    }
}

OperationId Module::memberType(OperationId type, std::uint32_t member) const {
    const Words arguments = instruction(type).arguments;
    switch (opcode(type)) {
    case spv::OpTypeVector:
    case spv::OpTypeMatrix:
    case spv::OpTypeArray:
    case spv::OpTypeRuntimeArray:
        return definition(arguments.front());
    case spv::OpTypeStruct:
        return member < arguments.size() ? definition(arguments[member]) : OperationId();
    default:
        return {};
    }
}

std::string Module::memberName(OperationId type, std::uint32_t member) const {
    if (opcode(type) == spv::OpTypeStruct) {
        const std::string_view name = names().member(instruction(type).result, member);
        return '.' + (name.empty() ? std::to_string(member) : oneLine(name));
    }
    return opcode(type) == spv::OpTypeVector && member < 4 ? std::string{'.', "xyzw"[member]}
                                                           : fmt::format("[{}]", member);
}

std::optional<std::uint32_t> Module::literalIndex(OperationId index) const {
    if (opcode(index) == spv::OpConstantNull) {
        return 0;
    }
    if (opcode(index) != spv::OpConstant) {
        return std::nullopt;
    }
    const Words words = instruction(index).arguments;
    return words.size() == 1 || words[1] == 0 ? std::optional(words[0]) : std::nullopt;
}

bool Module::isExported(FunctionId function) const {
    return decoration(functions[function].header, spv::DecorationLinkageAttributes).has_value();
}

} // namespace fixscope::spirv

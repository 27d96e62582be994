#include "core/formats/integers.h"

#include "core/formats/bril/module.h"
#include "core/formats/spirv/module.h"
#include "core/formats/spirv/scalar.h"

#include <algorithm>
#include <charconv>

namespace fixscope {
namespace {

using IntegerKind = IntegerOperation::Kind;

struct Spellings {
    IntegerKind kind;
    std::size_t operands;
    /// Bril's and LLVM's, where a comparison goes by its predicate, and then SPIR-V's.
    std::array<std::string_view, 4> signedNames;
    std::array<std::string_view, 2> unsignedNames = {};
};

constexpr auto allSpellings = std::to_array<Spellings>({
    {IntegerKind::Copy, 1, {"id", "set", "get", "CopyObject"}},
    {IntegerKind::Resize, 1, {"sext", "trunc", "SConvert", "Bitcast"}},
    {IntegerKind::ZeroExtend, 1, {"zext", "UConvert"}},
    {IntegerKind::Select, 3, {"select", "Select"}},
    {IntegerKind::Add, 2, {"add", "IAdd"}},
    {IntegerKind::Subtract, 2, {"sub", "ISub"}},
    {IntegerKind::Multiply, 2, {"mul", "IMul"}},
    {IntegerKind::Divide, 2, {"div", "sdiv", "SDiv"}, {"udiv", "UDiv"}},
    {IntegerKind::Remainder, 2, {"srem", "SRem"}, {"urem", "UMod"}},
    {IntegerKind::Negate, 1, {"SNegate"}},
    {IntegerKind::And, 2, {"and", "BitwiseAnd", "LogicalAnd"}},
    {IntegerKind::Or, 2, {"or", "LogicalOr"}},
    {IntegerKind::Xor, 2, {"xor"}},
    {IntegerKind::Not, 1, {"not", "LogicalNot"}},
    {IntegerKind::Equal, 2, {"eq", "IEqual", "LogicalEqual"}},
    {IntegerKind::NotEqual, 2, {"ne", "INotEqual", "LogicalNotEqual"}},
    {IntegerKind::Less, 2, {"lt", "slt", "SLessThan"}, {"ult", "ULessThan"}},
    {IntegerKind::LessOrEqual, 2, {"le", "sle", "SLessThanEqual"}, {"ule", "ULessThanEqual"}},
    {IntegerKind::Greater, 2, {"gt", "sgt", "SGreaterThan"}, {"ugt", "UGreaterThan"}},
    {IntegerKind::GreaterOrEqual,
     2,
     {"ge", "sge", "SGreaterThanEqual"},
     {"uge", "UGreaterThanEqual"}},
});

/// Sets the kind, if the name is one that we know.
bool recognise(std::string_view name, std::size_t operands, IntegerOperation& meaning) {
    for (const Spellings& spellings : allSpellings) {
        const bool isUnsigned = std::ranges::count(spellings.unsignedNames, name) != 0;
        if (!name.empty() && operands == spellings.operands &&
            (isUnsigned || std::ranges::count(spellings.signedNames, name) != 0)) {
            meaning.kind = spellings.kind;
            meaning.isUnsigned = isUnsigned;
            return true;
        }
    }
    return false;
}

/// Bril's types are optional and its interpreter ignores them, so the operation decides.
std::uint8_t brilWidth(const bril::Module& module, OperationId operation) {
    using enum bril::Opcode;
    const bril::Opcode opcode = module.opcode(operation);
    if (!module.assigned(operation) || (opcode >= Fadd && opcode <= Fdiv)) {
        return 0;
    }
    if (opcode >= Add && opcode <= Fge) {
        return opcode <= Div ? 64 : 1;
    }
    if (opcode == Const) {
        const auto type = module.statement(operation).literal.type;
        return type == bril::Constant::Type::Int ? 64 : type == bril::Constant::Type::Bool ? 1 : 0;
    }
    const std::string type = module.caption(operation);
    return type == "bool" ? 1 : type.empty() || type == "int" ? 64 : 0;
}

std::uint8_t spirvWidth(const spirv::Module& module, OperationId operation) {
    if (module.operations[operation].kind == OperationKind::Declaration) {
        return 0;
    }
    const auto declaration = module.definingInstruction(module.instruction(operation).type);
    const auto type = spirv::ScalarType::declaredBy(declaration.opcode, declaration.arguments);
    return type && type->kind != spirv::ScalarType::Float ? type->width : 0;
}

/// From a type such as `i32`.
std::uint8_t llvmWidth(std::string_view type) {
    unsigned width = 0;
    const char* end = type.data() + type.size();
    const bool isInteger =
        type.starts_with('i') && std::from_chars(type.data() + 1, end, width).ptr == end;
    return isInteger && width <= 64 ? static_cast<std::uint8_t>(width) : 0;
}

/// From the text of a constant, which may be that of an unsigned number.
std::optional<std::int64_t> signedValue(std::string_view text, unsigned width) {
    if (width == 1) {
        return text == "true" || text == "false" ? std::optional(text == "true") : std::nullopt;
    }
    const bool isNegative = text.starts_with('-');
    std::uint64_t bits = 0;
    const char* end = text.data() + text.size();
    const auto [last, error] = std::from_chars(text.data() + (isNegative ? 1 : 0), end, bits);
    if (error != std::errc() || last != end) {
        return {};
    }
    const unsigned spare = 64 - width;
    return static_cast<std::int64_t>((isNegative ? 0 - bits : bits) << spare) >> spare;
}

/// Booleans are 0 and 1 here, which is not what a signed bit is.
bool suitsBooleans(IntegerKind kind) {
    return kind == IntegerKind::ZeroExtend || kind == IntegerKind::Select ||
           (kind >= IntegerKind::And && kind <= IntegerKind::NotEqual);
}

} // namespace

Table<OperationId, IntegerOperation> integerOperations(const Program& program) {
    const auto* brilModule = program.as<bril::Module>();
    const auto* spirvModule = program.as<spirv::Module>();
    const auto folder = program.require<Foldable>().makeFolder(false);
    Table<OperationId, IntegerOperation> meanings(program.operations.size());
    for (const OperationId id : program.operations.ids()) {
        if (program.operations[id].hasResult) {
            meanings[id].width = brilModule != nullptr    ? brilWidth(*brilModule, id)
                                 : spirvModule != nullptr ? spirvWidth(*spirvModule, id)
                                                          : llvmWidth(program.caption(id));
        }
    }
    for (const OperationId id : program.operations.ids()) {
        IntegerOperation& meaning = meanings[id];
        const OperationKind kind = program.operations[id].kind;
        const auto operands = program.operands(id);
        const bool isLiteral =
            kind == OperationKind::Constant ||
            (brilModule != nullptr && brilModule->opcode(id) == bril::Opcode::Const);
        if (meaning.width != 0 && isLiteral) {
            const ConstantId constant = folder->literal(id);
            const auto value =
                signedValue(constant ? folder->text(constant, 32) : "", meaning.width);
            meaning.kind = value ? IntegerKind::Literal : IntegerKind::Unknown;
            meaning.literal = value.value_or(0);
        }
        if (kind != OperationKind::Ordinary || (meaning.width == 0 && brilModule == nullptr)) {
            continue;
        }
        if (const std::string name = program.mnemonic(id); name != "icmp") {
            recognise(name, operands.size(), meaning);
        } else {
            for (const Token& token : program.tokens(id, Verbosity::Full)) {
                if (!token.target && recognise(token.text, operands.size(), meaning)) {
                    break;
                }
            }
        }
        const auto misfits = [&](OperationId operand) {
            const unsigned width = meanings[operand].width;
            return width == 0 || (width == 1 && !suitsBooleans(meaning.kind));
        };
        if (meaning.kind != IntegerKind::Copy && std::ranges::any_of(operands, misfits)) {
            meaning.kind = IntegerKind::Unknown;
        }
    }
    return meanings;
}

} // namespace fixscope

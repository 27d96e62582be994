#include "core/ir/arithmetic.h"

#include <algorithm>
#include <utility>

namespace fixscope {
namespace {

bool takesOperands(IntegerOperation::Kind kind, std::size_t count) {
    using enum IntegerOperation::Kind;
    const bool isUnary = kind <= ZeroExtend || kind == Negate || kind == Not;
    return kind <= Literal || count == (isUnary ? 1 : kind == Select || kind == Counter ? 3 : 2);
}

/// Booleans are 0 and 1 here, whereas a signed bit is 0 or -1.
bool suitsBooleans(IntegerOperation::Kind kind) {
    using enum IntegerOperation::Kind;
    return kind == ZeroExtend || kind == Select || (kind >= And && kind <= NotEqual);
}

} // namespace

Table<OperationId, IntegerOperation> integerOperations(const Program& program) {
    Table<OperationId, IntegerOperation> meanings(program.operations.size());
    const auto* arithmetic = program.as<Arithmetic>();
    for (const OperationId id : program.operations.ids()) {
        if (arithmetic != nullptr && program.operations[id].hasResult) {
            meanings[id] = arithmetic->integerOperation(id);
        }
    }
    for (const OperationId id : program.operations.ids()) {
        auto& kind = meanings[id].kind;
        const auto misfits = [&](OperationId operand) {
            const unsigned width = meanings[operand].width;
            return width == 0 || (width == 1 && !suitsBooleans(kind));
        };
        const auto operands = program.operands(id);
        if (!takesOperands(kind, operands.size()) ||
            (kind > IntegerOperation::Kind::Copy && std::ranges::any_of(operands, misfits))) {
            kind = IntegerOperation::Kind::Unknown;
        }
    }
    return meanings;
}

bool isExpression(const Program& program, OperationId instruction) {
    const Operation& operation = program.operations[instruction];
    const auto* arithmetic = program.as<Arithmetic>();
    return operation.kind == OperationKind::Ordinary && operation.hasResult &&
           !program.operands(instruction).empty() && arithmetic != nullptr &&
           arithmetic->isComputation(instruction);
}

std::string expressionText(const Program& program, OperationId instruction, Naming naming) {
    const auto tokens =
        program.tokens(instruction, naming == Naming::Ids ? Verbosity::Full : Verbosity::Brief);
    std::string text;
    char separator = '(';
    bool isBetweenWords = false;
    for (auto token = std::ranges::find(tokens, TokenKind::Opcode, &Token::kind);
         token != tokens.end(); ++token) {
        for (const char byte : token->text) {
            if (byte == ' ' || byte == ',') {
                isBetweenWords = !text.empty();
                continue;
            }
            if (std::exchange(isBetweenWords, false)) {
                text += std::exchange(separator, ',');
            }
            text += byte;
        }
    }
    return separator == '(' ? text : text + ')';
}

} // namespace fixscope

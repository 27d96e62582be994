#include "core/formats/expressions.h"

#include <algorithm>

namespace fixscope {

Expressions::Expressions(const Program& program)
    : m_program(program), m_folder(program.require<Foldable>().makeFolder(false)) {}

bool Expressions::isExpression(OperationId instruction) const {
    constexpr std::array copies{"id", "set", "get", "CopyObject"};
    constexpr std::array addresses{"ptradd", "getelementptr", "AccessChain", "InBoundsAccessChain"};
    const auto isAmong = [&](const auto& mnemonics) {
        return std::ranges::count(mnemonics, m_program.mnemonic(instruction)) != 0;
    };
    const Operation& operation = m_program.operations[instruction];
    if (operation.kind != OperationKind::Ordinary || !operation.hasResult ||
        m_program.operands(instruction).empty()) {
        return false;
    }
    return m_folder->nature(instruction) == Folder::Nature::Computed ? !isAmong(copies)
                                                                     : isAmong(addresses);
}

std::string Expressions::text(OperationId instruction, Naming naming) const {
    const auto tokens =
        m_program.tokens(instruction, naming == Naming::Ids ? Verbosity::Full : Verbosity::Brief);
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

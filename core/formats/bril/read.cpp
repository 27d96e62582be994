#include "core/formats/bril/read.h"

#include "core/formats/bril/function_builder.h"

#include <fmt/format.h>
#include <set>
#include <unordered_map>

namespace fixscope::bril {

Module::Module(Syntax syntax) : m_syntax(std::move(syntax)) {
    std::vector<FunctionMention> mentions;
    std::unordered_map<std::string_view, OperationId> headers;
    for (const FunctionSyntax& function : m_syntax.functions) {
        const Statement& head = m_syntax.statements[function.head];
        if (!headers.emplace(head.name, operations.size()).second) {
            throw InputError(head.place, fmt::format("@{} is defined twice", head.name));
        }
        try {
            addFunction(*this, function, mentions);
        } catch (const InputError& error) {
            throw InputError(error.place().line != 0 ? error.place() : head.place, error.what());
        }
    }
    if (functions.empty()) {
        throw InputError({1, 1}, "the program has no functions");
    }
    for (const auto& [operand, callee, place] : mentions) {
        const auto [header, isMissing] = headers.try_emplace(callee, operations.size());
        if (isMissing) {
            m_origins.add({m_syntax.statements.add({Opcode::Function, place, callee})});
            operations.add({static_cast<std::uint32_t>(operandPool.size()),
                            {},
                            static_cast<std::uint16_t>(Opcode::Function),
                            OperationKind::Declaration,
                            true});
            functions.add({header->second, {header->second.value, operations.size()}, {}, {}});
            notes.push_back(fmt::format("@{} is not defined here, so it may do anything.", callee));
        }
        operandPool[operand] = header->second;
    }
    std::set<std::string_view> unknown;
    for (const Statement& statement : m_syntax.statements) {
        if (statement.opcode == Opcode::Unknown && unknown.insert(statement.operation).second) {
            notes.push_back(fmt::format(
                "`{}` is not a known instruction, so it may give any value.", statement.operation));
        }
    }
    linkPredecessors();
}

bool recognises(std::string_view bytes) {
    return looksLikeText(bytes) || looksLikeJson(bytes);
}

std::unique_ptr<Program> read(Input&& input) {
    if (!input.options.prepare.empty()) {
        throw InputError("--prepare runs a format's own optimiser, and Bril has none");
    }
    const auto parse = looksLikeJson(input.bytes) ? parseJson : parseText;
    return std::make_unique<Module>(parse(std::move(input.bytes)));
}

} // namespace fixscope::bril

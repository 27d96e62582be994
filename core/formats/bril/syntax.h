#pragma once

// What a Bril file says. Its two spellings, text and JSON, are both read into this.

#include "core/formats/bril/constant.h"
#include "core/formats/bril/opcodes.h"
#include "core/support/error.h"
#include "core/support/index.h"

#include <deque>

namespace fixscope::bril {

using StatementId = Index<struct StatementTag>;

/// A name that an instruction mentions, without its sigil.
struct Mention {
    enum class Kind : std::uint8_t { Variable, Label, Function };

    Kind kind = Kind::Variable;
    std::string_view name;
};

/// An instruction, a label, a parameter, or the head of a function.
struct Statement {
    Opcode opcode = Opcode::Unknown;
    InputError::Place place;
    /// The variable, label or function that it defines, without its sigil.
    std::string_view name;
    std::string_view type;
    std::string_view operation;
    Constant literal;
    std::uint32_t firstMention = 0;
    std::uint32_t lastMention = 0;
};

struct FunctionSyntax {
    StatementId head;
    IndexRange<StatementId> parameters;
    IndexRange<StatementId> body;
};

struct Syntax {
    /// Owns all that the views point to. A deque never moves its elements.
    std::deque<std::string> texts;
    std::vector<Mention> mentionPool;
    Table<StatementId, Statement> statements;
    std::vector<FunctionSyntax> functions;

    std::string_view keep(std::string text) { return texts.emplace_back(std::move(text)); }
    std::span<const Mention> mentions(const Statement& statement) const {
        return {mentionPool.data() + statement.firstMention,
                mentionPool.data() + statement.lastMention};
    }
    /// Checks an instruction against its signature and adds it. Its mentions are those added to
    /// the pool since the last instruction. Throws InputError.
    void addInstruction(Statement instruction);

private:
    std::uint32_t m_mentionsClaimed = 0;
};

/// As in `ptr<ptr<int>>`.
constexpr std::size_t deepestType = 100;

bool looksLikeText(std::string_view bytes);
bool looksLikeJson(std::string_view bytes);
// These throw InputError.
Syntax parseText(std::string text);
Syntax parseJson(std::string text);

} // namespace fixscope::bril

#include "core/formats/bril/syntax.h"

#include <algorithm>
#include <fmt/format.h>

namespace fixscope::bril {
namespace {

void checkShape(const Statement& instruction, std::span<const Mention> mentions) {
    const auto fail = [&](const std::string& cause) {
        throw InputError(instruction.place, fmt::format("`{}` {}", instruction.operation, cause));
    };
    const auto count = [&](Mention::Kind kind) {
        return std::ranges::count(mentions, kind, &Mention::kind);
    };
    const auto expect = [&](Mention::Kind kind, int wanted, std::string_view noun) {
        if (wanted != Signature::any && count(kind) != wanted) {
            fail(fmt::format("takes {} {}{}, not {}", wanted, noun, wanted == 1 ? "" : "s",
                             count(kind)));
        }
    };
    if (instruction.opcode == Opcode::Unknown) {
        if (count(Mention::Kind::Label) != 0) {
            fail("names a label, but only `jmp`, `br` and `phi` are known to use one");
        }
        return;
    }
    const Signature& signature = signatures[static_cast<std::size_t>(instruction.opcode)];
    expect(Mention::Kind::Variable, signature.arguments, "argument");
    expect(Mention::Kind::Label, signature.labels, "label");
    expect(Mention::Kind::Function, signature.functions, "function");
    if (signature.result == Signature::Result::Yes && instruction.name.empty()) {
        fail("gives a value, but no variable receives it");
    }
    if (signature.result == Signature::Result::No && !instruction.name.empty()) {
        fail("gives no value to assign");
    }
    if (instruction.opcode == Opcode::Ret && mentions.size() > 1) {
        fail("takes at most 1 argument");
    }
    if (instruction.opcode == Opcode::Phi &&
        count(Mention::Kind::Variable) != count(Mention::Kind::Label)) {
        fail("takes one label for each argument");
    }
}

} // namespace

void Syntax::addInstruction(Statement instruction) {
    const auto known = std::ranges::find(signatures, instruction.operation, &Signature::name);
    instruction.opcode = static_cast<Opcode>(known - signatures.begin());
    instruction.lastMention = static_cast<std::uint32_t>(mentionPool.size());
    instruction.firstMention = std::exchange(m_mentionsClaimed, instruction.lastMention);
    checkShape(instruction, mentions(instruction));
    if (instruction.opcode == Opcode::Const) {
        const auto declared = instruction.literal.declaredAs(instruction.type);
        if (!declared) {
            throw InputError(instruction.place,
                             fmt::format("{} is not a value of type {}", instruction.literal.text(),
                                         instruction.type));
        }
        instruction.literal = *declared;
    }
    statements.add(instruction);
}

} // namespace fixscope::bril

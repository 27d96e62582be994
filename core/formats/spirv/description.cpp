// What a person is told of an instruction besides its text.

#include "core/formats/spirv/memory.h"
#include "core/formats/spirv/names.h"
#include "core/formats/spirv/sources.h"
#include "core/support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fixscope::spirv {

std::optional<Mention> Module::mention(OperationId operation) const {
    const Role does = role(operation);
    if (does == Role::Load || does == Role::Store) {
        const auto inputs = operands(operation);
        const PointerPath path(*this, inputs[0]);
        const std::string variable = names().inSource(path.base);
        const std::string text = path.text(*this);
        // glslang and DXC copy each argument into a variable of their own.
        const bool isTemporary =
            variable == "param" || variable.starts_with("param.var.") || text.starts_with('%');
        return Mention{does == Role::Load ? Mention::Kind::Read : Mention::Kind::Assignment,
                       isTemporary ? "" : text, does == Role::Load ? operation : inputs[1],
                       path.base};
    }
    if (extended(operation).is("DebugValue")) {
        if (const auto [name, value] = debugBinding(*this, operation); value) {
            return Mention{Mention::Kind::Assignment, oneLine(name), value};
        }
    }
    return {};
}

std::vector<Property> Module::properties(OperationId operation) const {
    const auto [code, type, result, arguments] = instruction(operation);
    std::vector<Property> known;
    if (const OperationId declaration = definition(type); declaration && type != 0) {
        known.push_back({"Type", std::string(withoutSigil(name(declaration)))});
    }
    if (const auto storage = storageClassOf(*this, operation)) {
        const Term* term = Vocabulary::named("StorageClass")->find(*storage);
        known.push_back(
            {"Storage", term == nullptr ? std::to_string(*storage) : std::string(term->name)});
    }
    std::vector<std::string> decorations;
    for (const Decoration& decoration :
         result == 0 ? std::span<const Decoration>() : decorationsOf(result)) {
        if (decoration.member == wholeObject && !decoration.words.empty()) {
            const Term* term = Vocabulary::named("Decoration")->find(decoration.words[0]);
            decorations.push_back(term == nullptr ? std::to_string(decoration.words[0])
                                                  : std::string(term->name));
            if (decoration.words.size() == 2 && decoration.words[0] != spv::DecorationBuiltIn) {
                decorations.back() += ' ' + std::to_string(decoration.words[1]);
            }
        }
    }
    if (!decorations.empty()) {
        known.push_back({"Decorations", fmt::format("{}", fmt::join(decorations, ", "))});
    }
    return known;
}

} // namespace fixscope::spirv

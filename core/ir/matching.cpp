#include "core/ir/matching.h"

#include "core/ir/scope_titles.h"

#include <algorithm>
#include <cctype>
#include <map>

namespace fixscope {
namespace {

std::uint64_t mixed(std::uint64_t hash, std::uint64_t more) {
    hash = (hash ^ more) * 0x9E3779B97F4A7C15U;
    return hash ^ (hash >> 29U);
}

std::uint64_t mixed(std::uint64_t hash, std::string_view text) {
    return mixed(hash, std::hash<std::string_view>()(text));
}

/// Hashes of the things that may agree between two operations.
struct Traits {
    std::uint64_t opcode = 0;
    /// With its shape, literals and properties.
    std::uint64_t own = 0;
    /// With all that it is computed from, and the code that it runs.
    std::uint64_t deep = 0;
    std::uint64_t scope = 0;
    std::uint64_t line = 0;
};

/// Leaves out `deep`.
Traits traitsOf(const Program& program, OperationId operation) {
    const std::uint64_t opcode = mixed(1, program.mnemonic(operation));
    // A function's caption counts its operations, which are compared one by one anyway.
    std::uint64_t own = program.operations[operation].hasResult
                            ? mixed(opcode, program.caption(operation))
                            : opcode;
    for (const Token& token : program.tokens(operation, Verbosity::Full)) {
        const bool isName = token.target || token.text.find('%') != std::string::npos;
        own = token.kind == TokenKind::Literal && !isName ? mixed(own, token.text) : own;
    }
    for (const Property& property : propertiesWithoutNames(program, operation)) {
        own = mixed(mixed(own, property.title), property.text);
    }
    return {opcode, own, own, mixed(2, scopeTitleOf(program, operation)),
            program.source(operation).line};
}

/// Where a module holds its source, a line is known by its text, which outlives edits above it.
void useLineTexts(const Program& program, Table<OperationId, Traits>& all) {
    std::map<std::string_view, std::vector<std::uint64_t>> files;
    for (const OperationId operation : program.operations.ids()) {
        const auto [file, line, column] = program.source(operation);
        const auto [entry, isNew] = files.try_emplace(file);
        if (isNew && !program.sourceText(file).empty()) {
            entry->second.push_back(0);
            for (const char letter : program.sourceText(file)) {
                if (letter == '\n') {
                    entry->second.push_back(0);
                } else if (std::isspace(static_cast<unsigned char>(letter)) == 0) {
                    entry->second.back() =
                        mixed(entry->second.back(), static_cast<unsigned char>(letter));
                }
            }
        }
        if (line != 0 && line <= entry->second.size()) {
            all[operation].line = entry->second[line - 1];
        }
    }
}

Table<OperationId, Traits> traitsOf(const Program& program) {
    Table<OperationId, Traits> all;
    for (const OperationId operation : program.operations.ids()) {
        all.add(traitsOf(program, operation));
    }
    useLineTexts(program, all);
    // What comes later in the text has only its own hash so far, so a cycle does no harm.
    for (const OperationId operation : program.operations.ids()) {
        for (const OperationId operand : program.operands(operation)) {
            all[operation].deep = mixed(all[operation].deep, all[operand].deep);
        }
        for (const FunctionId callee : program.callees(operation)) {
            const auto inside = program.functions[callee].operations;
            all[operation].deep =
                mixed(all[operation].deep, inside.empty() ? 0 : all[inside.back()].deep);
        }
    }
    return all;
}

using Evidence = std::uint64_t (*)(const Traits&);

constexpr auto byStrength = std::to_array<Evidence>({
    [](const Traits& traits) { return mixed(mixed(traits.deep, traits.scope), traits.line); },
    [](const Traits& traits) { return mixed(traits.deep, traits.scope); },
    [](const Traits& traits) { return mixed(mixed(traits.own, traits.scope), traits.line); },
    [](const Traits& traits) { return mixed(traits.own, traits.scope); },
    [](const Traits& traits) { return mixed(mixed(traits.opcode, traits.scope), traits.line); },
});

/// In code with branches the same small computation recurs everywhere, so its line counts for more.
constexpr std::array byLineFirst{byStrength[0], byStrength[2], byStrength[4], byStrength[1],
                                 byStrength[3]};

} // namespace

std::vector<Property> propertiesWithoutNames(const Program& program, OperationId operation) {
    const auto* described = program.as<Described>();
    if (described == nullptr || !program.operations[operation].hasResult) {
        return {};
    }
    std::vector<Property> properties = described->properties(operation);
    std::erase_if(properties, [](const Property& property) {
        return property.text.find('%') != std::string::npos;
    });
    if (const std::vector<FunctionId> callees = program.callees(operation); !callees.empty()) {
        for (const FunctionId callee : {callees.front(), callees.back()}) {
            const std::string name = program.functionName(callee);
            std::erase_if(properties, [&](const Property& property) {
                return property.text == name || property.text.starts_with('{' + name);
            });
        }
    }
    return properties;
}

std::uint64_t signatureOf(const Program& program, OperationId operation) {
    const Traits traits = traitsOf(program, operation);
    return mixed(mixed(traits.own, traits.scope), traits.line);
}

Matching::Matching(const Program& earlier, const Program& later)
    : inLater(earlier.operations.size()), inEarlier(later.operations.size()) {
    const Table<OperationId, Traits> old = traitsOf(earlier);
    const Table<OperationId, Traits> now = traitsOf(later);
    for (const Evidence evidence : earlier.hasControlFlow() ? byLineFirst : byStrength) {
        const auto unpaired = [&](const auto& traits, const auto& counterparts) {
            std::vector<std::pair<std::uint64_t, OperationId>> keys;
            for (const OperationId operation : traits.ids()) {
                if (!counterparts[operation]) {
                    keys.emplace_back(evidence(traits[operation]), operation);
                }
            }
            std::ranges::sort(keys);
            return keys;
        };
        const auto candidates = unpaired(now, inEarlier);
        auto next = candidates.begin();
        for (const auto& [key, operation] : unpaired(old, inLater)) {
            while (next != candidates.end() && next->first < key) {
                ++next;
            }
            if (next != candidates.end() && next->first == key) {
                inLater[operation] = next->second;
                inEarlier[next++->second] = operation;
            }
        }
    }
    for (const OperationId operation : later.operations.ids()) {
        const OperationId was = inEarlier[operation];
        const auto correspond = [&](OperationId left, OperationId right) {
            return inLater[left] == right || old[left].deep == now[right].deep;
        };
        const auto endAlike = [&](FunctionId left, FunctionId right) {
            const auto ends =
                std::pair(earlier.functions[left].operations, later.functions[right].operations);
            return ends.first.empty() || ends.second.empty() ||
                   old[ends.first.back()].opcode == now[ends.second.back()].opcode;
        };
        if (was &&
            (old[was].own != now[operation].own ||
             !std::ranges::equal(earlier.callees(was), later.callees(operation), endAlike) ||
             !std::ranges::equal(earlier.operands(was), later.operands(operation), correspond))) {
            changed.push_back(operation);
        }
    }
}

} // namespace fixscope

#include "core/formats/mlir/module.h"

#include "core/support/text.h"

#include <algorithm>
#include <fmt/format.h>
#include <set>

namespace fixscope::mlir {
namespace {

/// Whether a type, as the parser prints it, has the element type !tf_type.resource.
bool holdsResources(std::string_view type) {
    constexpr std::string_view resource = "!tf_type.resource";
    const std::string_view element = type.substr(std::min(type.find('!'), type.size()));
    return element == resource ||
           (element.starts_with(resource) &&
            (element[resource.size()] == '<' || element[resource.size()] == '>'));
}

OperationKind kindFor(const Meaning& meaning) {
    if (meaning.isTerminator()) {
        return OperationKind::Terminator;
    }
    if (meaning.role == Role::Call) {
        return OperationKind::Call;
    }
    const bool isKnown =
        meaning.effects != Meaning::Effects::Undeclared || meaning.role != Role::Plain;
    return isKnown ? OperationKind::Ordinary : OperationKind::Opaque;
}

} // namespace

void Module::finish() {
    for (const NameId name : names.ids()) {
        m_meanings.add(meaningOf(names[name]));
        if (isPure[name.value] && m_meanings[name].role == Role::Plain) {
            m_meanings[name].effects = Meaning::Effects::None;
        }
    }
    std::ranges::transform(strings, std::back_inserter(m_isResourceType), holdsResources);
    for (const OperationId operation : operations.ids()) {
        if (operations[operation].kind == OperationKind::Ordinary) {
            operations[operation].kind = kindFor(meaning(operation));
        }
    }
    // Where operations are counted by opcode, a wrapper counts as what it wraps.
    for (const Function& function : functions) {
        if (const OperationId inner = function.owner ? wrapped(function.owner) : OperationId()) {
            operations[function.owner].opcode = operations[inner].opcode;
        }
    }
    nameFunctions();
    numberOperations();
    linkPredecessors();

    if (std::ranges::any_of(bodies, &Body::hadManyBlocks)) {
        notes.emplace_back("the blocks of a region are taken in the order of the text, whatever "
                           "their branches say");
    }
}

void Module::nameFunctions() {
    std::set<std::string> taken;
    std::map<std::string, std::size_t> uses;
    for (const FunctionId function : functions.ids()) {
        if (functions[function].owner) {
            continue;
        }
        const OperationId header = functions[function].header;
        const std::string_view symbol = attribute(header, "sym_name");
        m_symbols.try_emplace({bodies[function].symbolTable, symbol}, function);
        functions[function].isEntryPoint |= symbol == "main";
        const std::string stem = oneLine(symbol);
        std::string name = stem;
        while (!taken.insert(name).second) {
            name = fmt::format("{}.{}", stem, ++uses[stem] + 1);
        }
        m_functionNames.emplace(function, std::move(name));
    }
}

void Module::numberOperations() {
    std::vector<std::pair<FunctionId, OperationId>> ordered;
    ordered.reserve(operations.size());
    for (const auto& [function, name] : m_functionNames) {
        std::uint32_t next = 0;
        // An operation comes up twice: to have its regions walked, and then to be numbered.
        std::vector<std::pair<OperationId, bool>> pending;
        const auto enter = [&](FunctionId region) {
            const auto inside = functions[region].operations;
            for (std::uint32_t offset = inside.size(); offset-- > 1;) {
                if (operations[inside[offset]].kind != OperationKind::Parameter) {
                    pending.emplace_back(inside[offset], false);
                }
            }
        };
        enter(function);
        while (!pending.empty()) {
            const OperationId operation = pending.back().first;
            if (std::exchange(pending.back().second, true)) {
                pending.pop_back();
                details[operation].number = next++;
                ordered.emplace_back(function, operation);
                continue;
            }
            const auto regions = details[operation].regions;
            for (std::uint32_t offset = regions.size(); offset-- > 0;) {
                enter(regions[offset]);
            }
        }
        details[functions[function].header].number = next;
    }
    m_postOrder = Lists<FunctionId, OperationId>(functions.size(), [&](auto add) {
        for (const auto& [function, operation] : ordered) {
            add(function, operation);
        }
    });
}

bool Module::isQuiet(OperationId operation, bool trustsCalls) const {
    const Meaning& known = meaning(operation);
    if (known.effects == Meaning::Effects::None) {
        const FunctionId callee =
            known.role == Role::Call && !trustsCalls ? called(operation).front() : FunctionId();
        return !callee || functions[callee].blocks.empty();
    }
    if (known.role == Role::CallModule && called(operation).empty()) {
        return true;
    }
    return names[details[operation].name].starts_with("tf.") &&
           attribute(operation, "is_stateless") == "true";
}

ValueId Module::returned(FunctionId function, std::size_t position) const {
    if (!function || bodies[function].hadManyBlocks) {
        return {};
    }
    const OperationId last = functions[function].operations.back();
    return meaning(last).isTerminator() ? input(last, position) : ValueId();
}

IndexRange<FunctionId> Module::family(FunctionId function) const {
    const auto next = m_functionNames.upper_bound(function);
    return {function.value, next == m_functionNames.end() ? functions.size() : next->first.value};
}

std::string_view Module::attribute(OperationId operation, std::string_view name,
                                   std::size_t element) const {
    for (const auto range : {details[operation].properties, details[operation].attributes}) {
        for (const AttributeId first : range) {
            if (strings[attributes[first].name] == name) {
                const AttributeId wanted(first.value + element);
                const bool isThere =
                    range.contains(wanted) && attributes[wanted].name == attributes[first].name;
                return isThere ? std::string_view(strings[attributes[wanted].text]) : "";
            }
        }
    }
    return {};
}

FunctionId Module::resolve(OperationId operation, StringId symbol) const {
    const FunctionId from = functionOf(operation);
    const auto found =
        from ? m_symbols.find({bodies[from].symbolTable, strings[symbol]}) : m_symbols.end();
    return found == m_symbols.end() ? FunctionId() : found->second;
}

std::vector<FunctionId> Module::called(OperationId operation) const {
    std::vector<FunctionId> found;
    for (const std::string_view name : meaning(operation).calleeAttributes) {
        const std::size_t before = found.size();
        forEachAttribute(operation, [&](const Attribute& attribute) {
            if (strings[attribute.name] == name) {
                found.push_back(resolve(operation, attribute.text));
            }
        });
        if (found.size() == before && meaning(operation).role != Role::CallModule) {
            found.emplace_back();
        }
    }
    return found;
}

std::vector<FunctionId> Module::callees(OperationId operation) const {
    std::vector<FunctionId> found = called(operation);
    if (found.empty()) {
        forEachAttribute(operation, [&](const Attribute& attribute) {
            if (attribute.isSymbol) {
                found.push_back(resolve(operation, attribute.text));
            }
        });
    }
    std::erase(found, FunctionId());
    for (const FunctionId region : details[operation].regions) {
        found.push_back(region);
    }
    return found;
}

OperationId Module::wrapped(OperationId operation) const {
    const auto regions = details[operation].regions;
    if (meaning(operation).role != Role::Wrapper || regions.size() != 1) {
        return {};
    }
    const auto inside = functions[regions.front()].operations;
    const bool holdsOne =
        inside.size() == 3 && details[inside[1]].name && meaning(inside.back()).isTerminator();
    return holdsOne ? inside[1] : OperationId();
}

Category Module::category(OperationId operation) const {
    const OperationId inner = wrapped(operation);
    const NameId name = details[inner ? inner : operation].name;
    return name ? m_meanings[name].category : Category::Other;
}

std::uint32_t Module::line(OperationId operation) const {
    return static_cast<std::uint32_t>(
        std::ranges::upper_bound(lineStarts, details[operation].offset) - lineStarts.begin());
}

bool Module::isImplicit(OperationId operation) const {
    const FunctionId function = functionOf(operation);
    const OperationId owner = function ? functions[function].owner : OperationId();
    if (!owner || details[operation].offset != details[owner].offset) {
        return false;
    }
    return details[operation].name || wrapped(owner);
}

LocationId Module::locationOf(OperationId operation) const {
    const OperationId inner = wrapped(operation);
    return details[inner && !details[operation].location ? inner : operation].location;
}

} // namespace fixscope::mlir

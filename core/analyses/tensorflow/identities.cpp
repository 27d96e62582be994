#include "core/analyses/tensorflow/identities.h"

#include "core/support/text.h"

#include <array>
#include <fmt/format.h>
#include <ranges>

namespace fixscope::resources {
namespace {

/// The shared_name with which TensorFlow asks for a resource that is shared with nothing.
constexpr std::string_view anonymousName = "cd2c89b7-88b7-44c8-ad83-06c2a9158347";

constexpr std::array<State, 4> identityStates{{{"pending", Tone::Absent},
                                               {"exact", Tone::Precise},
                                               {"one of several", Tone::Partial},
                                               {"unknown", Tone::Coarse}}};

} // namespace

std::size_t Identities::bound() const {
    std::size_t count = 1 + m_module.values.size();
    for (const OperationId operation : m_module.operations.ids()) {
        count += m_module.meaning(operation).declared.size();
    }
    return count;
}

Identity Identities::fresh(Record record) {
    if (const auto count = ++m_namesakes[fmt::format("{} {}", record.function.value, record.name)];
        count > 1) {
        record.name += fmt::format(" ({})", count);
    }
    m_records.push_back(std::move(record));
    return Identity(m_records.size() - 1);
}

Identity Identities::keyed(const std::string& key, Record record) {
    Identity& identity = m_keyed[key];
    if (!identity) {
        identity = fresh(std::move(record));
    }
    return identity;
}

Identity Identities::shared(mlir::ValueId result) {
    const OperationId operation = m_module.values[result].definition;
    const mlir::Meaning& meaning = m_module.meaning(operation);
    const std::uint32_t position = m_module.position(result);
    if (meaning.role == mlir::Role::NamedHandle) {
        const std::string_view name = m_module.attribute(operation, "shared_name", position);
        const std::string key = fmt::format("handle{0}{1}{0}{2}{0}{3}", '\0', name,
                                            m_module.attribute(operation, "container", position),
                                            m_module.attribute(operation, "device"));
        return name == anonymousName
                   ? Identity()
                   : keyed(key, {.name = '"' + oneLine(name) + '"', .isShared = true});
    }
    for (const mlir::DeclaredEffect& effect : meaning.declared) {
        if (meaning.role != mlir::Role::FreshHandle && effect.action == mlir::Action::Allocate &&
            effect.target == mlir::DeclaredEffect::Target::Result && effect.position == position) {
            const std::string name = fmt::format("some {}", effect.kind);
            return keyed(name, {.name = name, .isShared = true});
        }
    }
    return {};
}

Identity Identities::find(std::string_view name, OperationId place) const {
    const FunctionId function = m_module.outermost(m_module.functionOf(place));
    const auto found = std::ranges::find_if(m_records, [&](const Record& record) {
        return record.name == name && (!record.function || record.function == function);
    });
    return found == m_records.end() ? Identity()
                                    : Identity(static_cast<std::size_t>(found - m_records.begin()));
}

std::optional<Value> IdentityDomain::parse(const Anchor& cell, std::string_view text) {
    Element set = IdentitySets::bottom();
    for (const auto name : std::views::split(text, std::string_view(" or "))) {
        const Identity identity = identities.find({name.begin(), name.end()}, cell.operation);
        if (!identity) {
            return Domain::parse(cell, text);
        }
        set = lattice.join(set, lattice.only(identity));
    }
    return erase(set);
}

std::span<const State> IdentityDomain::states() const {
    return identityStates;
}

const State& IdentityDomain::state(Value value) const {
    return element(value) == lattice.top
               ? identityStates.back()
               : identityStates[std::min<std::size_t>(lattice.items(element(value)).size(), 2)];
}

std::string IdentityDomain::detail(Value value, ValueStyle style) const {
    std::string text;
    for (const std::uint32_t member : lattice.items(element(value))) {
        if (Identity(member) != unknown && text.size() <= style.limit) {
            text += (text.empty() ? "" : " or ") + identities[Identity(member)].name;
        }
    }
    return oneLine(text, style.limit);
}

} // namespace fixscope::resources

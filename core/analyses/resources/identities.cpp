#include "core/analyses/resources/identities.h"

#include "core/ir/text.h"

#include <array>
#include <fmt/core.h>

namespace fixscope::resources {
namespace {

/// The shared_name with which TensorFlow asks for a resource that is shared with nothing.
constexpr std::string_view anonymousName = "cd2c89b7-88b7-44c8-ad83-06c2a9158347";

constexpr std::array<State, 4> identityStates{{{"pending", Tone::Absent},
                                               {"exact", Tone::Precise},
                                               {"one of several", Tone::Partial},
                                               {"unknown", Tone::Coarse}}};

} // namespace

Identity Identities::fresh(Record record, FunctionId function) {
    if (const auto count = ++m_namesakes[fmt::format("{} {}", function.value, record.name)];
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

Identity Identities::shared(const mlir::Module& module, mlir::ValueId result) {
    const OperationId operation = module.values[result].definition;
    const mlir::Meaning& meaning = module.meaning(operation);
    const std::uint32_t position = module.position(result);
    if (meaning.role == mlir::Role::NamedHandle) {
        const std::string_view name = module.attribute(operation, "shared_name", position);
        const std::string key = fmt::format("handle{0}{1}{0}{2}{0}{3}", '\0', name,
                                            module.attribute(operation, "container", position),
                                            module.attribute(operation, "device"));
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

std::span<const State> IdentityDomain::states() const {
    return identityStates;
}

const State& IdentityDomain::state(Value value) const {
    return element(value) == IdentitySets::top
               ? identityStates.back()
               : identityStates[std::min<std::size_t>(lattice.members(element(value)).size(), 2)];
}

std::string IdentityDomain::detail(Value value, std::size_t limit) const {
    std::string text;
    for (const std::uint32_t member : lattice.members(element(value))) {
        if (Identity(member) != unknown && text.size() <= limit) {
            text += (text.empty() ? "" : " or ") + identities[Identity(member)].name;
        }
    }
    return oneLine(text, limit);
}

} // namespace fixscope::resources

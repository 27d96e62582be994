#include "core/analyses/tensorflow/effect_domains.h"

#include "core/analyses/tensorflow/side_effects.h"
#include "core/support/text.h"

#include <array>
#include <ranges>

namespace fixscope::resources {
namespace {

constexpr std::array<State, 3> effectStates{
    {{"none", Tone::Absent}, {"known", Tone::Precise}, {"unknown", Tone::Coarse}}};
constexpr std::array<State, 3> accessStates{
    {{"untouched", Tone::Absent}, {"read", Tone::Precise}, {"written", Tone::Partial}}};
constexpr std::array<State, 7> orderStates{{{"pending", Tone::Absent},
                                            {"quiet", Tone::Absent},
                                            {"first", Tone::Precise},
                                            {"ordered", Tone::Partial},
                                            {side_effects::unknownReadState, Tone::Coarse},
                                            {side_effects::barrierState, Tone::Coarse},
                                            {"closing", Tone::Partial}}};

constexpr const char* readerLabel = "reader";
constexpr std::string_view anything = "anything";
constexpr std::string_view anythingInFull = "any use of unknown";

std::string actionsText(std::uint32_t actions) {
    constexpr std::array<std::string_view, actionCount> verbs{"read", "write", "alloc", "free"};
    if (actions + 1 == 1U << actionCount) {
        return "any use of";
    }
    if (actions == (1U << static_cast<unsigned>(mlir::Action::Read) |
                    1U << static_cast<unsigned>(mlir::Action::Write))) {
        return "update";
    }
    std::string text;
    for (std::uint32_t action = 0; action < actionCount; ++action) {
        if ((actions >> action & 1U) != 0) {
            text.append(text.empty() ? "" : "+").append(verbs[action]);
        }
    }
    return text;
}

} // namespace

std::vector<Access> EffectDomain::accesses(Element effects) const {
    std::vector<Access> all;
    for (const std::uint32_t effect : lattice.items(effects)) {
        const Identity identity(effect / actionCount);
        if (all.empty() || all.back().identity != identity) {
            all.push_back({identity});
        }
        all.back().actions |= 1U << effect % actionCount;
    }
    return all;
}

std::optional<Value> EffectDomain::parse(const Anchor& cell, std::string_view text) {
    std::vector<std::uint32_t> effects;
    for (const auto piece : std::views::split(text, std::string_view(", "))) {
        std::string_view access(piece.begin(), piece.end());
        access = access == anything ? anythingInFull : access;
        const std::size_t before = effects.size();
        for (std::uint32_t actions = 1; actions < 1U << actionCount; ++actions) {
            const std::string verbs = actionsText(actions) + ' ';
            const Identity identity =
                access.starts_with(verbs)
                    ? m_identities.find(access.substr(verbs.size()), cell.operation)
                    : Identity();
            for (std::uint32_t action = 0; identity && action < actionCount; ++action) {
                if ((actions >> action & 1U) != 0) {
                    effects.push_back(effectOf(identity, mlir::Action(action)));
                }
            }
        }
        if (effects.size() == before) {
            return Domain::parse(cell, text);
        }
    }
    return erase(lattice.of(effects));
}

std::span<const State> EffectDomain::states() const {
    return effectStates;
}

const State& EffectDomain::state(Value value) const {
    const auto effects = lattice.items(element(value));
    return effectStates[effects.empty() ? 0 : (effects.front() < actionCount ? 2 : 1)];
}

std::string EffectDomain::detail(Value value, ValueStyle style) const {
    std::string text;
    for (const auto [identity, actions] : accesses(element(value))) {
        if (text.size() <= style.limit) {
            const std::string access = actionsText(actions) + ' ' + m_identities[identity].name;
            text += text.empty() ? "" : ", ";
            text += access == anythingInFull ? anything : access;
            // What else an operation does that may do anything is no news to the eye.
            if (access == anythingInFull && !style.isPrinted) {
                break;
            }
        }
    }
    return oneLine(text, style.limit);
}

std::vector<OperationId> AccessDomain::readers(Element accesses) const {
    std::vector<OperationId> all;
    for (; hasReaders(accesses); accesses = row(accesses).before) {
        all.push_back(row(accesses).reader);
    }
    std::ranges::reverse(all);
    return all;
}

std::span<const State> AccessDomain::states() const {
    return accessStates;
}

const State& AccessDomain::state(Value value) const {
    return accessStates[hasReaders(element(value)) ? 1 : (writer(element(value)) ? 2 : 0)];
}

std::string AccessDomain::detail(Value value, ValueStyle style) const {
    // No fact prints this, and the links name every reader.
    constexpr std::size_t longest = 600;
    style.limit = std::min(style.limit, longest);
    const OperationId last = writer(element(value));
    std::string text = last ? "written by " + m_program.id(last) : "";
    if (hasReaders(element(value))) {
        text += last ? ", read by" : "read by";
    }
    // The latest readers come first, so that a brief text need not walk them all.
    for (Element rest = element(value); hasReaders(rest) && text.size() <= style.limit;
         rest = row(rest).before) {
        text += ' ' + m_program.id(row(rest).reader);
    }
    return oneLine(text, style.limit);
}

std::vector<Link> AccessDomain::links(Value value) const {
    std::vector<Link> all;
    if (const OperationId last = writer(element(value))) {
        all.push_back({last, std::string(side_effects::writerLabel), {}});
    }
    for (const OperationId reader : readers(element(value))) {
        all.push_back({reader, readerLabel, {}});
    }
    return all;
}

std::optional<Link> AccessDomain::linkAfter(Value earlier, Value value) const {
    const Row& latest = row(element(value));
    return latest.reader && latest.before == element(earlier)
               ? std::optional(Link{latest.reader, readerLabel, {}})
               : std::nullopt;
}

OrderDomain::OrderDomain(const Program& program) : m_program(program) {
    for (std::size_t standing = 0; standing < orderStates.size(); ++standing) {
        m_rows.push_back({Standing(standing)});
    }
}

OrderDomain::Element OrderDomain::make(Standing standing, std::span<const Dependence> dependences) {
    if (dependences.empty()) {
        return plain(standing);
    }
    m_rows.push_back({standing, static_cast<std::uint32_t>(m_pool.size()),
                      static_cast<std::uint32_t>(dependences.size())});
    m_pool.insert(m_pool.end(), dependences.begin(), dependences.end());
    return Element(m_rows.size() - 1);
}

std::span<const Dependence> OrderDomain::dependences(Value value) const {
    const Row& row = m_rows[static_cast<std::size_t>(value)];
    return std::span(m_pool).subspan(row.first, row.count);
}

std::span<const State> OrderDomain::states() const {
    return orderStates;
}

const State& OrderDomain::state(Value value) const {
    return orderStates[static_cast<std::size_t>(m_rows[static_cast<std::size_t>(value)].standing)];
}

std::string OrderDomain::detail(Value value, ValueStyle style) const {
    std::string text;
    OperationId previous;
    for (const Dependence& dependence : dependences(value)) {
        if (text.size() <= style.limit &&
            std::exchange(previous, dependence.before) != dependence.before) {
            text += (text.empty() ? "" : " ") + m_program.id(dependence.before);
        }
    }
    return oneLine(text, style.limit);
}

std::vector<Value> OrderDomain::landmarks() const {
    return {erase(plain(Standing::Pending)), erase(plain(Standing::Quiet)),
            erase(plain(Standing::First)), erase(plain(Standing::Barrier))};
}

std::vector<Link> OrderDomain::links(Value value) const {
    constexpr std::array<const char*, 3> labels{"RAW", "WAR", "WAW"};
    std::vector<Link> all;
    for (const auto& [before, resource, hazard] : dependences(value)) {
        all.push_back(
            {before, labels[static_cast<std::size_t>(hazard)], (*m_identities)[resource].name});
    }
    return all;
}

} // namespace fixscope::resources

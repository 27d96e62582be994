#include "core/analyses/tensorflow/own_effects.h"

#include "core/support/text.h"

#include <fmt/format.h>

namespace fixscope::resources {
namespace {

/// A collective with more operands than this has an ordering token, which orders it instead.
constexpr std::size_t operandsWithoutToken = 4;

} // namespace

void addEveryAction(EffectList& effects, Identity identity) {
    for (std::uint32_t action = 0; action < actionCount; ++action) {
        effects.push_back(effectOf(identity, mlir::Action(action)));
    }
}

OwnEffects::OwnEffects(const mlir::Module& module, Identities& identities, bool followsUpstream)
    : m_module(module), m_identities(identities), m_followsUpstream(followsUpstream),
      m_isOverlooked(module.functions.size()) {
    for (const FunctionId region : module.functions.ids()) {
        if (const OperationId owner = module.functions[region].owner; owner && followsUpstream) {
            const mlir::Meaning& meaning = module.meaning(owner);
            const bool isCondition = meaning.role == mlir::Role::WhileRegion &&
                                     region == module.details[owner].regions.front();
            m_isOverlooked[region.value] =
                isOverlooked(owner) || isCondition || module.isQuiet(owner, followsUpstream) ||
                (!meaning.isTransparent() && meaning.effects != mlir::Meaning::Effects::Declared);
        }
    }
}

std::vector<FunctionId> OwnEffects::risesFrom(OperationId operation) const {
    const mlir::Meaning& meaning = m_module.meaning(operation);
    std::vector<FunctionId> sources = m_module.called(operation);
    if (meaning.isTransparent() || meaning.effects == mlir::Meaning::Effects::Declared) {
        for (const FunctionId region : m_module.details[operation].regions) {
            sources.push_back(region);
        }
    }
    const bool isLoop =
        meaning.role == mlir::Role::While || meaning.role == mlir::Role::WhileRegion;
    if (isLoop && m_followsUpstream && !sources.empty()) {
        sources.erase(sources.begin()); // TensorFlow overlooks the condition.
    }
    std::erase_if(sources, [&](FunctionId source) {
        return !source || m_module.functions[source].blocks.empty();
    });
    return sources;
}

void OwnEffects::addOperationBased(OperationId operation, EffectList& effects) {
    const mlir::Meaning& meaning = m_module.meaning(operation);
    if (meaning.isTerminator() || meaning.isTransparent()) {
        return;
    }
    if (!meaning.calleeAttributes.empty()) {
        if (!std::ranges::all_of(m_module.called(operation),
                                 [&](FunctionId callee) { return isVisible(callee); })) {
            addEveryAction(effects, unknown);
        }
        return;
    }
    if (meaning.effects == mlir::Meaning::Effects::Undeclared) {
        addEveryAction(effects, unknown);
    }
    for (const mlir::DeclaredEffect& effect : meaning.declared) {
        const bool isOnResources =
            effect.target != mlir::DeclaredEffect::Target::Operation &&
            std::ranges::all_of(targetsOf(operation, effect),
                                [&](mlir::ValueId value) { return m_module.isResource(value); });
        const Identity instance = isOnResources ? Identity() : instanceOf(operation, effect.kind);
        if (instance) {
            effects.push_back(effectOf(instance, effect.action));
        }
    }
}

std::vector<std::pair<mlir::ValueId, mlir::Action>>
OwnEffects::valueBased(OperationId operation) const {
    std::vector<std::pair<mlir::ValueId, mlir::Action>> effects;
    // It lists which of its variables it updates.
    const bool isSelective =
        m_module.names[m_module.details[operation].name] == "tf.TPUExecuteAndUpdateVariables";
    for (const mlir::DeclaredEffect& effect : m_module.meaning(operation).declared) {
        for (std::size_t place = 0; const mlir::ValueId value : targetsOf(operation, effect)) {
            const bool isSpared =
                isSelective && effect.action == mlir::Action::Write &&
                m_module.attribute(operation, "device_var_updates_indices", place++)
                    .starts_with('-');
            if (m_module.isResource(value) && !isSpared) {
                effects.emplace_back(value, effect.action);
            }
        }
    }
    std::ranges::sort(effects);
    const std::size_t declaredCount = effects.size();
    const auto addUnlessDeclared = [&](mlir::ValueId value) {
        if (m_module.isResource(value) &&
            !std::ranges::binary_search(std::span(effects).first(declaredCount), value, {},
                                        [](const auto& effect) { return effect.first; })) {
            for (std::uint32_t action = 0; action < actionCount; ++action) {
                effects.emplace_back(value, mlir::Action(action));
            }
        }
    };
    std::ranges::for_each(m_module.inputs(operation), addUnlessDeclared);
    std::ranges::for_each(m_module.details[operation].results, addUnlessDeclared);
    return effects;
}

std::vector<mlir::ValueId> OwnEffects::targetsOf(OperationId operation,
                                                 const mlir::DeclaredEffect& effect) const {
    using enum mlir::DeclaredEffect::Target;
    const auto results = m_module.details[operation].results;
    std::vector<mlir::ValueId> targets;
    if (effect.target == Result && effect.position < results.size()) {
        targets.push_back(results[effect.position]);
    }
    for (std::uint32_t position = 0; const mlir::ValueId input : m_module.inputs(operation)) {
        if ((effect.target == Operand && position == effect.position) ||
            (effect.target == ResourceOperands && position >= effect.position &&
             m_module.isResource(input))) {
            targets.push_back(input);
        }
        ++position;
    }
    return targets;
}

/// None where the effect is to be dropped.
Identity OwnEffects::instanceOf(OperationId operation, std::string_view kind) {
    using enum mlir::Meaning::Key;
    const mlir::Meaning& meaning = m_module.meaning(operation);
    if (meaning.key == Ignored || (meaning.key == OrderingToken &&
                                   m_module.inputs(operation).size() > operandsWithoutToken)) {
        return {};
    }
    std::string name(kind);
    std::string key = fmt::format("effect {} ", kind);
    if (meaning.key == PerOperation) {
        name += " of " + m_module.id(operation);
        key += fmt::format("{}{}", '\0', operation.value);
    }
    for (const std::string_view& attribute : meaning.keyAttributes) {
        const std::string_view value = m_module.attribute(operation, attribute);
        name += value.empty() ? "" : ' ' + oneLine(value);
        key.append(&attribute == meaning.keyAttributes.data() ? 0 : 1, '\0').append(value);
    }
    return m_identities.keyed(key, {name, kind == "Send" || kind == "Recv"});
}

} // namespace fixscope::resources

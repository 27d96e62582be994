#pragma once

#include "core/analyses/tensorflow/effect_domains.h"

namespace fixscope::resources {

/// Effects in any order, before they are made a set.
using EffectList = std::vector<std::uint32_t>;

void addEveryAction(EffectList& effects, Identity identity);

/// Reads off an operation's definition what it does itself, and whose effects rise into it.
class OwnEffects {
public:
    OwnEffects(const mlir::Module& module, Identities& identities, bool followsUpstream);

    /// The functions and regions whose effects are the operation's too. Each has a body.
    std::vector<FunctionId> risesFrom(OperationId operation) const;
    /// Adds the effects that are on no resource value. These are the ones that rise.
    void addOperationBased(OperationId operation, EffectList& effects);
    /// Each resource operand and result, with what is done to it.
    std::vector<std::pair<mlir::ValueId, mlir::Action>> valueBased(OperationId operation) const;
    /// TensorFlow gathers the effects that rise from the outside in, so an operation has none if
    /// they could not rise out of its region.
    bool isOverlooked(OperationId operation) const {
        return m_isOverlooked[m_module.functionOf(operation).value];
    }
    /// Whether we have, or must assume that we have, the code of a function that is called.
    bool isVisible(FunctionId callee) const {
        return callee && (m_followsUpstream || !m_module.functions[callee].blocks.empty());
    }

private:
    std::vector<mlir::ValueId> targetsOf(OperationId operation,
                                         const mlir::DeclaredEffect& effect) const;
    Identity instanceOf(OperationId operation, std::string_view kind);

    const mlir::Module& m_module;
    Identities& m_identities;
    bool m_followsUpstream;
    std::vector<bool> m_isOverlooked;
};

} // namespace fixscope::resources

#include "core/analyses/hlo/memory/aliases.h"

#include "core/analyses/hlo/memory/rules.h"
#include "core/formats/hlo/aliasing.h"

namespace fixscope::hlo_memory {
namespace {

class AliasFinder {
public:
    AliasFinder(const ValueTable& values, bool followsUpstream)
        : m_values(values), m_module(values.module), m_isUpstream(followsUpstream),
          m_heirs(values.ids().size()) {}

    Lists<ValueId, Alias> find() && {
        for (const OperationId operation : m_values.schedule.order()) {
            const Opcode opcode = m_module.opcode(operation);
            if (opcode == Opcode::While || opcode == Opcode::Conditional) {
                tiePaths(operation);
            } else {
                for (const auto [result, old] :
                     inPlaceUpdates(m_module, operation, !m_isUpstream)) {
                    handOver(old, result, rules::inPlace, operation);
                }
            }
        }
        for (const auto [result, old] : donations(m_module)) {
            tie(old, result, rules::donated, m_module.positions[old].operation);
        }
        return {m_values.ids().size(), [&](auto add) {
                    for (const auto& [value, alias] : m_pairs) {
                        add(value, alias);
                        add(alias.other, {value, alias.rule, alias.about});
                    }
                }};
    }

private:
    /// Where paths meet nothing is moved, so whatever arrives must already be in the one place.
    void tiePaths(OperationId caller) {
        const bool isLoop = m_module.opcode(caller) == Opcode::While;
        const bool entersCallees = m_isUpstream || m_values.schedule.expands(caller);
        for (const PositionId position : m_module.positionsOf(caller)) {
            if (isLoop) {
                handOver(m_module.samePartOf(m_module.operands(caller)[0], position), position,
                         rules::loopState, caller);
            }
            for (std::size_t slot = 0; entersCallees && slot < m_module.calleesOf(caller).size();
                 ++slot) {
                const hlo::Computation& callee =
                    m_module.computations[m_module.calleesOf(caller)[slot]];
                if (isLoop) {
                    tie(m_module.samePartOf(callee.parameters.front(), position), position,
                        rules::loopState, caller);
                }
                if (!isLoop || slot == hlo::Module::bodySlot) {
                    handOver(m_module.samePartOf(callee.root, position), position,
                             isLoop ? rules::loopState : rules::branchResult, caller);
                }
            }
        }
    }

    /// Until XLA has added its copies, a module may update a constant, or start two parts of a
    /// loop's state from one array. The default rules count the copy that XLA will need there.
    void handOver(PositionId from, PositionId to, const Rule& rule, OperationId about) {
        const ValueId value = m_values.firstAt(from);
        if (value && value != m_values.firstAt(to) && !m_isUpstream && !m_module.isScheduled) {
            if (m_values.isReadOnly(value) || (m_heirs[value] && m_heirs[value] != to)) {
                return;
            }
            m_heirs[value] = to;
        }
        tie(from, to, rule, about);
    }

    void tie(PositionId left, PositionId right, const Rule& rule, OperationId about) {
        const ValueId first = m_values.firstAt(left);
        if (!first || !right) {
            return;
        }
        for (const PositionId side : {left, right}) {
            for (const ValueId value : m_values.at(side)) {
                if (value != first) {
                    m_pairs.emplace_back(first, Alias{value, &rule, about});
                }
            }
        }
    }

    const ValueTable& m_values;
    const hlo::Module& m_module;
    bool m_isUpstream;
    /// The position that each value has been handed over to.
    Table<ValueId, PositionId> m_heirs;
    std::vector<std::pair<ValueId, Alias>> m_pairs;
};

} // namespace

Lists<ValueId, Alias> findAliases(const ValueTable& values, bool followsUpstream) {
    return AliasFinder(values, followsUpstream).find();
}

} // namespace fixscope::hlo_memory

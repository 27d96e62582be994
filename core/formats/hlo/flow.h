#pragma once

#include "core/formats/hlo/schedule.h"

namespace fixscope::hlo {

/// Where each position of a module gets its value from.
class Flow {
public:
    enum class Role : std::uint8_t {
        Defines,  ///< It makes a value of its own.
        Forwards, ///< It holds whatever any of its sources holds.
        Merges,   ///< It holds one value, so it needs a phi if its sources differ.
        /// A parameter that some callers pass a value to, and that others compute one for.
        DefinesAndForwards,
        /// XLA neither defines nor forwards anything here.
        Loses,
    };

    /// With `followsUpstream`, throws InputError for a module that XLA's analysis refuses. With a
    /// schedule, nothing flows outside that. The default rules then take a caller that it does not
    /// expand to define its own result, so that two calls of one computation get two buffers.
    Flow(const Module& module, bool followsUpstream, const Schedule* schedule = nullptr);

    Role role(PositionId position) const { return m_roles[position]; }
    /// The positions that it gets values from. One may be listed twice.
    std::span<const PositionId> sources(PositionId position) const { return m_sources[position]; }
    /// Whether values from several places come together here with no phi.
    bool isShared(PositionId position) const {
        return role(position) == Role::DefinesAndForwards ||
               (role(position) == Role::Forwards && sources(position).size() > 1);
    }

private:
    /// Which of the positions inside a shape something applies to.
    enum class Extent : std::uint8_t { All, BelowTop, Leaves, Arrays };

    bool entersCallees(OperationId caller) const;
    void describe(OperationId operation);
    void describeParameter(OperationId parameter);
    void describeAsyncStage(OperationId stage);
    void describeTransferStart(OperationId start);
    void connect(PositionId to, PositionId from, Extent extent, Role role = Role::Forwards);

    const Module& m_module;
    const Schedule* m_schedule;
    bool m_isUpstream;
    Table<PositionId, Role> m_roles;
    std::vector<std::pair<PositionId, PositionId>> m_connections;
    Lists<PositionId, PositionId> m_sources;
};

} // namespace fixscope::hlo

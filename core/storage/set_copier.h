#pragma once

#include "core/solver/sharing.h"
#include "core/storage/stored_domain.h"

namespace fixscope {

/// Copies the sets of a live lattice, in time that grows with their differences and not with their
/// sizes.
class SetCopier {
public:
    explicit SetCopier(const SharesMembers& live) : m_live(live) {}

    /// Takes a live value, if it is a set, to be the stored value `position`. Gives the one of
    /// `relatives` that it differs least from, or none if it is nearer to the empty set.
    std::optional<Value> add(std::size_t position, Value value, std::span<const Value> relatives);
    /// Gives the stored values their sets. They must have their bases.
    void finish(StoredDomain& stored) const;

private:
    using Members = std::vector<SharesMembers::Member>;

    struct Copied {
        std::size_t position = 0;
        Members gained;
        Members lost;
    };

    const SharesMembers& m_live;
    std::vector<Copied> m_sets;
};

} // namespace fixscope

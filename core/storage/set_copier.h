#pragma once

#include "core/solver/sharing.h"
#include "core/storage/stored_domain.h"

namespace fixscope {

/// Copies the sets of a live lattice, in time that grows with their differences and not with their
/// sizes.
class SetCopier {
public:
    explicit SetCopier(const SharesMembers& live) : m_live(live) {}

    /// Records a live set as the stored value `position`, and ignores other values. Returns the
    /// relative that it differs least from, or none if it is nearer to the empty set.
    std::optional<Value> add(std::size_t position, Value value, std::span<const Value> relatives);
    /// Fills in the sets of the stored values, whose bases must have been set already.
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

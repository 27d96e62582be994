#pragma once

#include "core/solver/sharing.h"

#include <unordered_map>

namespace fixscope {

/// Hashes of sets as they are printed, so that those of two runs can be compared without spelling
/// them out. Each is the sum over the members, and so follows from the last by their difference.
class Fingerprints {
public:
    /// None unless the value is a set of a domain that shares members. 0 for the empty set.
    std::optional<std::uint64_t> of(const Domain& domain, Value value);

private:
    struct Known {
        std::unordered_map<Value, std::uint64_t> sums;
        std::optional<Value> last;
    };

    std::unordered_map<const Domain*, Known> m_domains;
};

} // namespace fixscope

#pragma once

#include "core/analyses/hlo/memory/value_table.h"

namespace fixscope::hlo_memory {

/// Another value that must be in the same memory as a given one.
struct Alias {
    ValueId other;
    const Rule* rule = nullptr;
    /// The loop, conditional, update or argument that ties the two.
    OperationId about;
};

/// Lists each pair under both of its values.
Lists<ValueId, Alias> findAliases(const ValueTable& values, bool followsUpstream);

} // namespace fixscope::hlo_memory

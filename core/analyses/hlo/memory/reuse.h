#pragma once

#include "core/analyses/hlo/memory/aliases.h"
#include "core/analyses/hlo/memory/domains.h"

namespace fixscope::hlo_memory {

/// For each value, the result that can be written over it, or none. That is a result of the same
/// shape, whose instruction is the last to read the value and reads it element by element. XLA's
/// buffer assignment is free to do this, and nearly always does.
Table<ValueId, ValueId> findOverwriters(const ValueTable& values,
                                        const Table<ValueId, Range>& ranges,
                                        const Lists<ValueId, Alias>& aliases);

} // namespace fixscope::hlo_memory

#pragma once

#include "core/analyses/hlo/memory/usage.h"

namespace fixscope::hlo_memory {

/// A copy in the schedule, and what made XLA put it there.
struct Copy {
    enum class Reason : std::uint8_t {
        UndonatedArgument, ///< An argument becomes an output, but its caller keeps it.
        ReturnedTwice,
        ReadAfterUpdate, ///< A value is updated in place, but its old contents are read later.
        LoopState,       ///< A turn cannot write its new state while it still reads the old.
        ArgumentLayout,  ///< An argument is read only in another order of its dimensions.
        Layout,
        Transpose, ///< A kernel reorders dimensions for its reader.
        MemorySpace,
        FirstState, ///< A loop needs memory of its own to start from.
        Other,
    };

    OperationId operation;
    ValueId original;
    StayId stay;
    Reason reason = Reason::Other;
};

/// The largest is first.
std::vector<Copy> findCopies(const Usage& usage);

} // namespace fixscope::hlo_memory

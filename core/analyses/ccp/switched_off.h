#pragma once

#include "core/ir/program.h"

#include <stop_token>

namespace fixscope {

/// What may run while the specialization constants are free, and cannot once some are set.
struct SwitchedOff {
    /// Each setting is ID=VALUE. With none, both lists are empty. Throws InputError.
    SwitchedOff(const Program& program, std::span<const std::string> settings,
                const std::stop_token& stop = {});

    bool has(EdgeId edge) const { return !edges.empty() && edges[edge.value]; }
    bool has(BlockId block) const { return !blocks.empty() && blocks[block.value]; }

    std::vector<bool> edges;
    std::vector<bool> blocks;
};

} // namespace fixscope

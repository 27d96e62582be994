#pragma once

// What decides whether invocations reach a block together, and whether they come the same way.

#include "core/analyses/ccp/switched_off.h"
#include "core/analyses/divergence/levels.h"
#include "core/analyses/framework/sparse/flow.h"

namespace fixscope::divergence {

using InfluenceId = Index<struct InfluenceTag>;

/// One thing that the level of a block, or of the paths into it, is the highest of.
struct Influence {
    enum class Kind : std::uint8_t {
        Control,   ///< The level of control at the end of `block`.
        Condition, ///< The level of what `block` branches on.
        Kills,     ///< How the calls in `block` end invocations.
    };

    Kind kind = Kind::Control;
    BlockId block;
    const Rule* rule = nullptr;
    /// Partially uniform counts as divergent, because nothing then promises reconvergence.
    bool escalates = false;
    /// It counts only once the others have made the level less than uniform.
    bool isSecondary = false;
};

struct Control {
    struct OfBlock {
        bool runs = false;
        IndexRange<InfluenceId> reaching;
        /// What chooses the edge by which it is entered. Empty if nothing needs to know.
        IndexRange<InfluenceId> paths;
        /// The header of the innermost loop that it is in.
        BlockId loop;
        /// For a loop's header: that of the loop around it, and how many loops it is in.
        BlockId outerLoop;
        std::uint32_t loopDepth = 0;
    };
    struct OfFunction {
        /// The blocks that run, in reverse postorder.
        std::vector<BlockId> order;
        /// What chooses among its returns.
        IndexRange<InfluenceId> returnPaths;
        /// What decides whether it ends invocations, itself or through a call.
        IndexRange<InfluenceId> kills;
    };

    Control(const Request& request, const sparse::Flow& flow, const ExecutionModel& model);

    /// Whether --spec leaves the edge open, and its block can run.
    bool isLive(EdgeId edge) const {
        return blocks[program.edges[edge].from].runs && !switchedOff.has(edge);
    }
    bool hasKillingCall(const sparse::Flow& flow, BlockId block) const;
    /// Whether `block` is inside the loop with that header.
    bool isInLoop(BlockId block, BlockId header) const;

    const Program& program;
    const ExecutionModel& model;
    /// Whether invocations may run the same code apart, and meet later with no phi between.
    bool mayRunApart = false;
    Table<BlockId, OfBlock> blocks;
    Table<FunctionId, OfFunction> functions;
    Table<InfluenceId, Influence> influences;
    SwitchedOff switchedOff;

private:
    void addUpstream(FunctionId function);
};

} // namespace fixscope::divergence

#pragma once

// What decides whether invocations reach a block together, and whether they come the same way.

#include "core/analyses/divergence/levels.h"
#include "core/analyses/framework/sparse/flow.h"

namespace fixscope::divergence {

using InfluenceId = Index<struct InfluenceTag>;

/// How an input counts. All but the first differ from it only in what is promised.
enum class Weight : std::uint8_t {
    Plain,
    /// Partially uniform counts as divergent, because nothing then promises reconvergence.
    Escalating,
    OnPaper,
    /// It counts on paper, and only once the others have made the level less than is promised to
    /// reconverge.
    Secondary,
};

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
    Weight weight = Weight::Plain;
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
        /// For a loop's header: all the invocations that are there together came by the same edge.
        bool isPlainLoop = false;
    };
    struct OfFunction {
        /// The blocks that run, in reverse postorder.
        std::vector<BlockId> order;
        /// What chooses among its returns.
        IndexRange<InfluenceId> returnPaths;
        /// What decides whether it ends invocations, itself or through a call.
        IndexRange<InfluenceId> kills;
    };

    Control(const Request& request, const sparse::Flow& flow, const ExecutionModel& model,
            std::vector<bool> takenEdges);

    /// Whether constants leave the edge open, and its block can run.
    bool isLive(EdgeId edge) const {
        return blocks[program.edges[edge].from].runs && m_isTaken[edge.value];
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

private:
    void addUpstream(FunctionId function);

    std::vector<bool> m_isTaken;
};

} // namespace fixscope::divergence

#pragma once

// The default rules for control flow.
//
// Invocations that have parted stay apart, so a block is as divergent as each edge into it. The
// exceptions are the blocks where SPIR-V promises that they meet again: a construct's merge block
// and, under maximal reconvergence and in practice, a loop's continue target. Such a block is as
// divergent as control was when the construct began, and as each branch inside by which some
// invocations may leave without coming to it.
//
//     if (c) {            inside, control is as divergent as c
//         if (d) return;
//     }                   here, as divergent as c and d; without the return, as before the `if`

#include "core/analyses/divergence/control.h"
#include "core/cfg/sync_dependence.h"

namespace fixscope::divergence {

/// Fills in the Control of one function. Its callees must have had their turn.
class Reconvergence {
public:
    Reconvergence(Control& control, const sparse::Flow& flow, FunctionId function);

    void describe();

private:
    /// Control dependence, for one view of which blocks leave the function.
    struct Dependence {
        Table<Vertex, Vertex> postDominators;
        /// The blocks that each is control dependent on.
        Lists<Vertex, BlockId> deciders;
    };

    Vertex vertex(BlockId block) const { return Vertex(block.value - m_blocks.first); }
    BlockId block(Vertex vertex) const { return m_blocks[vertex.value]; }
    bool dominates(BlockId above, BlockId below) const {
        return m_dominators.dominates(vertex(above), vertex(below));
    }
    Digraph liveGraph() const;
    BlockId continueTarget(BlockId header) const { return m_control.model.continueTarget(header); }
    bool chooses(BlockId block) const { return m_graph.successors[vertex(block)].size() > 1; }
    /// The blocks that can run and lead to this one, other than round a loop.
    std::vector<BlockId> forwardPredecessors(BlockId block) const;
    bool hasBackEdge(BlockId block) const;
    /// Whether one of a header's own edges may lead past a block.
    bool mayBypass(BlockId header, BlockId meeting) const;

    void findConstructs();
    void findDeclaredLoops();
    void findNaturalLoops();
    bool kills(BlockId block) const;
    Dependence findDependence(bool killsLeave) const;
    void describeReaching(BlockId block);
    void describeMeeting(BlockId block, BlockId header);
    void describePaths(BlockId block);
    void describeJoin(BlockId block);
    void describeKills();
    void addBranch(BlockId from, const Rule& controlRule, Weight weight = Weight::Plain);
    /// Adds the conditions that decide which of `sources` an invocation goes through, going back
    /// no further than `limit`.
    IndexRange<InfluenceId> addChoices(const std::vector<BlockId>& sources, BlockId limit,
                                       const Rule& rule);
    void searchChoices(const Dependence& dependence, std::vector<BlockId> sources, BlockId limit,
                       Influence choice);

    Control& m_control;
    const sparse::Flow& m_flow;
    const Program& m_program;
    FunctionId m_function;
    IndexRange<BlockId> m_blocks;
    Digraph m_graph;
    DominatorTree m_dominators;
    /// For a merge block or a continue target, the header that declares it.
    Table<Vertex, BlockId> m_headers;
    /// For a loop's header, where the influences that come round the loop begin.
    Table<Vertex, std::uint32_t> m_entryEnds;
    Dependence m_dependence;
    /// Only where the source meant its kills to demote: the dependence if they had.
    std::optional<Dependence> m_ifDemoted;
    /// Only for unstructured code, and only where it can be had.
    std::optional<SyncDependence> m_sync;
    /// By vertex.
    std::vector<bool> m_isMerge;
    /// For each block, the last search of addChoices that met it.
    Table<Vertex, std::uint32_t> m_lastSearch;
    std::uint32_t m_searches = 0;
};

} // namespace fixscope::divergence

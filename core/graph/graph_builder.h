#pragma once

#include "core/graph/graph.h"
#include "core/ir/control_flow.h"

#include <map>

namespace fixscope {

/// A graph under construction. Its regions may be empty, tiny or huge: finish() removes the first
/// two kinds and slices the third.
class GraphBuilder {
public:
    /// Regions nest no deeper than this, so that walking up from a node costs little.
    static constexpr std::uint32_t deepestRegion = 48;

    struct Entry {
        Node node;
        /// Orders siblings. A region without one takes the mean of its children's.
        double position = -1;
        std::uint32_t depth = 0;
        bool isKept = true;
        /// Whether this group keeps its frame however few nodes it holds.
        bool staysWhenSmall = false;
    };

    GraphBuilder(const Program& program, const GraphOptions& options);

    NodeId add(Node node, double position = -1);
    /// Returns the position of `text` in Graph::labels, adding it there if it is new.
    std::uint32_t intern(const std::string& text);

    Graph finish() &&;

    /// A parent comes before its children.
    Table<NodeId, Entry> entries;
    std::vector<Arc> arcs;
    std::vector<std::uint32_t> groups;
    /// Operations that have no node of their own, and the node that stands for each.
    std::vector<std::pair<OperationId, NodeId>> absorbed;

    /// Each block with the node that shows it. Those of one node are in the order in which they
    /// run.
    std::vector<std::pair<BlockId, NodeId>> blocks;

private:
    void computeWeights();
    void dissolveSmallRegions();
    std::vector<NodeId> limitChildren(NodeId region, std::vector<NodeId> siblings);
    bool moveIntoScope(std::span<const NodeId> members, NodeId scope);
    std::vector<NodeId> sliceEvenly(std::vector<NodeId> siblings);
    NodeId addSlice(std::span<const NodeId> members, std::string title = {});
    Lists<NodeId, NodeId> siblingUsers() const;
    std::vector<std::size_t> sliceNumbers(NodeId region, std::span<const NodeId> siblings,
                                          const std::vector<bool>& isLarge) const;
    std::string sliceTitle(std::span<const NodeId> members, NodeId large, bool isBefore) const;
    void indexOperations(const Table<NodeId, NodeId>& numbers);

    const Program& m_program;
    /// Whether the nodes are operations that only their data puts in order.
    bool m_followsData;
    Lists<NodeId, NodeId> m_users;
    Graph m_graph;
    Table<NodeId, std::vector<NodeId>> m_children;
    std::map<std::string, std::uint32_t> m_labels{{"", 0}};
};

/// Adds a node of `kind` for each block of a function, inside regions for its loops and, if it is
/// large, its branches. Returns the nodes by vertex.
Table<Vertex, NodeId> addBlocks(GraphBuilder& builder, const Program& program,
                                const ControlFlow& flow, NodeId parent, Node::Kind kind);
/// For a graph of source lines, makes the blocks that always run together share one of `nodes`, and
/// gives those that only jump the node of their target. Returns whether each vertex ends a node.
std::vector<bool> joinBlocks(GraphBuilder& builder, const Program& program, const ControlFlow& flow,
                             Table<Vertex, NodeId>& nodes);
void addBlockGraph(GraphBuilder& builder, const Program& program, const GraphOptions& options);
void addOperationGraph(GraphBuilder& builder, const History& history, const GraphOptions& options);
/// Whether the operation's facts all end as they would if nothing had ever reached it.
bool staysAbsent(const History& history, OperationId operation);
void applyFilters(GraphBuilder& builder, const History& history, const GraphOptions& options);

} // namespace fixscope

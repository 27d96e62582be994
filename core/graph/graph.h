#pragma once

#include "core/debug/history.h"

namespace fixscope {

struct Transfer;

using NodeId = Index<struct NodeTag>;
using ArcId = Index<struct ArcTag>;

/// A box in a picture. One that has other nodes inside it is a region, and can be folded.
struct Node {
    enum class Kind : std::uint8_t {
        Block,
        Operation, ///< A region if the functions that it runs are drawn inside it.
        Function,
        Loop,
        Branch,
        Arm,   ///< All that follows only from one way of a branch.
        Group, ///< The operations of one block, or of one name scope.
        Slice, ///< Consecutive children of a region that had too many.
    };

    Kind kind = Kind::Function;
    /// The operation, or the label of the block that this is or that this starts with.
    OperationId operation;
    NodeId parent;
    /// This is empty for a node that is named after its operation.
    std::string title = {};
    /// Nodes are numbered in preorder, so all that this one holds comes before `end`.
    std::uint32_t end = 0;
    /// How many blocks or operations it holds.
    std::uint32_t weight = 0;

    bool isLeafKind() const { return kind == Kind::Block || kind == Kind::Operation; }
};

struct Arc {
    NodeId from;
    NodeId to;
    /// The control-flow edge that it stands for, if any. The program has the label of that.
    EdgeId edge = {};
    /// These are positions in Graph::labels, where 0 is the empty text.
    std::uint32_t label = 0;
    std::uint32_t group = 0;
    /// An arc that stands for a Transfer, and not for an operand, has its bytes here.
    std::uint64_t bytes = 0;
};

/// Some of the operations in a region, all with one mnemonic.
struct Work {
    std::string mnemonic;
    std::size_t count = 0;
    OperationId example;
};

/// A directed graph whose nodes are grouped into a tree of regions, none with many children.
/// Siblings are in an order in which few arcs lead backwards.
struct Graph {
    static constexpr NodeId root{0};

    Table<NodeId, Node> nodes;
    Table<ArcId, Arc> arcs;
    std::vector<std::string> labels{""};
    /// The positions in `labels` of every group, those that were filtered out too.
    std::vector<std::uint32_t> groups;
    /// The first node that shows each operation.
    Table<OperationId, NodeId> nodeOf;
    /// The blocks that each node of blocks shows. There are several only in a graph of source
    /// lines.
    Lists<NodeId, BlockId> blocksOf;
    /// Whether the leaves are blocks or operations.
    bool showsBlocks = false;
    bool showsSource = false;
    /// Whether an arc that leads back means a loop, and not just a cycle among groups.
    bool hasControlFlow = false;
    bool keepsEveryArc = false;

    bool isRegion(NodeId node) const { return nodes[node].end > node.value + 1; }
    IndexRange<NodeId> subtree(NodeId node) const { return {node.value, nodes[node].end}; }
    std::vector<NodeId> children(NodeId region) const;
    /// The operations that a node and all inside it show.
    std::vector<IndexRange<OperationId>> operations(const Program& program, NodeId node) const;
    /// A region's name, such as "loop %header".
    std::string title(const Program& program, NodeId node) const;
    /// Up to three kinds of operation that say most about a region: its dots and collectives before
    /// its broadcasts. A region of blocks has none.
    std::vector<Work> mainWork(const Program& program, NodeId region) const;
};

enum class GraphKind : std::uint8_t { ControlFlow, Order, DataFlow, ControlDependence, Dominators };

struct GraphKindInfo {
    GraphKind kind;
    std::string_view name;
    std::string_view title;
};

std::span<const GraphKindInfo> graphKinds();
/// The kinds that make sense for a run. The first is the one to show by default.
std::vector<GraphKindInfo> graphKindsFor(const History& history);
/// An empty name means the default kind. Throws InputError for a kind that does not fit the run.
GraphKind findGraphKind(const History& history, std::string_view name);

struct GraphOptions {
    GraphKind kind = GraphKind::ControlFlow;
    FunctionId function;
    /// Shows source lines in place of instructions, in a graph of blocks.
    bool showsSource = false;
    /// Draws what only makes tuples or takes them apart as wires, unless there is a focus.
    bool hidesPlumbing = false;
    bool hidesConstants = false;
    /// Leaves out what the run never reached or found dead.
    bool hidesAbsent = false;
    /// Adds data arcs to the order graph.
    bool addsData = false;
    /// Draws the arcs that an overview would leave out. See Drawing::omittedArcs.
    bool keepsEveryArc = false;
    /// Keeps only the arcs of this group, and their ends.
    std::string group = {};
    /// With one operation, keeps its neighbourhood. With two, keeps the paths between them.
    std::vector<OperationId> focus = {};

    bool operator==(const GraphOptions&) const = default;
};

Graph buildGraph(const History& history, const GraphOptions& options);
/// Gives a graph of data flow an arc for each of the largest transfers.
void addTransfers(Graph& graph, std::span<const Transfer> transfers);

/// Whether an operation does the work of a source line, as a label, a phi or a plain jump does not.
bool isStatement(const Program& program, OperationId operation);
/// The line of the branch that ends a block or, for the header of a loop, of its test.
SourcePosition lineOfBlock(const Program& program, BlockId block);

} // namespace fixscope

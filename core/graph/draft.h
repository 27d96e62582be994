#pragma once

#include "core/graph/graph.h"

#include <map>

namespace fixscope {

/// A graph under construction. Its regions may be empty, tiny or huge: finish() sees to that.
class Draft {
public:
    /// Builders nest no deeper, so that walking up from a node costs little.
    static constexpr std::uint32_t deepestRegion = 48;

    struct Entry {
        Node node;
        /// Orders siblings. A region without one takes the mean of its children's.
        double position = -1;
        std::uint32_t depth = 0;
        bool isKept = true;
        /// A group that stays however small it is.
        bool isFirm = false;
    };

    Draft(const Program& program, FunctionId function);

    NodeId add(Node node, double position = -1);
    /// The position of `text` in Graph::words.
    std::uint32_t word(const std::string& text);

    Graph finish() &&;

    /// A parent comes before its children.
    Table<NodeId, Entry> entries;
    std::vector<Arc> arcs;
    std::vector<std::uint32_t> groups;
    /// Operations that have no node of their own, and the node that stands for each.
    std::vector<std::pair<OperationId, NodeId>> absorbed;

private:
    void weigh();
    void dissolveSmallRegions();
    std::vector<NodeId> limit(std::vector<NodeId> siblings);
    std::vector<NodeId> sliceEvenly(std::vector<NodeId> siblings);
    NodeId addSlice(std::span<const NodeId> members);

    const Program& m_program;
    Graph m_graph;
    Table<NodeId, std::vector<NodeId>> m_children;
    std::map<std::string, std::uint32_t> m_words{{"", 0}};
};

} // namespace fixscope

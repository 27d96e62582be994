#pragma once

#include "core/graph/graph.h"

#include <map>

namespace fixscope {

/// A graph under construction. Its regions may be empty, tiny or huge: finish() sees to that.
class Draft {
public:
    /// Deeper regions would spend more room on frames than on what is in them.
    static constexpr std::uint32_t deepestRegion = 12;

    struct Entry {
        Node node;
        /// Orders siblings. A region without one takes the mean of its children's.
        double position = -1;
        std::uint32_t depth = 0;
        bool isKept = true;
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

private:
    void weigh();
    void dissolveSmallRegions();
    std::vector<NodeId> slice(std::vector<NodeId> siblings,
                              std::vector<std::vector<NodeId>>& children);

    const Program& m_program;
    Graph m_graph;
    std::map<std::string, std::uint32_t> m_words{{"", 0}};
};

} // namespace fixscope

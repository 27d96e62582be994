#pragma once

#include "core/ir/program.h"

#include <memory>

namespace fixscope {

/// One record of the graph that a trace brings with it.
struct GraphItem {
    enum class Kind : std::uint8_t { Function, Block, Node };

    Kind kind = Kind::Node;
    /// Empty for a line of a block that nothing refers to.
    std::string name;
    std::string text;
    /// A block's successors, or the nodes that a node uses.
    std::vector<std::string> targets;
    /// The record's line in the trace, which error messages give.
    std::size_t line = 0;
};

/// Each item belongs to the last function and block before it. Throws InputError.
std::unique_ptr<Program> buildGraphProgram(std::vector<GraphItem> items);

} // namespace fixscope

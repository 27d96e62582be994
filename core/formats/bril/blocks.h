#pragma once

#include "core/cfg/dominators.h"
#include "core/formats/bril/syntax.h"

#include <unordered_map>

namespace fixscope::bril {

constexpr bool endsBlock(Opcode opcode) {
    return opcode == Opcode::Jmp || opcode == Opcode::Br || opcode == Opcode::Ret;
}

/// The statements of a function, cut into basic blocks. Vertex 0 stands for the caller, which
/// assigns the parameters, and vertex n for the nth block. Its functions throw InputError.
class Blocks {
public:
    struct Extent {
        /// The label, or else the statement nearest to where it would be.
        StatementId start;
        bool isLabelled = false;
        IndexRange<StatementId> instructions;
        /// The first instruction that is not a phi, if there is one.
        StatementId endOfPhis = {};
    };

    Blocks(const Syntax& syntax, const FunctionSyntax& function);

    const Extent& operator[](Vertex block) const { return m_extents[block]; }
    /// All but the caller.
    IndexRange<Vertex> vertices() const { return {1, m_extents.size()}; }
    Digraph graph() const;
    bool hasLabel(std::string_view name) const { return m_labels.contains(name); }
    bool hasTerminator(Vertex block) const;
    std::vector<Vertex> labelsIn(StatementId statement) const;
    /// A phi that stands below another instruction, or in the first block, has no one edge on which
    /// to read. It is taken to read all its arguments and to give any value.
    bool readsOnEdges(StatementId instruction, Vertex block) const {
        return block != Vertex(1) && instruction < m_extents[block].endOfPhis;
    }

private:
    const Syntax& m_syntax;
    const FunctionSyntax& m_function;
    Table<Vertex, Extent> m_extents;
    std::unordered_map<std::string_view, Vertex> m_labels;
};

} // namespace fixscope::bril

#include "core/formats/bril/blocks.h"

#include <algorithm>
#include <fmt/format.h>

namespace fixscope::bril {

Blocks::Blocks(const Syntax& syntax, const FunctionSyntax& function)
    : m_syntax(syntax), m_function(function), m_extents(1) {
    for (const StatementId id : function.body) {
        const Statement& statement = syntax.statements[id];
        if (statement.opcode == Opcode::Label) {
            const Vertex added = m_extents.add({id, true, {id.value + 1, id.value + 1}});
            if (!m_labels.emplace(statement.name, added).second) {
                throw InputError(statement.place,
                                 fmt::format("the label .{} is defined twice", statement.name));
            }
            continue;
        }
        if (vertices().empty() || hasTerminator(vertices().back())) {
            m_extents.add({id, false, {id.value, id.value}});
        }
        Extent& extent = m_extents.back();
        ++extent.instructions.last;
        if (statement.opcode != Opcode::Phi && !extent.endOfPhis) {
            extent.endOfPhis = id;
        }
    }
    if (vertices().empty()) {
        m_extents.add({function.head, false, {}});
    }
}

Digraph Blocks::graph() const {
    std::vector<Digraph::Arc> arcs{{Vertex(0), Vertex(1)}};
    for (const Vertex from : vertices()) {
        std::vector<Vertex> targets;
        if (hasTerminator(from)) {
            targets = labelsIn(m_extents[from].instructions.back());
        } else if (from != vertices().back()) {
            targets.emplace_back(from.value + 1);
        }
        targets.erase(std::ranges::unique(targets).begin(), targets.end());
        for (const Vertex to : targets) {
            arcs.push_back({from, to});
        }
    }
    return {m_extents.size(), arcs};
}

bool Blocks::hasTerminator(Vertex block) const {
    const auto instructions = m_extents[block].instructions;
    return !instructions.empty() && endsBlock(m_syntax.statements[instructions.back()].opcode);
}

std::vector<Vertex> Blocks::labelsIn(StatementId id) const {
    const Statement& statement = m_syntax.statements[id];
    std::vector<Vertex> targets;
    for (const Mention& mention : m_syntax.mentions(statement)) {
        if (mention.kind == Mention::Kind::Label) {
            const auto found = m_labels.find(mention.name);
            if (found == m_labels.end()) {
                throw InputError(statement.place,
                                 fmt::format("there is no label .{} in @{}", mention.name,
                                             m_syntax.statements[m_function.head].name));
            }
            targets.push_back(found->second);
        }
    }
    return targets;
}

} // namespace fixscope::bril

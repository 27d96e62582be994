#include "core/cfg/phi_placement.h"

#include "core/support/error.h"

namespace fixscope {
namespace {

void checkMeetings(std::size_t count) {
    if (count > 20'000'000) {
        throw InputError("a function's assignments meet in over 20 million ways, the limit");
    }
}

} // namespace

PhiPlacement::PhiPlacement(const Digraph& graph, const DominatorTree& dominators)
    : frontiers(graph.size,
                [&](auto add) {
                    Table<Vertex, Vertex> lastAdded(graph.size);
                    std::size_t count = 0;
                    for (const Vertex join : dominators.preorder()) {
                        for (Vertex runner : graph.predecessors[join]) {
                            for (; runner && runner != dominators.parent(join) &&
                                   std::exchange(lastAdded[runner], join) != join;
                                 runner = dominators.parent(runner)) {
                                add(runner, join);
                                checkMeetings(++count);
                            }
                        }
                    }
                }),
      m_graph(graph), m_dominators(dominators), m_lastPlaced(graph.size, 0) {}

std::vector<Vertex> PhiPlacement::place(std::vector<Vertex> writers, Vertex scope) {
    std::vector<Vertex> joins;
    ++m_variableCount;
    while (!writers.empty()) {
        const Vertex writer = writers.back();
        writers.pop_back();
        for (const Vertex join : frontiers[writer]) {
            const bool isInScope = !scope || (join != scope && m_dominators.dominates(scope, join));
            if (isInScope &&
                std::exchange(m_lastPlaced[join], m_variableCount) != m_variableCount) {
                checkMeetings(m_inputCount += m_graph.predecessors[join].size());
                writers.push_back(joins.emplace_back(join));
            }
        }
    }
    return joins;
}

} // namespace fixscope

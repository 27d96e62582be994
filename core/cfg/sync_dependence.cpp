#include "core/cfg/sync_dependence.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace fixscope {
namespace {

constexpr std::size_t mostLabelMoves = 10'000'000;

using VertexPair = std::pair<Vertex, Vertex>;

/// Gives each successor of a branch a label of its own, and pushes the labels forward. Where two
/// meet, the vertex is a join and passes on its own label instead.
class LabelFlow {
public:
    LabelFlow(const Digraph& graph, const LoopForest& loops)
        : result{Table<Vertex, std::vector<Vertex>>(graph.size),
                 Table<Vertex, std::vector<Vertex>>(graph.size)},
          rank(graph.size, 0), m_graph(graph), m_loops(loops), m_exits(graph.size) {
        const DepthFirstSearch search(graph, Vertex(0));
        for (const Vertex vertex : std::views::reverse(search.postorder)) {
            rank[vertex] = static_cast<std::uint32_t>(order.size());
            order.push_back(vertex);
            for (const Vertex to : graph.successors[vertex]) {
                for (Vertex loop = loopOf(vertex);
                     loop && !loops.contains(loop, to) && ++moves < mostLabelMoves;
                     loop = loops.enclosing[loop]) {
                    m_exits[loop].emplace_back(vertex, to);
                }
            }
        }
    }

    /// Works outwards from the innermost loop around the branch.
    void follow(Vertex branch) {
        m_branch = branch;
        m_beyond.clear();
        for (const Vertex to : m_graph.successors[branch]) {
            m_beyond[{branch, to}] = to;
        }
        for (m_loop = loopOf(branch);; m_loop = m_loops.enclosing[m_loop]) {
            m_goesRound = {};
            for (const auto& [arc, label] : std::exchange(m_beyond, {})) {
                offer(arc, label);
            }
            if (!spread() || !m_loop) {
                return;
            }
            if (m_goesRound) {
                if (std::ranges::any_of(
                        m_beyond, [&](const auto& exit) { return exit.second != m_goesRound; })) {
                    result.exits[m_loop].push_back(branch);
                }
                // Those that go round may leave by any exit later.
                for (const VertexPair& arc : m_exits[m_loop]) {
                    m_beyond.try_emplace(arc, m_goesRound);
                }
            }
        }
    }

    SyncDependence result;
    /// In reverse postorder, and the position of each vertex in that.
    std::vector<Vertex> order;
    Table<Vertex, std::uint32_t> rank;
    std::size_t moves = 0;

private:
    Vertex loopOf(Vertex vertex) const {
        return m_loops.isHeader[vertex.value] ? vertex : m_loops.enclosing[vertex];
    }

    /// False once a single label is left, which can meet no other.
    bool spread() {
        while (!m_frontier.empty()) {
            const auto [position, label] = *m_frontier.begin();
            m_frontier.erase(m_frontier.begin());
            if (m_frontier.empty() && m_beyond.empty() && !m_goesRound) {
                return false;
            }
            for (const Vertex to : m_graph.successors[order[position]]) {
                if (rank[to] > position || to == m_loop ||
                    (m_loop && !m_loops.contains(m_loop, to))) {
                    offer({order[position], to}, label);
                }
            }
        }
        return !m_beyond.empty();
    }

    void offer(VertexPair arc, Vertex label) {
        const Vertex to = arc.second;
        ++moves;
        if (m_loop && !m_loops.contains(m_loop, to)) {
            m_beyond[arc] = label;
            return;
        }
        Vertex& held = to == m_loop ? m_goesRound : m_frontier[rank[to]];
        if (std::vector<Vertex>& branches = result.joins[to]; held && held != label) {
            label = to;
            if (branches.empty() || branches.back() != m_branch) {
                branches.push_back(m_branch);
            }
        }
        held = label;
    }

    const Digraph& m_graph;
    const LoopForest& m_loops;
    Table<Vertex, std::vector<VertexPair>> m_exits;
    Vertex m_branch;
    Vertex m_loop;
    /// The labels that wait inside the loop at hand, by rank.
    std::map<std::uint32_t, Vertex> m_frontier;
    /// The label on its back edges, and those on edges out of it.
    Vertex m_goesRound;
    std::map<VertexPair, Vertex> m_beyond;
};

} // namespace

std::optional<SyncDependence>
SyncDependence::of(const Digraph& graph, const DominatorTree& dominators, const LoopForest& loops) {
    LabelFlow flow(graph, loops);
    for (const Vertex from : flow.order) {
        const auto entersSideways = [&](Vertex to) {
            return flow.rank[to] <= flow.rank[from] && !dominators.dominates(to, from);
        };
        if (flow.moves >= mostLabelMoves ||
            std::ranges::any_of(graph.successors[from], entersSideways)) {
            return std::nullopt;
        }
        if (graph.successors[from].size() > 1) {
            flow.follow(from);
        }
    }
    return std::move(flow.result);
}

} // namespace fixscope

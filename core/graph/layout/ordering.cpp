// Orders the children of each frame from left to right, so that few wires cross. One order serves
// for all the rows of a frame. Graphviz gives the first, knowing nothing of what is outside the
// frame. Then each child in turn moves to its best place, as in Bachmaier, Brandenburg, Brunner and
// Hübner's global sifting (2010), and a frame is mirrored if that is better.

#include "core/graph/layout/arranger.h"
#include "core/graph/layout/ordering_costs.h"
#include "core/support/system/parallel.h"

#include <algorithm>
#include <map>
#include <random>

namespace fixscope {
namespace {

constexpr std::size_t mostRounds = 12;
/// Large pictures get fewer rounds, so that this many items are moved in all.
constexpr std::size_t itemsMoved = 12'000;
/// A child moves at most this many places at a time.
constexpr std::ptrdiff_t farthestMove = 150;
constexpr std::size_t mostFollowers = 12;
/// A round leaves a frame after looking at this many ends of hops, which only huge frames reach.
constexpr std::size_t workForOneFrame = 1'000'000;

/// Sorts the boxes of each frame as Graphviz would place them.
void orderByGraphviz(LayeredGraph& graph, Arranger& arranger, const std::stop_token& stop) {
    Table<ItemId, std::int32_t> numbers(graph.items.size());
    std::map<ItemId, FlatGraph> regions;
    for (const ItemId item : IndexRange<ItemId>{1, graph.items[LayeredGraph::root].end}) {
        numbers[item] = regions[graph.items[item].parent].nodeCount++;
    }
    for (const LayeredGraph::Edge& edge : graph.edges) {
        if (!edge.closesCycle) {
            regions[graph.items[edge.fromSibling].parent].edges.emplace(numbers[edge.fromSibling],
                                                                        numbers[edge.toSibling]);
        }
    }
    const std::vector<std::pair<ItemId, FlatGraph>> requests(regions.begin(), regions.end());
    forEachInParallel(requests.size(), [&](std::size_t index) {
        const auto& [frame, region] = requests[index];
        const std::vector<std::int32_t> xs = arranger.arrange(region, stop);
        std::ranges::stable_sort(
            std::span(graph.items[frame].children).first(xs.size()), {},
            [&](ItemId child) { return xs[static_cast<std::size_t>(numbers[child])]; });
    });
}

class Sifter {
public:
    explicit Sifter(LayeredGraph& graph) : m_graph(graph), m_costs(graph) { placeLanes(); }

    void run(const std::stop_token& stop) {
        const std::size_t rounds =
            std::clamp<std::size_t>(itemsMoved / m_graph.items.size(), 2, mostRounds);
        const IndexRange<ItemId> boxes{0, m_graph.items[LayeredGraph::root].end};
        for (std::size_t round = 0, idle = 0; round < rounds && idle < 3; ++round) {
            m_saved = 0;
            m_triesJointMoves = round % 3 == 2;
            for (const ItemId frame : boxes) {
                if (m_graph.isFrame(frame) && !stop.stop_requested()) {
                    if (m_costs.costOfMirroring(frame) < 0) {
                        m_costs.renumber(frame, true);
                    }
                    sift(frame, round);
                }
            }
            idle = m_saved > 0 ? 0 : idle + 1;
        }
        // The mirror image is as good, and people look for the way back on the left.
        std::ptrdiff_t onRight = 0;
        for (const LayeredGraph::Edge& edge : m_graph.edges) {
            onRight += !edge.backLane                                            ? 0
                       : m_costs.keys()[edge.backLane] > m_costs.keys()[edge.to] ? 1
                                                                                 : -1;
        }
        m_costs.renumber(LayeredGraph::root, onRight > 0);
    }

private:
    using End = OrderingCosts::End;
    using Ends = OrderingCosts::Ends;

    /// A lane starts out beside the boxes that it leads to or from, if any is in its frame.
    void placeLanes() {
        m_costs.renumber(LayeredGraph::root);
        Table<ItemId, std::uint32_t> places = m_costs.keys();
        for (const ItemId lane :
             IndexRange<ItemId>{m_graph.items[LayeredGraph::root].end, m_graph.items.size()}) {
            const ItemId frame = m_graph.items[lane].parent;

            for (const End& end : m_costs.endsOf(lane)) {
                if (m_costs.isInside(end.other, frame)) {
                    places[lane] = std::min(places[lane], m_costs.keys()[end.other]);
                }
            }
        }
        for (const LayeredGraph::Edge& edge : m_graph.edges) {
            if (edge.backLane) {
                places[edge.backLane] = 0;
                m_isPinned[edge.backLane] = 1;
            }
        }
        for (const ItemId frame : m_graph.items.ids()) {
            std::ranges::stable_sort(m_graph.items[frame].children, {},
                                     [&](ItemId child) { return places[child]; });
        }
        m_costs.renumber(LayeredGraph::root);
    }

    void sift(ItemId frame, std::size_t round) {
        std::vector<ItemId>& order = m_graph.items[frame].children;

        m_costs.startSifting(frame);
        std::vector<ItemId> movers = order;
        std::ranges::stable_partition(movers, [&](ItemId id) { return m_graph.isLane(id); });
        const std::ptrdiff_t drift = round == 0 ? 0 : round % 2 == 0 ? -1 : 1;
        for (const ItemId mover : movers) {
            if ((round > 1 || m_isPinned[mover] == 0) && m_costs.work() < workForOneFrame) {
                m_saved -= moveToBestPlace(order, mover, drift).cost;
            }
        }
        for (std::size_t trial = 0; m_triesJointMoves && m_costs.work() < workForOneFrame &&
                                    order.size() > 3 && trial < 2 * order.size();
             ++trial) {
            tryJointMove(order);
        }
        m_costs.renumber(frame);
    }

    std::ptrdiff_t indexOf(const std::vector<ItemId>& order, ItemId child) const {
        return std::ranges::lower_bound(order, m_costs.placeOfChild(child), {},
                                        [&](ItemId id) { return m_costs.placeOfChild(id); }) -
               order.begin();
    }

    void move(std::vector<ItemId>& order, std::ptrdiff_t from, std::ptrdiff_t to) {
        const std::ptrdiff_t step = to < from ? -1 : 1;
        for (auto at = order.begin() + from; at != order.begin() + to; at += step) {
            m_costs.noteSwap(*std::min(at, at + step), *std::max(at, at + step));
            std::iter_swap(at, at + step);
        }
    }

    struct Move {
        std::ptrdiff_t from = 0;
        std::ptrdiff_t to = 0;
        std::int64_t cost = 0;
    };

    /// Among equal places it takes the farthest in the direction `drift`, if that is not 0. Such a
    /// move gains nothing, but the box after it in a chain may then follow, and gain.
    Move moveToBestPlace(std::vector<ItemId>& order, ItemId mover, std::ptrdiff_t drift) {
        const std::ptrdiff_t start = indexOf(order, mover);
        Move best{start, start};
        for (const std::ptrdiff_t step : {-1, 1}) {
            std::int64_t cost = 0;
            for (std::ptrdiff_t at = start + step;
                 at >= 0 && at < std::ssize(order) && std::abs(at - start) <= farthestMove;
                 at += step) {
                cost += step * m_costs.costOfStep(mover, order.begin()[at]);
                if (cost < best.cost ||
                    (cost == best.cost && step == drift && m_isPinned[mover] == 0)) {
                    best = {start, at, cost};
                }
            }
        }
        move(order, best.from, best.to);
        return best;
    }

    /// No single move may gain where several together would. So this moves one child at random,
    /// lets those that are joined to it follow, and takes it all back unless it has gained.
    void tryJointMove(std::vector<ItemId>& order) {
        const auto anywhere = [&] {
            return static_cast<std::ptrdiff_t>(m_random() % order.size());
        };
        std::vector<Move> moves{{anywhere()}};
        Move& first = moves.front();
        first.to = std::clamp(anywhere(), first.from - farthestMove, first.from + farthestMove);
        std::vector<ItemId> movers{order.begin()[first.from]};
        std::int64_t cost = 0;
        const std::ptrdiff_t step = first.to < first.from ? -1 : 1;
        for (std::ptrdiff_t at = first.from; at != first.to; at += step) {
            cost += step * m_costs.costOfStep(movers.front(), order.begin()[at + step]);
        }
        if (cost == 0) {
            return;
        }
        move(order, first.from, first.to);
        for (std::size_t next = 0; next < movers.size(); ++next) {
            if (next > 0) {
                moves.push_back(moveToBestPlace(order, movers[next], 0));
                cost += moves.back().cost;
            }
            for (const End& end :
                 moves.back().from == moves.back().to ? Ends() : m_costs.endsOf(movers[next])) {
                if (end.sibling && movers.size() < mostFollowers &&
                    std::ranges::count(movers, end.sibling) == 0) {
                    movers.push_back(end.sibling);
                }
            }
        }
        moves.push_back(moveToBestPlace(order, movers.front(), 0));
        cost += moves.back().cost;
        for (; cost >= 0 && !moves.empty(); moves.pop_back()) {
            move(order, moves.back().to, moves.back().from);
        }
        m_saved -= std::min<std::int64_t>(cost, 0);
    }

    std::minstd_rand m_random;
    bool m_triesJointMoves = false;
    LayeredGraph& m_graph;
    OrderingCosts m_costs;

    /// The lane of a loop stays on the left unless it gains by moving.
    Table<ItemId, std::uint8_t> m_isPinned{m_graph.items.size()};
    std::int64_t m_saved = 0;
};

} // namespace

void orderChildren(LayeredGraph& graph, Arranger& arranger, const std::stop_token& stop) {
    orderByGraphviz(graph, arranger, stop);
    Sifter(graph).run(stop);
}

} // namespace fixscope

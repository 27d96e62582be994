// Orders the children of each frame from left to right, so that few wires cross. One order serves
// for all the rows of a frame. Graphviz gives the first, knowing nothing of what is outside the
// frame. Then each child in turn moves to its best place, as in Bachmaier, Brandenburg, Brunner and
// Hübner's global sifting (2010), and a frame is mirrored if that is better.

#include "core/graph/layout/arranger.h"
#include "core/graph/layout/layered_graph.h"
#include "core/support/system/parallel.h"

#include <algorithm>
#include <random>

namespace fixscope {
namespace {

constexpr std::int64_t crossingCost = 8;
/// A hop that passes over or under a box crosses nothing, but it is longer.
constexpr std::int64_t passingCost = 2;
constexpr std::size_t mostRounds = 12;
/// Large pictures get fewer rounds, so that this many items are moved in all.
constexpr std::size_t itemsMoved = 40'000;
/// A child moves at most this many places at a time.
constexpr std::ptrdiff_t farthestMove = 150;
constexpr std::size_t mostFollowers = 12;
/// A round leaves a frame after looking at this many ends of hops, which only huge frames reach.
constexpr std::size_t workForOneFrame = 1'000'000;
/// Of the hops of one child that share a side of a gap, only so many are compared.
constexpr std::ptrdiff_t hopsCompared = 24;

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
    explicit Sifter(LayeredGraph& graph)
        : m_graph(graph), m_ends(graph.items.size()), m_density(graph.items.size()),
          m_keys(graph.items.size()), m_sizes(graph.items.size(), 1) {
        collectEnds();
        placeLanes();
    }

    void run(const std::stop_token& stop) {
        const std::size_t rounds =
            std::clamp<std::size_t>(itemsMoved / m_graph.items.size(), 2, mostRounds);
        const IndexRange<ItemId> boxes{0, m_graph.items[LayeredGraph::root].end};
        for (std::size_t round = 0, idle = 0; round < rounds && idle < 3; ++round) {
            m_saved = 0;
            m_triesJointMoves = round % 3 == 2;
            for (const ItemId frame : boxes) {
                if (m_graph.isFrame(frame) && !stop.stop_requested()) {
                    mirrorIfBetter(frame);
                    sift(frame, round);
                }
            }
            idle = m_saved > 0 ? 0 : idle + 1;
        }
        // The mirror image is as good, and people look for the way back on the left.
        std::ptrdiff_t onRight = 0;
        for (const LayeredGraph::Edge& edge : m_graph.edges) {
            onRight += !edge.backLane ? 0 : m_keys[edge.backLane] > m_keys[edge.to] ? 1 : -1;
        }
        renumber(LayeredGraph::root, onRight > 0);
    }

private:
    /// One end of a hop that leaves an item. `side` is twice the row above its gap, plus one for a
    /// lower end.
    struct End {
        std::int32_t side = 0;
        ItemId own;
        ItemId other;
        bool leadsBack = false;
        /// While the item's frame is sifted, this is the child that holds `other`, if any does.
        ItemId sibling = {};
    };
    using Ends = std::span<const End>;

    void collectEnds() {
        Table<ItemId, std::uint32_t> depths(m_graph.items.size());
        for (const ItemId item : IndexRange<ItemId>{1, m_graph.items.size()}) {
            depths[item] = depths[m_graph.items[item].parent] + 1;
        }
        Table<ItemId, std::int64_t> wires(m_graph.items.size());
        Table<ItemId, std::int64_t> boxes(m_graph.items.size());
        for (const LayeredGraph::Hop& hop : m_graph.hops) {
            ItemId upper = hop.upper;
            for (ItemId lower = hop.lower; upper != lower;) {
                const bool isUpper = depths[upper] >= depths[lower];
                ItemId& item = isUpper ? upper : lower;
                m_ends[item].push_back(
                    isUpper ? End{2 * hop.row, hop.upper, hop.lower, hop.leadsBack}
                            : End{2 * hop.row + 1, hop.lower, hop.upper, hop.leadsBack});
                item = m_graph.items[item].parent;
            }
            ++wires[upper];
        }
        for (std::uint32_t index = m_graph.items.size() - 1; index > 0; --index) {
            const ItemId id(index);
            const LayeredGraph::Item& item = m_graph.items[id];
            const std::int32_t gaps = item.lastRow - item.firstRow;
            wires[id] += m_graph.isLane(id) ? gaps : 0;
            m_density[id] = std::max(crossingCost, crossingCost * wires[id] / std::max(1, gaps));
            boxes[id] += item.kind == LayeredGraph::Item::Kind::Box ? 1 : 0;
            m_density[id] += 2 * passingCost * boxes[id] / (gaps + 1);
            boxes[item.parent] += boxes[id];
            wires[item.parent] += wires[id];
            m_sizes[item.parent] += m_sizes[id];
            std::ranges::stable_sort(m_ends[id], {}, &End::side);
        }
    }

    /// A lane starts out beside the boxes that it leads to or from, if any is in its frame.
    void placeLanes() {
        renumber(LayeredGraph::root);
        Table<ItemId, std::uint32_t> places = m_keys;
        for (const ItemId lane :
             IndexRange<ItemId>{m_graph.items[LayeredGraph::root].end, m_graph.items.size()}) {
            const ItemId frame = m_graph.items[lane].parent;

            for (const End& end : m_ends[lane]) {
                if (m_keys[end.other] - m_keys[frame] < m_sizes[frame]) {
                    places[lane] = std::min(places[lane], m_keys[end.other]);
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
        renumber(LayeredGraph::root);
    }

    /// The keys number all items in preorder, so they tell which of any two is further left.
    void renumber(ItemId top, bool mirrors = false) {
        for (std::vector<ItemId> pending{top}; !pending.empty();) {
            const ItemId frame = pending.back();
            pending.pop_back();
            if (mirrors) {
                std::ranges::reverse(m_graph.items[frame].children);
            }
            for (std::uint32_t key = m_keys[frame] + 1;
                 const ItemId child : m_graph.items[frame].children) {
                m_keys[child] = std::exchange(key, key + m_sizes[child]);
                if (m_graph.isFrame(child)) {
                    pending.push_back(child);
                }
            }
        }
    }

    static int sign(std::int64_t number) { return (number > 0 ? 1 : 0) - (number < 0 ? 1 : 0); }

    /// The first few of `ends` that are on one side of one gap.
    static Ends onSide(Ends ends, std::int32_t side) {
        const auto first = std::ranges::lower_bound(ends, side, {}, &End::side);
        auto last = first;
        while (last != ends.end() && last->side == side && last - first < hopsCompared) {
            ++last;
        }
        return {first, last};
    }

    void mirrorIfBetter(ItemId frame) {
        const LayeredGraph::Item& item = m_graph.items[frame];
        const auto key = [&](ItemId id) { return std::int64_t{m_keys[id]}; };
        std::int64_t change = 0;
        for (const End& end : m_ends[frame]) {
            for (const End& second : onSide(m_ends[frame], end.side)) {
                change += crossingCost / 2 * sign(key(end.own) - key(second.own)) *
                          sign(key(end.other) - key(second.other));
            }
            // A hop that leaves by a side crosses the wires between its end and that side.
            const bool leavesBySide = end.side >= 2 * item.firstRow && end.side < 2 * item.lastRow;
            const std::int64_t fromMiddle = 2 * (key(end.own) - key(frame)) - m_sizes[frame];
            if (leavesBySide && end.own != frame) {
                change += m_density[frame] * fromMiddle * sign(key(end.other) - key(frame)) /
                          m_sizes[frame];
            }
        }
        if (change < 0) {
            renumber(frame, true);
        }
    }

    /// Where the other end of a hop is, among the children that are being sifted.
    std::int64_t placeOf(const End& end) const {
        const std::int64_t key = m_keys[end.other];
        return end.sibling ? key + m_moved[end.sibling] : key;
    }

    /// What it costs for the hops of `mover` to cross `passed`, as `mover` goes from its left to
    /// its right.
    std::int64_t costOfPassing(ItemId mover, ItemId passed, std::int64_t place) const {
        const LayeredGraph::Item& item = m_graph.items[passed];
        const Ends ends = m_ends[mover];
        std::int64_t change = 0;
        for (auto end = std::ranges::lower_bound(ends, 2 * item.firstRow - 1, {}, &End::side);
             end != ends.end() && end->side <= 2 * item.lastRow; ++end, ++m_work) {
            const bool isInside = end->side >= 2 * item.firstRow && end->side < 2 * item.lastRow;
            const std::int64_t cost = isInside                 ? m_density[passed]
                                      : m_graph.isLane(passed) ? 0
                                                               : passingCost;
            change += end->sibling == passed ? 0 : placeOf(*end) < place ? cost : -cost;
        }
        return change;
    }

    /// The change in cost when `left` and `right`, which are neighbours at `place`, swap.
    std::int64_t costOfSwap(ItemId left, ItemId right, std::int64_t place) const {
        std::int64_t change = costOfPassing(left, right, place) - costOfPassing(right, left, place);
        const bool isLeftSmaller = m_ends[left].size() <= m_ends[right].size();
        const ItemId few = isLeftSmaller ? left : right;
        const ItemId many = isLeftSmaller ? right : left;
        m_work += m_ends[few].size();
        for (const End& one : m_ends[few]) {
            for (const End& other : onSide(m_ends[many], one.side)) {
                // Wires that lead back meet their boxes at the side, and so miss each other.
                if ((one.sibling != many || other.sibling != few) &&
                    !(one.leadsBack && other.leadsBack)) {
                    const int order = sign((other.sibling == few ? place : placeOf(other)) -
                                           (one.sibling == many ? place : placeOf(one)));
                    change += crossingCost * (isLeftSmaller ? order : -order);
                }
            }
        }
        return change;
    }

    void sift(ItemId frame, std::size_t round) {
        std::vector<ItemId>& order = m_graph.items[frame].children;
        for (const ItemId child : order) {
            m_moved[child] = 0;
            for (End& end : m_ends[child]) {
                const std::uint32_t key = m_keys[end.other];
                end.sibling = key - m_keys[frame] - 1 < m_sizes[frame] - 1
                                  ? *std::prev(std::ranges::upper_bound(
                                        order, key, {}, [&](ItemId id) { return m_keys[id]; }))
                                  : ItemId();
            }
        }
        m_work = 0;
        std::vector<ItemId> movers = order;
        std::ranges::stable_partition(movers, [&](ItemId id) { return m_graph.isLane(id); });
        for (const ItemId mover : movers) {
            if ((round > 1 || m_isPinned[mover] == 0) && m_work < workForOneFrame) {
                m_saved -= moveToBestPlace(order, mover,
                                           round == 0       ? 0
                                           : round % 2 == 0 ? -1
                                                            : 1)
                               .cost;
            }
        }
        for (std::size_t trial = 0; m_triesJointMoves && m_work < workForOneFrame &&
                                    order.size() > 3 && trial < 2 * order.size();
             ++trial) {
            tryJointMove(order);
        }
        renumber(frame);
    }

    std::int64_t placeOfChild(ItemId child) const { return m_keys[child] + m_moved[child]; }
    std::ptrdiff_t indexOf(const std::vector<ItemId>& order, ItemId child) const {
        return std::ranges::lower_bound(order, placeOfChild(child), {},
                                        [&](ItemId id) { return placeOfChild(id); }) -
               order.begin();
    }

    /// The change in cost when `mover` passes `other` to the right.
    std::int64_t costOfStep(ItemId mover, ItemId other) const {
        const bool shareRow = m_graph.items[other].firstRow <= m_graph.items[mover].lastRow &&
                              m_graph.items[other].lastRow >= m_graph.items[mover].firstRow;
        return shareRow ? costOfSwap(mover, other, placeOfChild(other)) : 0;
    }

    void move(std::vector<ItemId>& order, std::ptrdiff_t from, std::ptrdiff_t to) {
        const std::ptrdiff_t step = to < from ? -1 : 1;
        for (auto at = order.begin() + from; at != order.begin() + to; at += step) {
            m_moved[*at] += step * m_sizes[at[step]];
            m_moved[at[step]] -= step * m_sizes[*at];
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
                cost += step * costOfStep(mover, order.begin()[at]);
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
            cost += step * costOfStep(movers.front(), order.begin()[at + step]);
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
                 moves.back().from == moves.back().to ? Ends() : Ends(m_ends[movers[next]])) {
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
    /// The ends of the hops that leave each item, from the top down.
    Table<ItemId, std::vector<End>> m_ends;
    /// The mean cost of crossing all the wires and passing all the boxes inside each item.
    Table<ItemId, std::int64_t> m_density;
    Table<ItemId, std::uint32_t> m_keys;
    Table<ItemId, std::uint32_t> m_sizes;
    /// How far each child's key would have moved, had it been renumbered during the sifting.
    Table<ItemId, std::int64_t> m_moved{m_graph.items.size()};
    /// The lane of a loop stays on the left unless it gains by moving.
    Table<ItemId, std::uint8_t> m_isPinned{m_graph.items.size()};
    std::int64_t m_saved = 0;
    mutable std::size_t m_work = 0;
};

} // namespace

void orderChildren(LayeredGraph& graph, Arranger& arranger, const std::stop_token& stop) {
    orderByGraphviz(graph, arranger, stop);
    Sifter(graph).run(stop);
}

} // namespace fixscope

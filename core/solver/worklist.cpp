#include "core/solver/worklist.h"

#include <algorithm>
#include <tuple>

namespace fixscope {

bool Worklist::runsLater(const Entry& left, const Entry& right) {
    return std::tie(left.round, left.rank, left.visit.task) >
           std::tie(right.round, right.rank, right.visit.task);
}

bool Worklist::isRanked() const {
    return m_kind == Order::Kind::ReversePostorder || m_kind == Order::Kind::RoundRobin;
}

/// Knuth's MMIX generator, spelled out so that a seed gives the same run with every library.
std::uint64_t Worklist::nextRandom() {
    m_randomState = m_randomState * 6364136223846793005U + 1442695040888963407U;
    return m_randomState >> 32U;
}

void Worklist::push(const Visit& visit, std::uint32_t rank) {
    // In a round robin, a task that this round has already passed waits for the next round.
    const bool passed =
        m_kind == Order::Kind::RoundRobin && m_last.visit.task && rank <= m_last.rank;
    m_waiting.push_back({visit, m_last.round + (passed ? 1 : 0), rank});
    if (isRanked()) {
        std::ranges::push_heap(m_waiting, runsLater);
    }
}

Visit Worklist::pop() {
    if (m_kind == Order::Kind::Fifo) {
        const Visit visit = m_waiting.front().visit;
        m_waiting.pop_front();
        return visit;
    }
    if (isRanked()) {
        std::ranges::pop_heap(m_waiting, runsLater);
    } else if (m_kind == Order::Kind::Random) {
        std::swap(m_waiting[nextRandom() % m_waiting.size()], m_waiting.back());
    }
    m_last = m_waiting.back();
    m_waiting.pop_back();
    return m_last.visit;
}

Visit Worklist::take(TaskId task) {
    const auto found =
        std::ranges::find(m_waiting, task, [](const Entry& entry) { return entry.visit.task; });
    const Visit visit = found->visit;
    m_waiting.erase(found);
    if (isRanked()) {
        std::ranges::make_heap(m_waiting, runsLater);
    }
    return visit;
}

} // namespace fixscope

#pragma once

#include "core/solver/order.h"
#include "core/solver/trace.h"

#include <deque>

namespace fixscope {

/// The tasks that wait, handed out in one of the orders.
class Worklist {
public:
    explicit Worklist(Order order) : m_kind(order.kind), m_randomState(order.seed) {}

    bool empty() const { return m_waiting.empty(); }
    /// `rank` is the task's place in the order in which facts flow, for the orders that use one.
    void push(const Visit& visit, std::uint32_t rank);
    Visit pop();
    /// Hands out a task that waits here, out of turn.
    Visit take(TaskId task);

private:
    struct Entry {
        Visit visit;
        std::uint32_t round = 0;
        std::uint32_t rank = 0;
    };

    static bool runsLater(const Entry& left, const Entry& right);
    bool isRanked() const;
    std::uint64_t nextRandom();

    Order::Kind m_kind;
    std::uint64_t m_randomState;
    std::deque<Entry> m_waiting;
    Entry m_last;
};

} // namespace fixscope

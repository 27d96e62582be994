#include "core/support/system/parallel.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace fixscope {

void forEachInParallel(std::size_t count, const std::function<void(std::size_t index)>& work) {
    // Each thread may hold a whole module, or a worker process.
    static const std::size_t mostThreads = std::min(std::thread::hardware_concurrency(), 8U);
    std::atomic<std::size_t> next = 0;
    const auto takeTurns = [&] {
        try {
            for (std::size_t index = next++; index < count; index = next++) {
                work(index);
            }
        } catch (...) {
            next = count;
            throw;
        }
    };
    std::vector<std::future<void>> others;
    while (others.size() + 1 < std::min(count, mostThreads)) {
        others.push_back(std::async(takeTurns));
    }
    takeTurns();
    for (std::future<void>& other : others) {
        other.get();
    }
}

} // namespace fixscope

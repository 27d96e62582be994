#pragma once

#include "core/support/system/process.h"

#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>

namespace fixscope {

/// The children of one region and the edges among them, as numbers alone. It has no cycles.
struct FlatGraph {
    std::int32_t nodeCount = 0;
    std::set<std::pair<std::int32_t, std::int32_t>> edges;

    auto operator<=>(const FlatGraph&) const = default;
};

/// Arranges regions with Graphviz's dot. Graphviz is not thread-safe, cannot be interrupted and can
/// crash, so it runs in worker processes. One that dies or passes the deadline is replaced.
///
/// Each message is a list of 32-bit integers. A request has the number of nodes, and then the two
/// ends of each edge. The reply has the x position of each node.
class Arranger {
public:
    explicit Arranger(std::string workerPath,
                      std::chrono::milliseconds deadline = std::chrono::seconds(3));

    /// The x position of each node, or all zeros if Graphviz fails. It is safe on any thread.
    /// Answers are remembered, so unfolding a region asks only about the regions that changed.
    std::vector<std::int32_t> arrange(const FlatGraph& graph, const std::stop_token& stop = {});
    /// How many requests Graphviz has failed on.
    std::size_t failureCount() const;

private:
    struct Worker {
        std::unique_ptr<Process> process;
        std::size_t requestCount = 0;
    };

    std::string m_workerPath;
    std::chrono::milliseconds m_deadline;
    mutable std::mutex m_mutex;
    std::map<FlatGraph, std::vector<std::int32_t>> m_answers;
    std::size_t m_failures = 0;
    /// Each thread that asks takes one of these, or starts another.
    std::vector<Worker> m_idle;
};

} // namespace fixscope

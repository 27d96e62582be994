#pragma once

#include "core/graph/layout/piece.h"
#include "core/support/system/process.h"

#include <chrono>
#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace fixscope {

/// Arranges pieces with Graphviz's dot. Graphviz is not thread-safe, cannot be interrupted and can
/// crash, so it runs in worker processes. One that dies or passes the deadline is replaced.
///
/// Each message is a list of 32-bit integers. A request has the number of items,
/// the width and pin of each, and then the fields of each bundle. The reply has the row and middle
/// of each item, and then the crossings of each bundle.
class Arranger {
public:
    explicit Arranger(std::string workerPath,
                      std::chrono::milliseconds deadline = std::chrono::seconds(3));

    /// Safe on any thread. Answers are remembered, so unfolding a region asks only about the
    /// pieces that changed.
    Arrangement arrange(const Piece& piece);
    /// How many pieces had to make do with a plain placement.
    std::size_t failureCount() const;

private:
    struct Worker {
        std::unique_ptr<Process> process;
        std::size_t piecesAsked = 0;
    };

    std::string m_workerPath;
    std::chrono::milliseconds m_deadline;
    mutable std::mutex m_mutex;
    std::map<Piece, Arrangement> m_answers;
    std::size_t m_failures = 0;
    /// Each thread that asks takes one, or starts one.
    std::vector<Worker> m_idle;
};

} // namespace fixscope

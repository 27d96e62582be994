#pragma once

// What a dense analysis did in one block, as a student would write it out.

#include "core/analyses/framework/dense/problem.h"
#include "core/debug/history.h"

#include <stop_token>

namespace fixscope {

/// Null unless the run is a dense analysis, solved here: a recorded one has only its values.
const dense::Problem* denseProblemOf(const Trace& trace);
/// Whether the run's facts are the in and out sets of blocks.
bool hasBlockFacts(const Trace& trace);

/// What a step did to one fact.
struct SetChange {
    CellId cell;
    std::vector<std::string> added;
    std::vector<std::string> removed;
};
/// Returns an entry for each fact that changed, with up to `most` members in each list.
std::vector<SetChange> differencesAt(const History& history, Moment step, std::size_t most);

struct BlockStory {
    /// An equation is worked out in lines, each of which is shown after an equals sign.
    struct Equation {
        CellId cell;
        std::vector<std::string> lines;
    };
    /// The fact just above an instruction or, for the last point, below them all.
    struct Point {
        std::string fact;
        std::size_t registers = 0;
        dense::Change change;
    };

    /// The block's last visit. If that is 0 it has had none, and the equations are left open.
    Moment step = 0;
    std::vector<Equation> equations;
    std::vector<Point> points;
};
/// Empty for a block that has no facts. The run must have a denseProblemOf().
BlockStory tellBlock(const History& history, BlockId block, Moment moment);

/// The first instruction above which the most registers are needed at once.
struct Peak {
    OperationId operation;
    std::size_t registers = 0;
};
Peak findPeak(const History& history, FunctionId function, Moment moment,
              const std::stop_token& stop = {});

} // namespace fixscope

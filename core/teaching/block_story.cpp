#include "core/teaching/block_story.h"

#include "core/debug/narrator.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <set>

namespace fixscope {
namespace {

constexpr std::size_t longestFact = 110;
constexpr std::size_t termsWritten = 4;
/// A fact with more members is only counted at each instruction.
constexpr std::size_t membersFollowed = 1000;

/// The cells that enter and leave a block, if it has them.
std::pair<CellId, CellId> flowCells(const History& history, const dense::Problem& problem,
                                    BlockId block) {
    const auto cells = history.cellsOf(history.program().label(block));
    if (cells.size() < 2) {
        return {};
    }
    return problem.isForward() ? std::pair(cells[0], cells[1]) : std::pair(cells[1], cells[0]);
}

/// Writes out the join, using the values that the neighbours had just before `horizon`.
BlockStory::Equation joinEquation(const History& history, const dense::Problem& problem,
                                  BlockId block, UpdateId horizon) {
    const Program& program = history.program();
    const Narrator narrator(history);
    std::vector<std::string> names;
    std::vector<std::string> values;
    if (problem.isBoundary(block)) {
        names.emplace_back("boundary");
        values.push_back(problem.boundaryText(program.blocks[block].function, longestFact));
    }
    for (const auto& [edge, neighbour] : problem.inputs[block]) {
        if (names.size() == termsWritten) {
            names.emplace_back("…");
            values.emplace_back("…");
            break;
        }
        const CellId cell = flowCells(history, problem, neighbour).second;
        const std::string crossing = problem.crossing(edge, longestFact);
        const auto term = [&](const std::string& text) {
            return crossing.empty() ? text : ('(' + text).append(crossing) + ')';
        };
        names.push_back(term(narrator.name(cell)));
        values.push_back(term(problem.braced(history.valueBefore(cell, horizon), longestFact)));
    }
    const CellId entering = flowCells(history, problem, block).first;
    if (names.empty()) {
        return {entering, {"its first value, since nothing leads here"}};
    }
    const std::string between = fmt::format(" {} ", problem.traits.words->joinSymbol);
    return {
        entering,
        {fmt::to_string(fmt::join(names, between)), fmt::to_string(fmt::join(values, between))}};
}

std::vector<BlockStory::Point> walk(const dense::Problem& problem, BlockId block, Value entering,
                                    bool withFacts) {
    std::size_t size = problem.memberCount(entering);
    std::size_t registers = problem.registerCount(entering);
    std::set<std::string> held;
    const bool isFollowed = withFacts && size <= membersFollowed;
    if (isFollowed) {
        const auto members = problem.members(entering, {}, SIZE_MAX);
        held.insert(members.begin(), members.end());
    }
    std::vector<BlockStory::Point> points{
        {withFacts ? problem.text(entering, ValueStyle::upTo(longestFact)) : "", registers, {}}};
    for (dense::Change& change : problem.changesWithin(block, entering)) {
        size = size + change.added.size() - change.removed.size();
        registers += static_cast<std::size_t>(change.registers);
        std::string fact = points.back().fact;
        if (isFollowed && !(change.added.empty() && change.removed.empty())) {
            for (const std::string& member : change.removed) {
                held.erase(member);
            }
            held.insert(change.added.begin(), change.added.end());
            const std::vector<std::string> first(
                held.begin(), std::ranges::next(held.begin(), longestFact / 3, held.end()));
            fact = held.empty() ? "empty" : dense::spell(first, ValueStyle::upTo(longestFact));
        } else if (withFacts && !isFollowed) {
            fact = fmt::format("{} members", size);
        }
        // An instruction belongs to the point above it.
        if (problem.isForward()) {
            points.back().change = std::exchange(change, {});
        }
        points.push_back({std::move(fact), registers, std::move(change)});
    }
    if (!problem.isForward()) {
        std::ranges::reverse(points);
    }
    return points;
}

} // namespace

const dense::Problem* denseProblemOf(const Trace& trace) {
    return trace.domains.empty() ? nullptr
                                 : dynamic_cast<const dense::Problem*>(&trace.mainDomain());
}

bool hasBlockFacts(const Trace& trace) {
    return !trace.domains.empty() && trace.mainDomain().report() == Domain::Report::PartWithValue;
}

std::vector<SetChange> differencesAt(const History& history, Moment step, std::size_t most) {
    const Trace& trace = history.trace();
    const dense::Problem* problem = denseProblemOf(trace);
    std::vector<SetChange> differences;
    for (const UpdateId id : step == 0 ? IndexRange<UpdateId>() : trace.updatesOf(step)) {
        const CellId cell = trace.updates[id].cell;
        if (!trace.updates[id].changed() ||
            (!differences.empty() && differences.back().cell == cell)) {
            continue;
        }
        const auto only = [&](Value value, Value except) {
            if (problem != nullptr) {
                return problem->members(value, except, most);
            }
            const Domain& domain = *trace.cells[cell].domain;
            auto members = membersIn(domain.detail(value, ValueStyle::printed()));
            const auto others = membersIn(domain.detail(except, ValueStyle::printed()));
            const std::set<std::string> excepted(others.begin(), others.end());
            std::erase_if(members, [&](const std::string& member) {
                return excepted.contains(member) || member == domain.state(value).name;
            });
            members.resize(std::min(members.size(), most));
            return members;
        };
        const Value before = history.valueAt(cell, step - 1);
        const Value after = history.valueAt(cell, step);
        differences.push_back({cell, only(after, before), only(before, after)});
    }
    return differences;
}

BlockStory tellBlock(const History& history, BlockId block, Moment moment) {
    const Trace& trace = history.trace();
    const dense::Problem& problem = *denseProblemOf(trace);
    const auto [entering, leaving] = flowCells(history, problem, block);
    if (!entering) {
        return {};
    }
    const auto visits = history.updatesBefore(entering, history.horizonAt(moment));
    BlockStory story;
    story.step = visits.empty() ? 0 : trace.updates[visits.back()].step;
    const Value value = history.valueAt(entering, moment);
    const dense::Formula formula = problem.formula(block, value, longestFact);
    story.equations = {joinEquation(history, problem, block,
                                    history.horizonAt(visits.empty() ? moment : story.step - 1)),
                       {leaving, {formula.inSymbols}}};
    if (visits.empty()) {
        return story;
    }
    std::vector<std::string>& lines = story.equations.front().lines;
    for (const UpdateId id : trace.updatesOf(story.step)) {
        const Update& update = trace.updates[id];
        if (update.cell != entering) {
            continue;
        }
        // Here the fact is not simply the join, and the rule's name says how: widened, pinned.
        const Rule& rule = *update.rule;
        const bool isPlain =
            &rule == &problem.traits.words->join || &rule == &problem.traits.words->boundary;
        const std::string line = problem.braced(update.after, longestFact) +
                                 (isPlain ? "" : fmt::format(" ({})", rule.brief));
        if (line != lines.back()) {
            lines.push_back(line);
        }
    }
    story.equations.back().lines.push_back(formula.withValues);
    story.equations.back().lines.push_back(
        problem.braced(history.valueAt(leaving, moment), longestFact));
    story.points = walk(problem, block, value, true);
    return story;
}

Peak findPeak(const History& history, FunctionId function, Moment moment,
              const std::stop_token& stop) {
    const dense::Problem& problem = *denseProblemOf(history.trace());
    Peak peak;
    for (const BlockId block : history.program().functions[function].blocks) {
        const CellId entering = flowCells(history, problem, block).first;
        if (!entering || stop.stop_requested()) {
            continue;
        }
        for (const auto& point : walk(problem, block, history.valueAt(entering, moment), false)) {
            if (!peak.operation || point.registers > peak.registers) {
                const OperationId below = point.change.operation;
                peak = {below ? below : history.program().label(block), point.registers};
            }
        }
    }
    return peak;
}

} // namespace fixscope

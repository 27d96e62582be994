#include "core/analyses/framework/dense/member.h"

#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>
#include <deque>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <map>
#include <unordered_map>

namespace fixscope::dense {
namespace {

/// Where every path has a say, the nearest few are told.
constexpr std::size_t mostDecidersTold = 6;
/// Of a long way, this many blocks are named at its start and at its end.
constexpr std::size_t blocksAtEachEnd = 3;
constexpr std::size_t longestInstruction = 80;

/// Goes against the flow, breadth first, through the facts that agree about the member.
class MemberSearch {
public:
    MemberSearch(const History& history, const Problem& problem, std::string_view member,
                 Moment moment)
        : m_history(history), m_program(history.program()), m_problem(problem),
          m_name(withoutSigil(member)), m_moment(moment) {}

    MemberAnswer explain(CellId cell) {
        const Anchor& anchor = m_history.trace().cells[cell].anchor;
        const BlockId start = m_program.operations[anchor.operation].block;
        m_start = start;
        m_function = m_program.blocks[start].function;
        m_held = heldIn(cell);
        m_isOnePathEnough = m_held != heldBy(m_problem.bottom(m_function));
        const bool startsWithin = cell == cellOf(start, Side::Leaving);
        if (!startsWithin || !decidesWithin(start)) {
            m_waiting.push_back(start);
        }
        if (startsWithin) {
            m_cameFrom[start] = {};
        }
        for (; !m_waiting.empty() && !isDone(); m_waiting.pop_front()) {
            lookBehind(m_waiting.front());
        }
        if (m_causes.empty()) {
            m_causes.push_back({anchor.operation,
                                fmt::format("no path from here {} `{}`",
                                            m_held.empty() ? "adds" : "removes", m_name),
                                cell});
        }
        if (m_held.empty() && !isKnown()) {
            throw InputError(fmt::format("no set of {} has a member `{}`",
                                         m_program.functionName(m_function), m_name));
        }
        return {!m_held.empty(), std::move(m_causes)};
    }

private:
    enum class Side : std::uint8_t { Entering, Leaving };

    bool isDone() const { return m_deciders >= (m_isOnePathEnough ? 1 : mostDecidersTold); }

    CellId cellOf(BlockId block, Side side) const {
        const bool isExit = (side == Side::Leaving) == m_problem.isForward();
        for (const CellId cell : m_history.cellsOf(m_program.label(block))) {
            const CellRecord& record = m_history.trace().cells[cell];
            if (record.domain == &m_problem &&
                m_history.trace().isBlockExit(record.anchor) == isExit) {
                return cell;
            }
        }
        return {};
    }

    /// The member as `members` spell it, with its binding if it has one. Empty if it is not there.
    std::string among(std::span<const std::string> members) const {
        const auto found = std::ranges::find_if(members, [&](std::string_view member) {
            member = withoutSigil(member);
            return member == m_name || member.substr(0, member.find('=')) == m_name;
        });
        return found == members.end() ? "" : *found;
    }

    const std::string& heldBy(Value value) {
        const auto [entry, isNew] = m_known.try_emplace(value);
        if (isNew) {
            entry->second = among(m_problem.members(value, {}, SIZE_MAX));
        }
        return entry->second;
    }
    const std::string& heldIn(CellId cell) { return heldBy(m_history.valueAt(cell, m_moment)); }

    /// Whether the member is in any fact of the function, between its instructions too.
    bool isKnown() {
        const auto adds = [&](const Change& change) { return !among(change.added).empty(); };
        return std::ranges::any_of(m_program.functions[m_function].blocks, [&](BlockId block) {
            const CellId entering = cellOf(block, Side::Entering);
            return entering &&
                   (!heldIn(entering).empty() ||
                    std::ranges::any_of(
                        m_problem.changesWithin(block, m_history.valueAt(entering, m_moment)),
                        adds));
        });
    }

    /// An instruction that adds what is there already makes no change, so the block is tried on the
    /// bottom too.
    bool decidesWithin(BlockId block) {
        const Value entering = m_history.valueAt(cellOf(block, Side::Entering), m_moment);
        for (const Value tried : {m_problem.bottom(m_function), entering}) {
            const std::vector<Change> changes = m_problem.changesWithin(block, tried);
            const auto last =
                std::find_if(changes.rbegin(), changes.rend(), [&](const Change& change) {
                    return !among(change.added).empty() || !among(change.removed).empty();
                });
            if (last != changes.rend() && among(last->added) == m_held) {

                const std::string_view verb =
                    m_held.empty() ? m_problem.traits.words->removes : m_problem.traits.words->adds;
                tell(block, last->operation,
                     fmt::format("{} {} `{}`", wordsFor(last->operation), verb,
                                 m_held.empty() ? m_name : withoutSigil(m_held)));
                return true;
            }
        }
        return false;
    }

    /// Looks at what flows into a block that passes the member on as it finds it.
    void lookBehind(BlockId block) {
        const OperationId label = m_program.label(block);
        bool isInherited = false;
        for (const auto [edge, neighbour] : m_problem.inputs[block]) {
            if (isDone() || heldIn(cellOf(neighbour, Side::Leaving)) != m_held) {
                continue;
            }
            isInherited = true;
            if (m_cameFrom.try_emplace(neighbour, block).second && !decidesWithin(neighbour)) {
                m_waiting.push_back(neighbour);
            }
        }
        if (isInherited || isDone()) {
            return;
        }
        if (m_problem.isBoundary(block)) {
            tell(block, m_problem.isForward() ? label : m_program.terminator(block),
                 fmt::format("the function {} here, {} `{}`",
                             m_problem.isForward() ? "starts" : "ends",
                             m_held.empty() ? "without" : "with", m_name));
        } else {
            tell(block, label,
                 fmt::format("the edges {} {} decide it, through a phi, a condition or the join of "
                             "what they bring",
                             m_problem.isForward() ? "into" : "out of", m_program.name(label)));
        }
    }

    std::string wordsFor(OperationId operation) const {
        return m_program.source(operation)
                   ? "this line"
                   : '`' +
                         oneLine(m_program.text(operation, Verbosity::Brief), longestInstruction) +
                         '`';
    }

    /// Adds the blocks on the way to `block`, if there are any, and then what decides there.
    void tell(BlockId block, OperationId operation, std::string text) {
        std::vector<BlockId> way;
        for (BlockId on = block; on != m_start; on = m_cameFrom.at(on)) {
            way.push_back(on);
        }
        std::ranges::reverse(way);
        std::vector<std::string> names;
        for (std::size_t number = 0; number < way.size(); ++number) {
            if (number < blocksAtEachEnd || number + blocksAtEachEnd >= way.size()) {
                names.push_back(m_program.name(m_program.label(way[number])));
            } else if (number == blocksAtEachEnd) {
                names.emplace_back("…");
            }
        }
        if (!way.empty()) {
            text = fmt::format("by way of {}, {}",
                               fmt::join(names, m_problem.isForward() ? " ← " : " → "), text);
        }
        const CellId cell = cellOf(block, Side::Leaving);
        Moment step = 0;
        for (const UpdateId id : m_history.updatesBefore(cell, m_history.horizonAt(m_moment))) {
            if (const Update& update = m_history.trace().updates[id];
                step == 0 && heldBy(update.after) == m_held) {
                step = update.step;
            }
        }
        m_causes.push_back({operation, std::move(text), cell, step});
        ++m_deciders;
    }

    const History& m_history;
    const Program& m_program;
    const Problem& m_problem;
    std::string_view m_name;
    Moment m_moment;
    FunctionId m_function;
    BlockId m_start;
    std::string m_held;
    /// A fact that has left the bottom did so along one path. One that has not, needs them all.
    bool m_isOnePathEnough = false;

    std::size_t m_deciders = 0;
    std::unordered_map<Value, std::string> m_known;
    std::map<BlockId, BlockId> m_cameFrom;
    std::deque<BlockId> m_waiting;
    std::vector<Cause> m_causes;
};

} // namespace

MemberAnswer explainMember(const History& history, const Problem& problem, CellId cell,
                           std::string_view member, Moment moment) {
    return MemberSearch(history, problem, member, moment).explain(cell);
}

} // namespace fixscope::dense

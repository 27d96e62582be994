#pragma once

#include "core/ir/program.h"

#include <memory>
#include <optional>

namespace fixscope {

using CellId = Index<struct CellTag>;
using TaskId = Index<struct TaskTag>;
using UpdateId = Index<struct UpdateTag>;

/// An element of some lattice, with its type erased.
enum class Value : std::uint32_t {};

/// How many steps have run: 0 is the state before the first, and step n leads to moment n.
using Moment = std::uint32_t;

/// What a cell holds a fact about, or what a task works on.
struct Anchor {
    enum class Kind : std::uint8_t {
        Operation, ///< An operation, or its result.
        Block,     ///< `operation` is the block's label.
        Edge,      ///< `operation` is the terminator, and `part` the EdgeId.
    };

    OperationId operation;
    /// Other than for an edge, a position in Trace::parts. 0 is the whole.
    std::uint32_t part = 0;
    Kind kind = Kind::Operation;
    /// A position in Trace::contexts. The cells of context 0 hold the join over all the others.
    std::uint32_t context : 24 = 0;

    static Anchor of(const Program& program, BlockId block) {
        return {program.label(block), 0, Kind::Block};
    }
    static Anchor of(const Program& program, EdgeId edge) {
        return {program.terminator(program.edges[edge].from), edge.value, Kind::Edge};
    }
    EdgeId edge() const { return kind == Kind::Edge ? EdgeId(part) : EdgeId(); }
    bool operator==(const Anchor&) const = default;
};

/// What a state means to the eye. A theme turns it into colours.
enum class Tone : std::uint8_t {
    Absent,  ///< Nothing has got here: unknown, unreached, dead.
    Precise, ///< The best news: constant, uniform.
    Partial,
    Coarse, ///< The top: varying, divergent.
};
constexpr std::size_t toneCount = 4;

/// A class of values that share a word and a colour, such as all constants.
struct State {
    std::string_view name;
    Tone tone = Tone::Absent;
};

/// An operation that a value names: a definition that flows here, or one that must run before.
struct Link {
    OperationId operation;
    std::string label; ///< A word or two for an arrow from it.
    std::string group; ///< Arrows of one group share a colour.
};

/// How a value is written out.
struct ValueStyle {
    /// The text stops with an ellipsis once it is longer than this.
    std::size_t limit = std::string::npos;
    /// Whether it is for printed facts, which use the file's own ids and leave nothing out.
    /// Otherwise it is for the eye.
    bool isPrinted = false;

    static constexpr ValueStyle printed() { return {.isPrinted = true}; }
    static constexpr ValueStyle upTo(std::size_t limit) { return {.limit = limit}; }
    static constexpr ValueStyle whole() { return {}; }
};

/// A lattice as views see it: how its values look and how they are ordered.
class Domain {
public:
    /// What printed facts say of a cell.
    enum class Report : std::uint8_t {
        Nothing,
        StateAlone,
        WithValue,
        WithCause,
        PartWithValue,     ///< The part, such as "in", stands in the place of the state.
        MnemonicWithValue, ///< The operation's mnemonic does.
        Unprinted,         ///< Nothing, but views show it beside the facts.
    };

    Domain() = default;
    Domain(const Domain&) = delete;
    Domain& operator=(const Domain&) = delete;
    virtual ~Domain() = default;

    virtual Report report() const = 0;
    /// From the bottom up.
    virtual std::span<const State> states() const = 0;
    virtual const State& state(Value value) const = 0;
    /// Empty where the state says it all.
    virtual std::string detail(Value value, ValueStyle style) const = 0;
    virtual bool lessOrEqual(Value left, Value right) const = 0;
    /// Values that a picture of the lattice should show even if no cell ever holds them.
    virtual std::vector<Value> landmarks() const = 0;
    virtual std::vector<Link> links(Value /*value*/) const { return {}; }
    /// The value that a user means by `text` for a pin on a cell, or none if there is no such
    /// value. This one knows the landmarks; a lattice with more values reads what text() writes.
    virtual std::optional<Value> parse(const Anchor& cell, std::string_view text);
    /// For values that hold identities made during the run: in a detail, this mark followed by
    /// digits is one, and no two have the same number. A run that comes back to the same state but
    /// for those numbers is in a cycle.
    virtual std::string_view freshMark() const { return {}; }

    bool hasDetail(Value value) const { return !detail(value, ValueStyle::upTo(1)).empty(); }
    /// The detail, or the state's name where there is none.
    std::string text(Value value, ValueStyle style) const {
        std::string text = detail(value, style);
        return text.empty() ? std::string(state(value).name) : text;
    }
};

/// One way in which an analysis reaches a conclusion. `brief` and `sentence` are templates;
/// core/debug/narrator.h lists their placeholders.
struct Rule {
    enum class Role : std::uint8_t {
        Explains,
        Idle,        ///< It adds nothing, so an earlier conclusion remains the explanation.
        AwaitsBlock, ///< A first value that lasts until the enclosing block is reached.
        AwaitsEdges, ///< A first value that lasts until an edge into the block is taken.
    };

    std::string_view name;
    std::string_view brief;
    std::string_view sentence;
    Role role = Role::Explains;
};

struct CellRecord {
    Anchor anchor;
    Value initial = {};
    const Rule* initialRule = nullptr;
    const Domain* domain = nullptr;
};

struct TaskRecord {
    Anchor anchor;
    std::uint32_t worklist = 0;
};

/// One conclusion of a step. It is recorded even if it leaves the cell as it was, since that is
/// what explains a fact that never changed. A conclusion about no cell only tells what happened.
struct Update {
    const Rule* rule = nullptr;
    CellId cell;
    Value before = {};
    Value after = {};
    Moment step = 0;
    std::uint32_t firstCause = 0;
    OperationId about; ///< Something that the rule's words mention but that is not a cause.

    bool changed() const { return before != after; }
};

/// One stay of a task on a worklist.
struct Visit {
    TaskId task;
    Moment queuedAt = 0;
    CellId wokenBy; ///< The cell whose change queued it. None if it was queued outright.
};

/// Where a step's entries start in the side arrays. They end where the next step's start.
struct StepRecord {
    std::uint32_t firstRead = 0;
    std::uint32_t firstUpdate = 0;
    std::uint32_t firstQueued = 0;
};

struct Phase {
    enum class Kind : std::uint8_t {
        Ascending,
        Descending, ///< Values move down, as when phis are pruned or intervals narrowed.
        Sweep,      ///< Tasks run in the order in which they were queued, whatever was asked for.
    };

    std::string name;
    Kind kind = Kind::Ascending;
    Moment start = 0;
};

/// Why a run ended short of a fixpoint.
enum class Stop : std::uint8_t {
    Unstated, ///< It did reach one, or an imported trace just ends.
    Cycle,
    Climb,
    StepLimit,
    MemoryLimit,
    Cancelled,
};

/// The parts that name the facts at the top and the bottom of a block. Traces and sessions hold
/// them.
constexpr std::string_view inPart = " in";
constexpr std::string_view outPart = " out";

/// Everything that a run did. It is plain data: nothing that reads it knows the analysis.
struct Trace {
    /// The main one is first. Ask mainDomain() for it.
    std::vector<std::unique_ptr<Domain>> domains;
    /// What each worklist holds, in the singular: "edge", "value". Earlier ones are served first.
    std::vector<std::string> worklists;
    std::vector<Phase> phases;
    /// What follows an id to name a part of it: "{1,0}", ":0", " in".
    std::vector<std::string> parts{""};
    /// Where a function was called from: "via %call in main".
    std::vector<std::string> contexts{""};
    Table<CellId, CellRecord> cells;
    Table<TaskId, TaskRecord> tasks;
    Table<CellId, Value> finalValues;

    /// Step n ran visits[n - 1]. Any beyond the last step were still waiting when the run stopped.
    std::vector<Visit> visits;
    /// Step n is steps[n - 1]. One more record marks the end of the last.
    std::vector<StepRecord> steps;
    Table<UpdateId, Update> updates;
    std::vector<CellId> readPool;
    std::vector<CellId> causePool;
    std::vector<TaskId> queuedPool;
    bool converged = false;
    Stop stop = Stop::Unstated;
    /// The cells that a user holds at their first values.
    std::vector<CellId> pinned;
    /// What the analysis wants its user to hear of, each a whole line.
    std::vector<std::string> warnings;

    /// Another solver wrote it, so nothing vouches that a change woke the tasks that had read it.
    bool imported = false;
    /// The tasks of an imported trace that are known to need no waking.
    std::vector<TaskId> settledTasks;
    /// Keeps alive any rules that are not constants of the program.
    std::shared_ptr<const void> ruleStorage;

    /// The lattice of the facts that the user asked for. The others hold scaffolding, such as which
    /// edges are taken, or the facts of an analysis that this one builds on.
    const Domain& mainDomain() const { return *domains.front(); }
    bool isMain(CellId cell) const { return cells[cell].domain == &mainDomain(); }

    Moment end() const { return static_cast<Moment>(steps.size() - 1); }
    const Anchor& anchorOf(Moment step) const { return tasks[visits[step - 1].task].anchor; }
    IndexRange<UpdateId> updatesOf(Moment step) const {
        return {steps[step - 1].firstUpdate, steps[step].firstUpdate};
    }
    std::span<const CellId> readsOf(Moment step) const {
        return {readPool.data() + steps[step - 1].firstRead,
                readPool.data() + steps[step].firstRead};
    }
    std::span<const TaskId> queuedBy(Moment step) const {
        return {queuedPool.data() + steps[step - 1].firstQueued,
                queuedPool.data() + steps[step].firstQueued};
    }
    std::span<const CellId> causesOf(UpdateId update) const {
        const UpdateId next(update.value + 1);
        const std::size_t last =
            next.value < updates.size() ? updates[next].firstCause : causePool.size();
        return {causePool.data() + updates[update].firstCause, causePool.data() + last};
    }
    const std::string& partOf(const Anchor& anchor) const {
        return parts[anchor.edge() ? 0 : anchor.part];
    }
    /// Whether the anchor is the fact at the bottom of a block.
    bool isBlockExit(const Anchor& anchor) const { return partOf(anchor) == outPart; }
    const State& state(CellId cell, Value value) const { return cells[cell].domain->state(value); }
    /// The phase that a step belongs to.
    const Phase& phaseOf(Moment step) const;
    /// Whether the update moves its cell against the direction of its phase, or sideways.
    bool breaksMonotonicity(const Update& update) const;
    std::size_t bytes() const;
};

} // namespace fixscope

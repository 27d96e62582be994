#pragma once

// A dense analysis keeps one fact about the whole function at the top of each block, `in`, and one
// at the bottom, `out` (Kam and Ullman, "Monotone data flow analysis frameworks", 1977). Going
// forward, a visit to the block B solves two equations:
//
//     in[B]  = the join of out[P], for each predecessor P
//     out[B] = transfer(B, in[B])
//
// Going backward, `in` and `out` swap, and so do predecessors and successors. So the code speaks of
// the fact *entering* a block and the fact *leaving* it.

#include "core/analyses/framework/analysis_info.h"
#include "core/ir/variables.h"
#include "core/support/set_text.h"

namespace fixscope::dense {

enum class Direction : std::uint8_t { Forward, Backward };

/// The words in which an analysis explains itself.
struct Words {
    /// The value that every cell starts with.
    Rule start;
    /// What enters where the function starts or, going backward, where it ends.
    Rule boundary;
    /// Its causes are the facts that leave the neighbours.
    Rule join;
    /// Its cause is the fact that enters.
    Rule transfer;
    std::string_view joinSymbol;
    /// What an instruction does to a member that it adds to a fact, or removes.
    std::string_view adds = "gives";
    std::string_view removes = "kills";
};

/// How to treat the blocks that the entry cannot reach, going forward.
enum class Unreachable : std::uint8_t {
    Included, ///< Like any other.
    Isolated, ///< They have facts, which do not flow into the blocks that can run.
    Omitted,
};

/// Upstream is the textbook here, which lets code that never runs spoil the facts of code that
/// does.
inline Unreachable unreachableBlocksFor(const Request& request) {
    return request.followsUpstream() ? Unreachable::Included : Unreachable::Isolated;
}

struct Traits {
    Direction direction = Direction::Forward;
    /// Outlives the trace.
    const Words* words = nullptr;
    Unreachable unreachable = Unreachable::Isolated;
    bool widens = false;
    bool narrows = false;
    /// The members of a fact are values that must be kept in registers.
    bool countsRegisters = false;
};

/// What one instruction does to a fact, in the direction of the flow.
struct Change {
    OperationId operation;
    std::vector<std::string> removed;
    std::vector<std::string> added;
    /// How many more registers are needed afterwards.
    std::ptrdiff_t registers = 0;
};

/// The right-hand side of a block's transfer equation.
struct Formula {
    std::string inSymbols;
    std::string withValues;
};

struct Inflow {
    EdgeId edge;
    BlockId neighbour;
};

class Problem;

/// Lets the solver use a problem as the lattice that it describes.
struct LatticeOfProblem {
    using Element = Value;

    Value bottom() const;
    Value join(Value left, Value right) const;
    bool lessOrEqual(Value left, Value right) const;

    Problem* problem = nullptr;
};

/// All that a dense analysis must say. It is its own Domain, so it lives as long as the trace, and
/// a view may ask it what happens inside a block. Its const functions are safe on any thread.
class Problem : public LatticeDomain<LatticeOfProblem> {
public:
    Problem(const Program& program, const Traits& traits) : program(program), traits(traits) {
        lattice.problem = this;
    }

    /// Called once, before all else.
    virtual void prepare(std::span<const FunctionId> functions) = 0;
    /// Called before the blocks of a function are visited.
    virtual void enter(FunctionId /*function*/) {}

    /// The most hopeful fact, with which every cell starts.
    virtual Value bottom(FunctionId function) const = 0;
    /// What is known where the flow begins. It is seldom the bottom.
    virtual Value boundary(FunctionId function) = 0;
    virtual Value join(Value left, Value right) = 0;
    virtual bool isAtMost(Value left, Value right) const = 0;
    virtual Value transfer(BlockId block, Value entering) = 0;
    /// What becomes of a fact on an edge, where phis read and conditions are known.
    virtual Value cross(EdgeId /*edge*/, Value leaving) { return leaving; }
    /// These are asked for at the heads of loops, if the traits say so.
    virtual Value widen(Value /*old*/, Value next) { return next; }
    virtual Value narrow(Value old, Value /*next*/) { return old; }

    // For views.

    /// A fact consists of members: names, expressions, or bindings such as `x=[0,9]`. These are up
    /// to `most` of those that `value` has and `except` lacks, sorted.
    virtual std::vector<std::string> members(Value value, std::optional<Value> except,
                                             std::size_t most) const = 0;
    virtual std::size_t memberCount(Value value) const = 0;
    virtual std::size_t registerCount(Value value) const { return memberCount(value); }
    /// One for each instruction, in the direction of the flow.
    virtual std::vector<Change> changesWithin(BlockId block, Value entering) const = 0;
    virtual Formula formula(BlockId block, Value entering, std::size_t limit) const;
    /// What cross() does, to follow the neighbour's fact in an equation. Empty if nothing.
    virtual std::string crossing(EdgeId /*edge*/, std::size_t /*limit*/) const { return {}; }
    /// What boundary() gave.
    virtual std::string boundaryText(FunctionId function, std::size_t limit) const = 0;
    /// A fact as it stands in an equation.
    std::string braced(Value value, std::size_t limit) const;

    Report report() const final { return Report::PartWithValue; }
    bool isForward() const { return traits.direction == Direction::Forward; }
    bool isBoundary(BlockId block) const;

    const Program& program;
    Traits traits;
    /// What flows into each block. makeAnalysis() fills it in.
    Lists<BlockId, Inflow> inputs;
};

/// `{a, b}` for the eye, and `a b` in printed facts. No members give no text.
std::string spell(std::span<const std::string> members, ValueStyle style);
inline Naming namingOf(ValueStyle style) {
    return style.isPrinted ? Naming::Ids : Naming::Friendly;
}

// For an AnalysisInfo.

bool appliesTo(const Program& program);
std::unique_ptr<Analysis> makeAnalysis(Solver& solver, const Request& request, Problem& problem);
template <std::derived_from<Problem> Concrete>
std::unique_ptr<Analysis> make(Solver& solver, const Request& request) {
    return makeAnalysis(solver, request, solver.addDomain<Concrete>(request));
}

} // namespace fixscope::dense

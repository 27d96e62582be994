// Interval analysis (Cousot and Cousot, "Static determination of dynamic properties of programs",
// 1976). Each integer variable has a lower and an upper bound at each point.
//
// Instructions compute on bounds, and each edge out of a branch keeps only the values that take it.
// The lattice is too tall to climb a number at a time, so a bound that grows round a loop is
// *widened* to infinity. That overshoots, and a second, descending phase *narrows* the infinite
// bounds again to what the loop's test allows.

#include "core/analyses/classic/intervals.h"

#include "core/analyses/classic/interval_arithmetic.h"
#include "core/analyses/classic/interval_checks.h"
#include "core/analyses/classic/interval_states.h"

#include <fmt/format.h>

namespace fixscope::intervals {
namespace {

constexpr dense::Words words{
    .start = {"start", "not reached", "No way to this point has been found."},
    .boundary = {"boundary", "the parameters may be anything",
                 "The function starts at {block}, where its parameters may be anything."},
    .join = {"join", "covers every way in",
             "The bounds at {block} must cover what each way in brings."},
    .transfer = {"transfer", "computed by {block}",
                 "The instructions of {block} compute on those bounds."},
    .joinSymbol = "⊔"};

constexpr std::array<RuleSet, 4> ruleSets{{{"default", "Widen, then narrow"},
                                           {"upstream", "Upstream (the same)"},
                                           {"no-narrowing", "Widen only"},
                                           {"no-widening", "No widening"}}};

/// How many operations behind a condition are looked through, for copies, negations and tests.
constexpr std::size_t assumptionsFollowed = 32;

class IntervalAnalysis final : public dense::IntervalStates {
public:
    explicit IntervalAnalysis(const Request& request)
        : IntervalStates(request.program, {.words = &words,
                                           .widens = request.rules != "no-widening",
                                           .narrows = request.rules != "no-narrowing"}) {}

    void prepare(std::span<const FunctionId> /*functions*/) override {}

    Value boundary(FunctionId function) override { return store(atEntry(function)); }

    Value transfer(BlockId block, Value entering) override {
        if (entering == unreached) {
            return unreached;
        }
        WorkingFact fact{entering};
        for (const OperationId operation : program.blocks[block].operations) {
            execute(operation, fact);
        }
        return store(fact);
    }

    Value cross(EdgeId edge, Value leaving) override {
        WorkingFact tested{leaving};
        if (leaving == unreached || !passBranch(edge, tested)) {
            return unreached;
        }
        // The phis of a block all read before any of them assigns.
        WorkingFact arriving = tested;
        for (const auto& [phi, value] : variables.phiInputs(edge)) {
            arriving.assigned[variables.of(phi)] = boundsOf(value, tested);
        }
        return store(arriving);
    }

    std::vector<dense::Change> changesWithin(BlockId block, Value entering) const override {
        std::vector<dense::Change> changes;
        WorkingFact fact{entering};
        for (const OperationId operation : program.blocks[block].operations) {
            if (!variables.isInstruction(operation)) {
                continue;
            }
            dense::Change& change = changes.emplace_back(dense::Change{operation, {}, {}});
            if (const VariableId variable = variables.of(operation);
                variable && entering != unreached) {
                const Interval before = lookUp(fact, variable);
                execute(operation, fact);
                const Interval after = lookUp(fact, variable);
                if (before != after && !before.empty()) {
                    change.removed.push_back(binding(variable, before, Naming::Friendly));
                }
                if (before != after && !after.empty()) {
                    change.added.push_back(binding(variable, after, Naming::Friendly));
                }
            }
        }
        return changes;
    }

    std::string crossing(EdgeId edge, std::size_t /*limit*/) const override {
        const auto outcome = outcomeFor(edge);
        const OperationId condition = program.condition(program.edges[edge].from);
        return outcome ? fmt::format(" where {} is {}", program.name(condition), *outcome) : "";
    }

    std::string boundaryText(FunctionId function, std::size_t limit) const override {
        std::vector<std::string> bindings;
        for (const auto& [variable, interval] : atEntry(function).assigned) {
            if (!interval.empty()) {
                bindings.push_back(binding(variable, interval, Naming::Friendly));
            }
        }
        return bindings.empty() ? "{}" : dense::spell(bindings, ValueStyle::upTo(limit));
    }

private:
    using Kind = IntegerOperation::Kind;

    WorkingFact atEntry(FunctionId function) const {
        WorkingFact fact;
        for (const OperationId parameter : variables.parameters(function)) {
            fact.assigned[variables.of(parameter)] = dense::declaredRange(meanings[parameter]);
        }
        return fact;
    }

    Interval boundsOf(OperationId operand, const WorkingFact& fact) const {
        if (const VariableId variable = variables.of(operand)) {
            return lookUp(fact, variable);
        }
        const IntegerOperation& global = meanings[operand];
        return global.kind == Kind::Literal ? Interval::of(global.literal)
                                            : Interval::ofWidth(global.width);
    }

    void execute(OperationId operation, WorkingFact& fact) const {
        const VariableId variable = variables.of(operation);
        const IntegerOperation& meaning = meanings[operation];
        if (!variable || !variables.isInstruction(operation) ||
            program.operations[operation].kind == OperationKind::Phi ||
            (meaning.width == 0 && variables.isSsa())) {
            return;
        }
        dense::Operands operands;
        bool isDefined = true;
        if (meaning.kind > Kind::Literal) {
            for (std::size_t count = 0; const OperationId operand : program.operands(operation)) {
                operands[count] = boundsOf(operand, fact);
                isDefined &= !operands[count++].empty();
            }
        }
        fact.assigned[variable] = isDefined ? dense::evaluate(meaning, operands) : Interval();
    }

    /// The value of the condition on an edge out of a two-way branch.
    std::optional<bool> outcomeFor(EdgeId edge) const {
        const Block& from = program.blocks[program.edges[edge].from];
        const OperationId condition = program.condition(program.edges[edge].from);
        if (from.successors.size() != 2 || !condition || meanings[condition].width == 0) {
            return {};
        }
        const std::string label = program.edgeLabel(edge);
        return label == "true" || label == "false" ? std::optional(label == "true") : std::nullopt;
    }

    /// Keeps the values with which a branch takes `edge`, and tells whether there are any.
    bool passBranch(EdgeId edge, WorkingFact& fact) const {
        const auto outcome = outcomeFor(edge);
        if (!outcome) {
            return true;
        }
        const BlockId block = program.edges[edge].from;
        const auto last = lastAssignments(block);
        // What is learnt of a value says nothing of a variable that has been assigned since.
        const auto isStillHeld = [&](OperationId value) {
            const auto found = last.find(variables.of(value));
            return variables.of(value) && (found == last.end() || found->second == value);
        };
        std::vector<std::pair<OperationId, Interval>> known{
            {program.condition(block), Interval::of(*outcome ? 1 : 0)}};
        const auto narrowed = [&](OperationId value, Interval bounds) {
            return isStillHeld(value) || !variables.of(value) ? bounds.meet(boundsOf(value, fact))
                                                              : bounds;
        };
        for (std::size_t next = 0; next < std::min(known.size(), assumptionsFollowed); ++next) {
            const auto [value, given] = known[next];
            const Interval bounds = narrowed(value, given);
            if (bounds.empty()) {
                return false;
            }
            if (isStillHeld(value)) {
                fact.assigned[variables.of(value)] = bounds;
            }
            // Outside SSA form, an operand from another block may have been assigned on the way.
            if (!variables.isSsa() && program.operations[value].block != block) {
                continue;
            }
            const IntegerOperation& meaning = meanings[value];
            const auto inputs = program.operands(value);
            if (meaning.kind == Kind::Copy) {
                known.emplace_back(inputs.front(), given);
            } else if (meaning.kind >= Kind::And && meaning.width == 1 && given.low == given.high) {
                dense::Operands operands;
                for (std::size_t input = 0; input < inputs.size(); ++input) {
                    operands[input] =
                        narrowed(inputs[input], Interval::ofWidth(meanings[inputs[input]].width));
                    if (operands[input].empty()) {
                        return false;
                    }
                }
                operands = dense::assume(meaning, given.low != 0, operands);
                for (std::size_t input = 0; input < inputs.size(); ++input) {
                    if (meaning.isComparison() || isDecisive(meaning, given.low != 0)) {
                        known.emplace_back(inputs[input], operands[input]);
                    }
                }
            }
        }
        return true;
    }

    /// Whether an outcome of a logical operation tells what its operands were.
    static bool isDecisive(const IntegerOperation& meaning, bool outcome) {
        return meaning.kind == Kind::Not || meaning.kind == (outcome ? Kind::And : Kind::Or);
    }

    /// Empty in SSA form, where no assignment replaces another.
    std::map<VariableId, OperationId> lastAssignments(BlockId block) const {
        std::map<VariableId, OperationId> last;
        for (const OperationId operation : program.blocks[block].operations) {
            if (!variables.isSsa() && variables.of(operation)) {
                last[variables.of(operation)] = operation;
            }
        }
        return last;
    }
};

} // namespace

const AnalysisInfo info{.name = "intervals",
                        .title = "Intervals",
                        .appliesTo = dense::appliesTo,
                        .make = dense::make<IntervalAnalysis>,
                        .ruleSets = ruleSets,
                        .check = &divisionCheck};

} // namespace fixscope::intervals

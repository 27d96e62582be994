// Available expressions. An expression is available at a point if every path to there computes it
// and assigns none of its operands afterwards. Facts flow forward, and all paths must agree:
//
//     in[B]  = ∩ out[P], for each predecessor P
//     out[B] = gen[B] ∪ (in[B] − kill[B])
//
// So sets start full and shrink, except at the entry, where nothing has been computed yet. Were
// they to start empty, a loop would lose an expression that nothing in it touches.

#include "core/analyses/classic/available_expressions.h"

#include "core/analyses/framework/dense/set_problem.h"
#include "core/ir/arithmetic.h"

namespace fixscope::available_expressions {
namespace {

constexpr dense::Words words{
    .start = {"start", "assumed available",
              "Every expression counts as available until a path without it has been found."},
    .boundary = {"boundary", "nothing is computed yet",
                 "The function starts at {block}, where nothing has been computed yet."},
    .join = {"join", "available on every way in",
             "Only what every way into {block} brings is available there: {new}."},
    .transfer = {"transfer", "computed in {block}, or survives it",
                 "{block} adds what it computes, and each assignment drops the expressions that "
                 "read its variable. So {self} is {new}."},
    .joinSymbol = "∩"};

class AvailableExpressions final : public dense::SetProblem {
public:
    explicit AvailableExpressions(const Request& request)
        : SetProblem(request.program,
                     {.words = &words, .unreachable = dense::unreachableBlocksFor(request)},
                     Paths::All, {}) {}

private:
    /// An expression is known by the first instruction that computes it.
    void describe(FunctionId function) override {
        std::unordered_map<std::string, OperationId> firsts;
        for (const OperationId instruction : instructions(function)) {
            if (isExpression(program, instruction)) {
                const auto [first, isNew] = firsts.try_emplace(
                    expressionText(program, instruction, Naming::Ids), instruction);
                for (const OperationId operand : program.operands(instruction)) {
                    if (isNew && variables.of(operand)) {
                        killedBy(instruction.value, variables.of(operand));
                    }
                }
                generate(instruction, first->second.value);
            }
            // After the above, since `i = add i one` kills the very expression that it computes.
            assign(instruction, variables.of(instruction));
        }
    }

    std::string nameOf(Item item, Naming naming) const override {
        return expressionText(program, OperationId(item), naming);
    }
};

} // namespace

const AnalysisInfo info{"available-expressions", "Available expressions", dense::appliesTo,
                        dense::make<AvailableExpressions>};

} // namespace fixscope::available_expressions

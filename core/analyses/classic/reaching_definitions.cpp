// Reaching definitions. An assignment reaches a point if some path leads there from it without
// assigning the same variable again. Facts flow forward, and one path is enough:
//
//     in[B]  = ∪ out[P], for each predecessor P
//     out[B] = gen[B] ∪ (in[B] − kill[B])
//
// The caller assigns the parameters, so they reach the entry.

#include "core/analyses/classic/reaching_definitions.h"

#include "core/analyses/framework/dense/set_problem.h"

namespace fixscope::reaching_definitions {
namespace {

constexpr dense::Words words{
    .start = {"start", "none is known to reach",
              "No definition reaches a point until a path from it has been found."},
    .boundary = {"boundary", "the parameters",
                 "The function starts at {block}, where only its parameters are defined. So {self} "
                 "is {new}."},
    .join = {"join", "reaches the end of a predecessor",
             "What comes along any way into {block} reaches it: {new}."},
    .transfer = {"transfer", "made in {block}, or passes through it",
                 "Each assignment in {block} replaces the other definitions of its variable. So "
                 "{self} is {new}."},
    .joinSymbol = "∪"};

class ReachingDefinitions final : public dense::SetProblem {
public:
    explicit ReachingDefinitions(const Request& request)
        : SetProblem(request.program,
                     {.words = &words, .unreachable = dense::unreachableBlocksFor(request)},
                     Paths::Some, {}) {}

private:
    void describe(FunctionId function) override {
        for (const OperationId parameter : variables.parameters(function)) {
            killedBy(parameter.value, variables.of(parameter));
            generateAtBoundary(parameter.value);
        }
        for (const OperationId instruction : instructions(function)) {
            if (const VariableId variable = variables.of(instruction)) {
                killedBy(instruction.value, variable);
                assign(instruction, variable);
                generate(instruction, instruction.value);
            }
        }
    }

    std::string nameOf(Item item, Naming naming) const override {
        return fixscope::nameOf(program, OperationId(item), naming);
    }
};

} // namespace

const AnalysisInfo info{"reaching-definitions", "Reaching definitions", dense::appliesTo,
                        dense::make<ReachingDefinitions>};

} // namespace fixscope::reaching_definitions

// Dominators, as a dataflow problem (Allen and Cocke, 1972). A block dominates another if every
// path from the entry to that other passes through it:
//
//     in[B]  = ∩ out[P], for each predecessor P
//     out[B] = {B} ∪ in[B]
//
// No path leads to an unreachable block, so every block would dominate it. It is left out.
// Code that only needs the answer uses the faster algorithm in core/cfg/dominators.h.

#include "core/analyses/classic/dominance.h"

#include "core/analyses/framework/dense/set_problem.h"
#include "core/ir/control_flow.h"

namespace fixscope::dominance {
namespace {

constexpr dense::Words words{
    .start = {"start", "assumed to dominate",
              "Every block counts as a dominator until a path that avoids it has been found."},
    .boundary = {"boundary", "nothing comes before the entry",
                 "The function starts at {block}, so no block comes before it."},
    .join = {"join", "on every way in",
             "Only the blocks on every way into {block} dominate it: {new}."},
    .transfer = {"transfer", "{block} and what comes before it",
                 "{block} also dominates itself, so {self} is {new}."},
    .joinSymbol = "∩"};

class Dominance final : public dense::SetProblem {
public:
    explicit Dominance(const Request& request)
        : SetProblem(request.program, {.words = &words, .unreachable = dense::Unreachable::Omitted},
                     Paths::All, {"{this block}", ""}) {}

private:
    void describe(FunctionId function) override {
        const ControlFlow flow(program, function);
        for (const BlockId block : flow.reversePostorder()) {
            generate(program.label(block), block.value);
        }
    }

    std::string nameOf(Item item, Naming naming) const override {
        return fixscope::nameOf(program, program.label(BlockId(item)), naming);
    }
};

} // namespace

const AnalysisInfo info{"dominators", "Dominators", dense::appliesTo, dense::make<Dominance>};

} // namespace fixscope::dominance

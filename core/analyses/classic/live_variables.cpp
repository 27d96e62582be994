// Live variables. A variable is live at a point if some path from there reads it before assigning
// it. Facts flow backward, and one path is enough, so sets start empty and grow:
//
//     out[B] = ∪ in[S], for each successor S
//     in[B]  = use[B] ∪ (out[B] − def[B])
//
// Every block is visited, not only those that lead to a return: a loop that never ends still reads.

#include "core/analyses/classic/live_variables.h"

#include "core/analyses/classic/live_summary.h"
#include "core/analyses/framework/dense/set_problem.h"

namespace fixscope::live_variables {
namespace {

constexpr dense::Words words{
    .start = {"start", "no use is known", "Nothing is live until a use of it has been found."},
    .boundary = {"boundary", "the function ends here",
                 "The function ends with {block}, so nothing is live after it."},
    .join = {"join", "live into a successor",
             "What is live into any successor is live out of {block}: {new}."},
    .transfer =
        {"transfer", "read in {block}, or live through it",
         "Going up, each assignment ends a life and each read starts one: {self} is {new}."},
    .joinSymbol = "∪",
    .adds = "reads",
    .removes = "assigns"};

class LiveVariables final : public dense::SetProblem {
public:
    explicit LiveVariables(const Request& request)
        : SetProblem(
              request.program,
              {.direction = dense::Direction::Backward, .words = &words, .countsRegisters = true},
              Paths::Some, {"use", "def"}),
          m_followsBrilScript(request.followsUpstream() && !variables.isSsa()) {
        for (std::uint32_t variable = 0; variable < variables.bound(); ++variable) {
            killedBy(variable, VariableId(variable));
        }
    }

private:
    void describe(FunctionId function) override {
        for (const OperationId instruction : instructions(function)) {
            if (m_followsBrilScript) {
                describeAsBrilDoes(instruction);
                continue;
            }
            // The address of a local is a fixed offset in the frame.
            if (program.operations[instruction].kind == OperationKind::Variable) {
                needsNoRegister(variables.of(instruction).value);
            }
            if (program.operations[instruction].kind != OperationKind::Phi) {
                for (const OperationId operand : program.operands(instruction)) {
                    read(instruction, variables.of(operand));
                }
            }
            assign(instruction, variables.of(instruction));
        }
        // A phi reads an input only on the edge that brings it.
        for (const BlockId block : program.functions[function].blocks) {
            for (const EdgeId edge : program.blocks[block].successors) {
                for (const auto& [phi, value] : variables.phiInputs(edge)) {
                    if (variables.of(value) && !m_followsBrilScript) {
                        generateOnEdge(edge, variables.of(value).value);
                    }
                }
            }
        }
    }

    /// Bril's own script knows no operations: each argument is read where it stands. So `set x y`
    /// reads x too, `get` reads nothing, and a phi reads all its inputs on every edge.
    void describeAsBrilDoes(OperationId instruction) {
        for (const OperationId operand : program.operands(instruction)) {
            if (!variables.shadowed(variables.of(operand))) {
                read(instruction, variables.of(operand));
            }
        }
        if (const VariableId named = variables.shadowed(variables.of(instruction))) {
            read(instruction, named);
        } else {
            assign(instruction, variables.of(instruction));
        }
    }

    void read(OperationId instruction, VariableId variable) {
        if (variable) {
            generate(instruction, variable.value);
        }
    }

    std::string nameOf(Item item, Naming naming) const override {
        return variables.name(VariableId(item), naming);
    }

    bool m_followsBrilScript;
};

} // namespace

const AnalysisInfo info{.name = "live-variables",
                        .title = "Live variables",
                        .appliesTo = dense::appliesTo,
                        .make = dense::make<LiveVariables>,
                        .alias = "liveness",
                        .summarise = summarise};

} // namespace fixscope::live_variables

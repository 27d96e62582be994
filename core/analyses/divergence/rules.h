#pragma once

// The words in which divergence analysis explains itself.

#include "core/solver/trace.h"

namespace fixscope::divergence {

using Role = Rule::Role;

// How cells start.
inline constexpr Rule literal{"literal", "a literal", "{self} is written in the module."};
inline constexpr Rule global{
    "global", "declared once for all",
    "{self} is declared outside any function, so all invocations share it."};
inline constexpr Rule parameter{
    "parameter", "a parameter, assumed uniform",
    "{self} is a parameter. Each function is analysed alone, so it is assumed to be uniform."};
inline constexpr Rule fromOutside{
    "from-outside", "from an unknown caller",
    "The function may be called in ways that are not followed, so {self} may be divergent."};
inline constexpr Rule asDeclared{"as-declared", "as the variable starts",
                                 "{self} has not been stored to yet, so it is as it was declared."};
inline constexpr Rule notCalled{"not-called", "not evaluated",
                                "No call that runs has led to {self}, so it stays uniform."};
inline constexpr Rule switchedOff{
    "switched-off", "switched off",
    "The branches on the way to {block} are on constants, and none of them leads to it."};
inline constexpr Rule notVisited{
    "not-visited", "not evaluated yet",
    "{self} has not been evaluated yet. Everything is uniform until it is shown not to be."};
inline constexpr Rule neverRuns{
    "never-runs", "never runs",
    "No path from the entry leads to {block}, so {self} stays uniform."};
inline constexpr Rule marker{"marker", "debug information",
                             "{self} only marks a place in the source, and has no value."};

inline constexpr Rule sameArgument{
    "same-argument", "the same argument for all",
    "{self} comes from outside the module, and every invocation gets the same."};
inline constexpr Rule provenConstant{
    "proven-constant", "a proven constant",
    "Constant propagation proves that {self} is a constant, so all invocations agree on it."};

// Reads.
inline constexpr Rule readsShared{
    "reads-shared", "read from {about}, which all share",
    "{self} is read from {about}, which is assumed to hold the same for every invocation. The "
    "index that it is read at is not looked at."};
inline constexpr Rule readsFlat{
    "reads-flat", "read from the flat input {about}",
    "{about} is a flat input. It is the same across a primitive, and so across the quad that a "
    "derivative uses, but not across the whole draw."};
inline constexpr Rule readsInput{"reads-input", "read from the input {about}",
                                 "{about} is an input, and each invocation gets its own."};
inline constexpr Rule readsWritable{
    "reads-writable", "read from {about}, which is writable",
    "Invocations can write to {about}, so each may read something different."};
inline constexpr Rule readsUnknown{
    "reads-unknown", "read through {about}",
    "{self} is read through {about}, which is not a variable, so each invocation may get "
    "something different."};

inline constexpr Rule readsConstant{
    "reads-constant", "read from {about}, which is read-only",
    "No invocation can write to {about}, so all that read the same place get the same value."};
inline constexpr Rule readsUnwritten{
    "reads-unwritten", "read from {about}, which is not declared read-only",
    "This module never writes to {about}, but nothing promises that it stays as it is."};
inline constexpr Rule readsVolatile{
    "reads-volatile", "read from {about}, which is volatile",
    "{about} is volatile, so it may change between one invocation's read and another's."};
inline constexpr Rule readsSettled{
    "reads-settled", "read from {about}, between barriers",
    "No invocation can write to {about} between the barriers around {self}, so all that read the "
    "same place get the same value."};
inline constexpr Rule readsEscaped{
    "reads-escaped", "read from {about}, which is not followed",
    "The address of {about} is used in a way that is not followed, so it may hold anything."};
inline constexpr Rule readsOwn{"reads-own", "read from {about}, which each has its own of",
                               "Each invocation may have its own {about}."};
inline constexpr Rule builtInUniform{
    "built-in-uniform", "the built-in {about}",
    "The built-in {about} is the same for a whole workgroup or draw."};
inline constexpr Rule builtInPerSubgroup{
    "built-in-per-subgroup", "the built-in {about}",
    "The built-in {about} is the same only within a subgroup."};
inline constexpr Rule builtInPerPrimitive{
    "built-in-per-primitive", "the built-in {about}",
    "The built-in {about} is the same across a primitive, and so across a quad, but no further."};
inline constexpr Rule builtInOwn{"built-in-own", "the built-in {about}",
                                 "Each invocation has its own {about}."};

// Instructions that give more than a function of their operands.
inline constexpr Rule atomic{"atomic", "an atomic",
                             "Invocations take turns at {op}, so each gets a result of its own."};
inline constexpr Rule ownResult{"own-result", "{op} gives each its own",
                                "{op} may give each invocation a result of its own."};
inline constexpr Rule sharedInGroup{"shared-in-group", "{op} across a group",
                                    "{op} gives one result to each group that it runs over."};
inline constexpr Rule sharedInQuad{"shared-in-quad", "{op} across a quad",
                                   "{op} gives one result to each quad."};
inline constexpr Rule spreadsOne{"spreads-one", "{op} of {0}",
                                 "{0} is {0.value}, but {op} gives a whole group the same result."};
inline constexpr Rule runsApart{
    "runs-apart", "{op} in control that may be apart",
    "Control is {0.value} here, and groups that run {op} apart may each get their own result."};
inline constexpr Rule callNotFollowed{
    "call-not-followed", "a call of {about}, which is not followed",
    "The call of {about} is not followed, so it may do something different for each invocation."};

// Variables and calls. `about` is the variable, or the function that is called.
inline constexpr Rule readsVariable{"reads-variable", "read from {about}",
                                    "{self} is read from {about}, and {0} is {0.value}."};
inline constexpr Rule indexRaises{"index-raises", "the place in {about} differs",
                                  "{self} goes through the address {0}, which is {0.value}."};
inline constexpr Rule stored{"stored", "{0} is stored", "{0} is stored, so {self} is {new} too."};
inline constexpr Rule passedOn{"passed-on", "may be {0}", "{self} may be {0}, which is {0.value}."};
inline constexpr Rule allUniform{"all-uniform", "from uniform values",
                                 "All that flows into {self} is uniform so far."};
inline constexpr Rule pathDecides{
    "path-decides", "depends on the path taken",
    "{self} depends on the way by which an invocation came here, and that is {0.value}."};
inline constexpr Rule leavesLoop{
    "leaves-loop", "{about} leaves a loop at different times",
    "{self} uses {about} from inside a loop that invocations may leave at different iterations."};
inline constexpr Rule repacked{"repacked", "{0} is from before a shader call",
                               "{0} is {0.value}, but a shader call comes between it and {self}, "
                               "and may regroup the invocations."};
inline constexpr Rule noResult{"no-result", "returns nothing", "The call {self} has no result."};

// Other values.
inline constexpr Rule noOperands{"no-operands", "depends on nothing",
                                 "{self} depends on no other value, so it is uniform."};
inline constexpr Rule operandsUniform{"operands-uniform", "{op} of uniform values",
                                      "Everything that {self} depends on is uniform so far, so "
                                      "{op} gives every invocation the same."};
inline constexpr Rule operandRaises{"operand-raises", "{op} of {0}",
                                    "{self} is computed from {0}, so it is {new} too."};
inline constexpr Rule pathRaises{
    "path-raises", "depends on whether {0} ran",
    "Which value {self} takes depends on whether an invocation came through {0}, and that is "
    "{0.value}."};
inline constexpr Rule opaque{"opaque", "{op} is not known",
                             "{op} is not a known instruction, so its result may be divergent."};
inline constexpr Rule nothingNew{"nothing-new", "nothing new",
                                 "{0} is now {0.value}, but {self} already was {new}.", Role::Idle};

// Blocks. `about` is the block whose branch decides.
inline constexpr Rule unconditional{
    "unconditional", "no branch decides whether it runs",
    "No branch decides whether {self} runs, so the invocations reach it together."};
inline constexpr Rule branchesUniform{
    "branches-uniform", "decided by uniform branches",
    "Every branch that decides whether {self} runs is uniform so far, so the invocations reach it "
    "together or not at all."};
inline constexpr Rule conditionRaises{
    "condition-raises", "{about} branches on {0}",
    "Whether {self} runs is decided in {about}, by a branch on {0}, which is {0.value}."};
inline constexpr Rule sourceRaises{
    "source-raises", "decided in {0}",
    "Whether {self} runs is decided in {0}, where control is already {0.value}."};
inline constexpr Rule mayNotReconverge{
    "may-not-reconverge", "a merge after {about} branches on {0}",
    "{about} branches on {0}, which is partially uniform. Paths part again on the way to {self}, "
    "and in such control flow nothing promises that they meet."};
inline constexpr Rule follows{"follows", "follows {about}",
                              "{self} follows {about}, where control is {0.value}."};
inline constexpr Rule notDeclaredMerge{
    "not-declared-merge", "follows {about}, and is no declared merge",
    "Paths join at {self}, but it is not a declared merge block, so the invocations from {about} "
    "need not wait there for the others."};
inline constexpr Rule loopsBack{"loops-back", "the loop comes round from {about}",
                                "The loop comes back from {about}, where control is {0.value}."};
inline constexpr Rule rejoins{
    "rejoins", "as control was in {about}",
    "The invocations that parted after {about} meet again at {self}, but control was already "
    "{0.value} there."};
inline constexpr Rule notPromised{
    "not-promised", "a merge inside partially uniform control",
    "Control is only {0.value} in {about}, and then nothing promises that paths meet at {self}."};
inline constexpr Rule someLeave{
    "some-leave", "{about} branches on {0}, and some may leave",
    "{about} branches on {0}, which is {0.value}, and one way may leave without coming to {self}."};
inline constexpr Rule discardKills{
    "discard-kills", "a discard after {about} was compiled as a kill",
    "A discard that depends on {about} was compiled as a kill, so only some invocations go on."};
inline constexpr Rule continuesApart{
    "continues-apart", "continues from {about}",
    "Control is {0.value} in {about}, and only maximal reconvergence promises that the invocations "
    "meet again at the continue target {self}."};
inline constexpr Rule together{"together", "reached together",
                               "So far, nothing parts the invocations on their way to {self}."};
inline constexpr Rule calledFrom{"called-from", "called by {about}",
                                 "The call {about} is made where control is {0.value}."};
inline constexpr Rule leftApart{
    "left-apart", "{about} returns in such control",
    "Control is {0.value} where {about} returns, and a call is no point of reconvergence."};
inline constexpr Rule beforeCall{"before-call", "as before the call",
                                 "Control was already {0.value} before the call."};
inline constexpr Rule killsHere{"kills-here", "{about} ends invocations",
                                "{about} ends the invocations that reach it, and it is {0.value}."};
inline constexpr Rule someAreKilled{
    "some-are-killed", "{about} ends some invocations",
    "{about} ends invocations where control is {0.value}, so only some of them go on."};

// The paths into a block or out of a function, which decide what a phi there takes.
inline constexpr Rule choosesPath{
    "chooses-path", "{about} branches on {0}",
    "{about} branches on {0}, which is {0.value}, so invocations may come by different edges."};
inline constexpr Rule choosesIteration{"chooses-iteration", "{about} branches on {0}",
                                       "{about} branches on {0}, which is {0.value}, so "
                                       "invocations may go round the loop differently."};
inline constexpr Rule choosesReturn{
    "chooses-return", "{about} branches on {0}",
    "{about} branches on {0}, which is {0.value}, so invocations may take different returns."};
inline constexpr Rule samePath{"same-path", "chosen by uniform branches",
                               "So far, every branch that chooses among {self} is uniform."};
inline constexpr Rule opaqueBranch{
    "opaque-branch", "the branch in {about} is not known",
    "{about} ends in an instruction that is not known, so invocations may part there."};

} // namespace fixscope::divergence

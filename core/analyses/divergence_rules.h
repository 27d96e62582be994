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
inline constexpr Rule notVisited{
    "not-visited", "not evaluated yet",
    "{self} has not been evaluated yet. Everything is uniform until it is shown not to be."};
inline constexpr Rule neverRuns{
    "never-runs", "never runs",
    "No path from the entry leads to {block}, so {self} stays uniform."};
inline constexpr Rule marker{"marker", "debug information",
                             "{self} only marks a place in the source, and has no value."};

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
    "Invocations can write to {about} and stores are not tracked, so each may read something "
    "different."};
inline constexpr Rule readsUnknown{
    "reads-unknown", "read through {about}",
    "{self} is read through {about}, which is not a variable, so each invocation may get "
    "something different."};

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
inline constexpr Rule opaqueBranch{
    "opaque-branch", "the branch in {about} is not known",
    "{about} ends in an instruction that is not known, so invocations may part there."};

} // namespace fixscope::divergence

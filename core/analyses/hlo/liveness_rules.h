#pragma once

// The words in which HLO liveness explains itself.

#include "core/solver/trace.h"

namespace fixscope::hlo_liveness {

// How cells start.
inline constexpr Rule notNeeded{"not-needed", "nothing needs it",
                                "Nothing is known to need {self}. All is dead until shown live."};
inline constexpr Rule result{"result", "the module's result",
                             "{self} is part of what the module returns."};
inline constexpr Rule sideEffect{
    "side-effect", "{op} has a side effect",
    "{self} is a {op}, which has a side effect, so it must run even if nothing reads it."};
inline constexpr Rule unknownOpcode{
    "unknown-opcode", "what this {op} does is unknown",
    "Fixscope does not know what this {op} does, so {self} is assumed to have a side effect."};
inline constexpr Rule awaitsEffect{
    "awaits-effect", "waits for a side effect",
    "{self} waits for an asynchronous computation that has a side effect, so it must run."};
inline constexpr Rule exempt{
    "exempt", "marked to be kept",
    "A frontend attribute of {self} forbids XLA to remove it, so all of it is kept."};
inline constexpr Rule cutShort{
    "cut-short", "what is left out may read it",
    "The fragment stops before its root, so what follows may read {self}."};
inline constexpr Rule servesNextRun{
    "serves-next-run", "may prefetch for the next run",
    "The module prefetches across runs, so the next run may read what {self} copies."};

// How liveness spreads.
inline constexpr Rule operand{"operand", "read by {0}",
                              "{0} is live and reads {self}, so that is live too."};
inline constexpr Rule tupleElement{
    "tuple-element", "packed into {0}",
    "{0} is live, and the tuple takes it from {self}. Its other elements are not affected."};
inline constexpr Rule takenElement{
    "taken-element", "taken out as {0}",
    "{0} is live, and it is {self} taken out of its tuple. The other elements are not affected."};
inline constexpr Rule takenFrom{"taken-from", "{0} is taken from it",
                                "{0} is live, so the tuple {self} that it is taken from is too."};
inline constexpr Rule holdsLive{"holds-live", "holds {0}", "{0} is live, and {self} holds it."};
inline constexpr Rule loopStart{"loop-start", "the first value of {0}",
                                "The loop carries {0}, which is live and starts as {self}."};
inline constexpr Rule loopNext{
    "loop-next", "the next value of {0}",
    "The loop carries {0}, which is live, and each round of the body makes it anew as {self}."};
inline constexpr Rule loopCondition{"loop-condition", "decides how often {about} runs",
                                    "{0} is live, and {self} decides how often {about} runs."};
inline constexpr Rule loopReads{
    "loop-reads", "the loop reads it as {0}",
    "The loop itself reads {0}, so it must carry {self} from one round to the next."};
inline constexpr Rule argument{"argument", "passed by {about} as {0}",
                               "The parameter {0} is live, and {about} passes {self} for it."};
inline constexpr Rule returned{"returned", "returned as {0}",
                               "{0} is live, and it is what the callee returns as {self}."};
inline constexpr Rule calleeRoot{
    "callee-root", "the root of what {0} runs",
    "{0} is live, so all that its computation returns counts as live, {self} included."};
inline constexpr Rule selector{"selector", "chooses the branch of {about}",
                               "{0} is live, and {self} chooses which branch {about} takes."};
inline constexpr Rule runsBranch{"runs-branch", "its branch holds {0}",
                                 "{0} is live, and it is in a branch that {self} runs."};
inline constexpr Rule branchOperand{"branch-operand", "passed to the branch that holds {0}",
                                    "{0} is live, and {about} passes {self} to its branch."};
inline constexpr Rule runsEffect{
    "runs-effect", "runs the side effect of {0}",
    "{self} runs {0}, and with it a side effect, so it must run even if nothing reads it."};
inline constexpr Rule nothingNew{"nothing-new", "adds nothing",
                                 "{self} is live, and that makes nothing else live.",
                                 Rule::Role::Idle};

// Why the rest is dead.
inline constexpr Rule unread{"unread", "nothing reads it", "Nothing reads {self}, so it is dead."};
inline constexpr Rule deadReader{"dead-reader", "needed only by {0}",
                                 "Only {0} would need {self}, and that is dead itself."};
inline constexpr Rule deadReaders{
    "dead-readers", "needed only by {0} and others that are dead",
    "Everything that would need {self} is dead itself{causes.aside}."};
inline constexpr Rule neverCalled{"never-called", "nothing calls {block}",
                                  "Nothing calls {block}, so its result {self} is dead."};

} // namespace fixscope::hlo_liveness

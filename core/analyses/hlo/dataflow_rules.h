#pragma once

// The words in which HLO dataflow explains itself.

#include "core/solver/trace.h"

namespace fixscope::hlo_dataflow {

// How cells start.
inline constexpr Rule defines{"defines", "made by {op}", "{self} is a new value, made by {op}."};
inline constexpr Rule definesTuple{
    "defines-tuple", "a tuple made by {op}",
    "{self} is a new tuple, made by {op}. It only points to its elements, which are values of "
    "their own."};
inline constexpr Rule input{"input", "given from outside",
                            "{self} is given from outside the module, so it is a new value."};
inline constexpr Rule kernelInput{
    "kernel-input", "an input of a kernel",
    "{block} runs inside a kernel, such as a fusion or a reduce. No buffer is handed to it, so "
    "{self} is a new value."};
inline constexpr Rule notArrived{"not-arrived", "nothing has arrived yet",
                                 "{self} only passes values on, and none has arrived yet."};
inline constexpr Rule lost{
    "lost", "XLA gives it no value",
    "XLA's analysis neither defines a value at {self} nor forwards one to it."};

// Following values.
inline constexpr Rule forwards{"forwards", "from {0}",
                               "{op} makes no new value here. {self} holds what {0} holds: {new}."};
inline constexpr Rule gathers{
    "gathers", "from its callers",
    "{block} is called from several places, so {self} may hold what any of them passes: {new}."};
inline constexpr Rule selects{
    "selects", "from either tuple",
    "A select copies no element of the tuple that it chooses, so {self} may hold either: {new}."};
inline constexpr Rule makesPhi{
    "makes-phi", "several paths meet",
    "More than one value may arrive at {self}{causes.aside}. A phi stands for whichever does."};
inline constexpr Rule waits{"waits", "nothing has arrived yet",
                            "Nothing has arrived at {self} yet.", Rule::Role::Idle};
inline constexpr Rule unchanged{"unchanged", "unchanged", "{self} holds what it held before.",
                                Rule::Role::Idle};

// Pruning.
inline constexpr Rule phiNeeded{"phi-needed", "{0} and {1} differ",
                                "{0} and {1} bring different values, so {self} needs its phi."};
inline constexpr Rule phiOfSeveral{"phi-of-several", "{0} may hold several values",
                                   "{0} may hold several values, so {self} needs its phi."};
inline constexpr Rule redundantPhi{
    "redundant-phi", "its phi had one input",
    "Apart from the phi itself, only {new} arrives at {self}. The phi is redundant, and that value "
    "takes its place."};
inline constexpr Rule redundantCycle{
    "redundant-cycle", "only {new} reaches its phi",
    "Every path through the phis that feed {self} comes from {new}. The phi is redundant, and that "
    "value takes its place."};
inline constexpr Rule followsPruning{
    "follows-pruning", "from {0}",
    "A phi that reached {self} through {0} has been pruned, so it now holds {new}."};

// The rules of 2018.
inline constexpr Rule oneInput{"one-input", "only {new} arrives",
                               "Only {new} arrives at {self} for now, so it makes no phi."};
inline constexpr Rule freshPhi{
    "fresh-phi", "different values meet",
    "Different values arrive at {self}{causes.aside}, so it makes a new phi."};
inline constexpr Rule freshPhiForStale{
    "fresh-phi-for-stale", "a phi that it discarded has come back",
    "A phi that {self} discarded has come back to it{causes.aside}. It is taken for a different "
    "value, so {self} makes yet another phi."};
inline constexpr Rule discardsPhi{
    "discards-phi", "discards its phi for {new}",
    "Apart from its own phi, only {new} arrives at {self} now, so the phi is discarded. Copies of "
    "it may still be on their way round the loop."};
inline constexpr Rule nothingToForward{"nothing-to-forward", "defines all its values",
                                       "{self} defines all its values, so there is nothing to do.",
                                       Rule::Role::Idle};

} // namespace fixscope::hlo_dataflow

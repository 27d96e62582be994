#pragma once

// The words in which HLO memory explains itself.

#include "core/solver/trace.h"

namespace fixscope::hlo_memory::rules {

// How cells start.
inline constexpr Rule alone{"alone", "nothing else is known to share it",
                            "No other value is known to share the memory of {self}."};
inline constexpr Rule notMade{"not-made", "the schedule has not reached it",
                              "The schedule has not yet reached {self}, so it takes no memory."};

// Which values share a buffer.
inline constexpr Rule opensBuffer{"opens-buffer", "the first value in it",
                                  "{self} is new: no earlier value shares it."};
inline constexpr Rule loopState{
    "loop-state", "the same state of {about} as {0}",
    "The loop {about} keeps each part of its state in one place, so {self} is {0}."};
inline constexpr Rule branchResult{
    "branch-result", "the same result of {about} as {0}",
    "Every branch of {about} writes its result to one place, so {self} is {0}."};
inline constexpr Rule inPlace{"in-place", "{about} updates it in place",
                              "{about} updates its operand in place, so {self} is {0}."};
inline constexpr Rule donated{
    "donated", "a donated argument holds an output",
    "The argument {about} is donated and an output takes its place, so {self} is {0}."};

// How long a value lives.
inline constexpr Rule made{"made", "made by {op}", "{self} is made by {op}, and lives for {new}."};
inline constexpr Rule passedIn{
    "passed-in", "there when {block} starts",
    "{self} is a parameter, so it is there from the start of {block}: {new}."};
inline constexpr Rule callerKeeps{
    "caller-keeps", "an argument that is not donated",
    "{self} is an argument that is not donated, so its caller keeps it for the whole run."};
inline constexpr Rule embedded{
    "embedded", "a constant of the program",
    "{self} is a constant. It is loaded with the program, and stays for the whole run."};
inline constexpr Rule read{"read", "read by {about}",
                           "{about} reads {self}, so that lives on until then: {new}."};
inline constexpr Rule startsLoop{
    "starts-loop", "the first state of {about}",
    "The loop {about} starts from {self}, so that lives until the body begins: {new}."};
inline constexpr Rule held{"held", "held by {about}",
                           "{about} hands {self} on, so that lives on until then: {new}."};
inline constexpr Rule returned{
    "returned", "returned by {about}",
    "{about} returns {self}, so that lives to the end of the computation: {new}."};
inline constexpr Rule inFlight{
    "in-flight", "in use until {about}",
    "{self} belongs to an asynchronous computation, which may run until {about}: {new}."};
inline constexpr Rule noChange{"no-change", "keeps nothing alive",
                               "{self} makes no value, and keeps none alive for longer.",
                               Rule::Role::Idle};

// Counting each buffer once.
inline constexpr Rule handsOver{"hands-over", "{0} takes over its buffer",
                                "{0} takes over the buffer of {self}, which is left with {new}."};
inline constexpr Rule takesOver{
    "takes-over", "it takes over the buffer of {0}",
    "{self} takes over the buffer of {0}, and holds it for as long as that is needed: {new}."};
inline constexpr Rule noOverlap{"no-overlap", "its buffer is never claimed twice",
                                "The values in the buffer of {self} already take turns.",
                                Rule::Role::Idle};
inline constexpr Rule overwritten{
    "overwritten", "{0} is written over it",
    "{0} is the last to read {self}, element by element, so it can be written over it. That "
    "leaves {new}."};

} // namespace fixscope::hlo_memory::rules

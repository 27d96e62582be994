#pragma once

// The words in which constant propagation explains itself.

#include "core/solver/trace.h"

namespace fixscope::ccp {

using Role = Rule::Role;

// How cells start.
inline constexpr Rule literal{"literal", "a literal", "{self} is written in the module."};
inline constexpr Rule parameter{"parameter", "a parameter",
                                "{self} is a parameter, so a caller may pass anything."};
inline constexpr Rule address{"address", "an address",
                              "{self} is an address, which is not known until the program runs."};
inline constexpr Rule specializable{
    "specializable", "a specialization constant",
    "{self} is a specialization constant, so the application may still set it to anything."};
inline constexpr Rule notVisited{
    "not-visited", "not evaluated",
    "{self} has not been evaluated, and until it is nothing is assumed about it.",
    Role::AwaitsBlock};
inline constexpr Rule notReached{"not-reached", "no edge into it is taken",
                                 "No edge into {self} has been taken.", Role::AwaitsEdges};
inline constexpr Rule notTaken{"not-taken", "not followed",
                               "The edge {self} has not been followed.", Role::AwaitsBlock};

// Control.
inline constexpr Rule entry{
    "entry", "the function starts here",
    "The function starts at {self}, so it runs. Its instructions can now be evaluated."};
inline constexpr Rule jump{"jump", "always jumps",
                           "{block} always jumps on, so the edge out of it will be followed."};
inline constexpr Rule branchWaits{
    "branch-waits", "the condition is unknown",
    "Nothing is known about {0} yet, so no edge out of {block} is followed for now."};
inline constexpr Rule branchDecided{"branch-decided", "the condition is constant",
                                    "{0} is {0.value}, so only the edge to {about} can be taken."};
inline constexpr Rule branchOpen{"branch-open", "the condition varies",
                                 "{0} is {0.value}, so any edge out of {block} may be taken."};
inline constexpr Rule branchNotUnderstood{
    "branch-not-understood", "the branch is not understood",
    "{op} is not a branch that can be decided here, so any edge out of {block} may be taken."};
inline constexpr Rule edgeRuledOut{"edge-ruled-out", "the branch goes to {about}",
                                   "{0} is {0.value}, so {block} goes to {about} instead."};
inline constexpr Rule edgeFollowed{"edge-followed", "{0} runs and leads here",
                                   "{0} runs, and leads along the edge {self}."};
inline constexpr Rule edgeAllowed{"edge-allowed", "{1} allows it",
                                  "{0} runs and {1} is {1.value}, so the edge {self} is taken."};
inline constexpr Rule blockReached{
    "block-reached", "entered from {0.from}",
    "This is the first way into {self}, so its instructions can now be evaluated."};
inline constexpr Rule blockReachedAgain{
    "block-reached-again", "already reached",
    "{self} was already reached, so only its phis can learn from the new edge.", Role::Idle};

// Phis. Their causes come in pairs: a value, then the edge that brings it.
inline constexpr Rule phiWaits{"phi-waits", "no input is known",
                               "No taken edge brings a known value yet, so {self} stays unknown."};
inline constexpr Rule phiOneInput{
    "phi-one-input", "one edge brings it",
    "So far only the edge from {1.from} brings a value, {0.value}. The others do not count "
    "until they are taken and bring one too."};
inline constexpr Rule phiAgrees{"phi-agrees", "the taken edges agree",
                                "Every taken edge that brings a value brings {new}."};
inline constexpr Rule phiConflict{
    "phi-conflict", "two constants meet",
    "{1.from} brings {0.value} and {3.from} brings {2.value}. Both edges are taken, and the "
    "values differ."};
inline constexpr Rule phiVarying{"phi-varying", "an input varies",
                                 "The edge from {1.from} is taken and brings {0}, which varies."};
inline constexpr Rule phiNothingNew{"phi-nothing-new", "nothing new",
                                    "No input of {self} brings anything new.", Role::Idle};

// Other operations.
inline constexpr Rule waits{"waits", "waits for {0}",
                            "Nothing is known about {0} yet, so {self} waits for it."};
inline constexpr Rule folded{"folded", "{op} of constants",
                             "Every operand is constant{causes.aside}, so {op} gives {new}."};
inline constexpr Rule absorbed{
    "absorbed", "{op} gives it regardless",
    "Not every operand is constant{causes.aside}, but {op} gives {new} whatever they are."};
inline constexpr Rule operandVaries{"operand-varies", "{op} of a varying value",
                                    "{0} varies, so the result of {op} varies too."};
inline constexpr Rule undefinedResult{
    "undefined-result", "{op} is undefined here",
    "The operands are constant{causes.aside}, but {op} has no defined result for them."};
inline constexpr Rule readsMemory{
    "reads-memory", "read from {about}",
    "{self} is read from {about}, and what memory holds is not tracked."};
inline constexpr Rule call{"call", "returned by {about}",
                           "{self} comes from a call of {about}, and calls are not followed."};
inline constexpr Rule undefinedValue{"undefined-value", "undefined",
                                     "{self} is undefined, so it may be anything."};
inline constexpr Rule unfoldable{"unfoldable", "{op} is not folded",
                                 "{op} is not folded here, so {self} may be anything."};

} // namespace fixscope::ccp

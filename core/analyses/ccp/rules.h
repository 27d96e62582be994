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
inline constexpr Rule specialized{"specialized", "set by specialization",
                                  "The specialization constants that were set make {self} {new}."};
inline constexpr Rule initialized{"initialized", "its initializer",
                                  "{self} is what the variable is declared to start with."};
inline constexpr Rule uninitialized{"uninitialized", "never initialized",
                                    "{self} has not been given a value, so it may be anything."};
inline constexpr Rule leftByCaller{
    "left-by-caller", "left by an unknown caller",
    "The function may be called from outside the module, so {self} may be anything."};
inline constexpr Rule notCalled{"not-called", "no call of its function runs",
                                "No call of the function that {self} is in has been reached."};
inline constexpr Rule notReturned{"not-returned", "no return is reached",
                                  "No return has been reached, so nothing is known of {self}."};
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
inline constexpr Rule called{"called", "called by {about}",
                             "The call {about} runs, so its callee starts, at {self}."};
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

// What passes in and out of calls. Each value is paired with the block that it comes from.
inline constexpr Rule passedWaits{"passed-waits", "nothing known is passed",
                                  "No call that runs passes a known value for {self} yet."};
inline constexpr Rule passed{"passed", "passed by the caller",
                             "The caller passes {0}, so {self} is {new}."};
inline constexpr Rule passedAgrees{"passed-agrees", "the calls agree",
                                   "Every call that runs passes {new} for {self}."};
inline constexpr Rule passedConflict{
    "passed-conflict", "two calls pass different constants",
    "The call in {1} passes {0.value}, and that in {3} {2.value}."};
inline constexpr Rule returnWaits{"return-waits", "nothing known is returned",
                                  "No return that runs gives {self} a known value yet."};
inline constexpr Rule returned{"returned", "as at the return in {1}",
                               "At the return in {1}, {self} is {0.value}."};
inline constexpr Rule returnsAgree{"returns-agree", "the returns agree",
                                   "At every return that runs, {self} is {new}."};
inline constexpr Rule returnsConflict{
    "returns-conflict", "two returns differ",
    "{self} is {0.value} at the return in {1}, but {2.value} at the one in {3}."};
inline constexpr Rule calleeWaits{"callee-waits", "waits for the callee",
                                  "{self} waits until the callee is seen to return."};
inline constexpr Rule leftByCallee{"left-by-callee", "from the callee",
                                   "When the callee returns, {0} is {0.value}, and so is {self}."};
inline constexpr Rule returnsNothing{"returns-nothing", "returns nothing",
                                     "The call {self} has no result to speak of."};

/// The words for each outcome of joining what comes in.
struct PhiRules {
    const Rule& waiting;
    const Rule& oneInput;
    const Rule& agreeing;
    const Rule& conflict;
    const Rule& varying;
};
inline constexpr PhiRules alongEdges{phiWaits, phiOneInput, phiAgrees, phiConflict, phiVarying};
inline constexpr PhiRules fromCallers{passedWaits, passed, passedAgrees, passedConflict, passed};
inline constexpr PhiRules fromReturns{returnWaits, returned, returnsAgree, returnsConflict,
                                      returned};
inline constexpr PhiRules fromCallee{calleeWaits, leftByCallee, leftByCallee, leftByCallee,
                                     leftByCallee};

// Variables. `about` is the variable.
inline constexpr Rule stored{"stored", "{0} is stored", "{0} is stored, so {self} is {new}."};
inline constexpr Rule returns{"returns", "{0} is returned",
                              "{block} returns {0}, which is {0.value}."};
inline constexpr Rule storedElsewhere{
    "stored-elsewhere", "the store goes elsewhere",
    "The index picks another part of {about}, so {self} is as it was: {new}."};
inline constexpr Rule storedPerhaps{
    "stored-perhaps", "the store may go here",
    "The index varies, so {self} is either what is stored or what it was before."};
inline constexpr Rule storedInPart{
    "stored-in-part", "a part of it is stored",
    "The store changes some part of {about}, and its parts are not followed one by one."};
inline constexpr Rule loaded{"loaded", "read from {about}",
                             "{self} is read from {about}, which holds {new} here."};
inline constexpr Rule loadedVarying{
    "loaded-varying", "read from {about}",
    "{self} is read from {about}, and what that holds here varies."};
inline constexpr Rule indexVaries{"index-varies", "read from {about} at a varying index",
                                  "{self} is read from {about} at the index {0}, which varies."};
inline constexpr Rule outOfBounds{"out-of-bounds", "read past the end of {about}",
                                  "{self} is read past the end of {about}, so it may be anything."};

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
    "{self} is read from {about}, and what that memory holds is not followed."};
inline constexpr Rule call{"call", "returned by {about}",
                           "{self} comes from a call of {about}, which is not followed."};
inline constexpr Rule undefinedValue{"undefined-value", "undefined",
                                     "{self} is undefined, so it may be anything."};
inline constexpr Rule wildcard{
    "wildcard", "undef, so whatever suits",
    "{self} may be taken for any value, so it stays unknown and agrees with every constant."};
inline constexpr Rule waitedForUndef{"waited-for-undef", "waited for an undef",
                                     "{0} is still unknown at the fixpoint, since only an undef "
                                     "reaches it. So {self} may be anything."};
inline constexpr Rule unfoldable{"unfoldable", "{op} is not folded",
                                 "{op} is not folded here, so {self} may be anything."};

} // namespace fixscope::ccp

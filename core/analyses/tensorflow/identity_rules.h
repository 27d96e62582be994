#pragma once

// The words in which the search for identities explains itself.

#include "core/solver/trace.h"

namespace fixscope::resources {

// How cells start.
inline constexpr Rule notFollowed{"not-followed", "not looked at yet",
                                  "{self} has not been looked at yet."};
inline constexpr Rule argument{
    "argument", "an argument",
    "{self} comes in as an argument, and is taken to differ from every other argument."};
inline constexpr Rule markedArgument{
    "marked-argument", "an argument with a unique id",
    "{self} comes in as an argument, and is the same as any other with its unique id."};
inline constexpr Rule blockArgument{
    "block-argument", "passed by a branch",
    "{self} is passed by a branch between blocks, which is not followed, so it may be anything."};
inline constexpr Rule regionArgument{
    "region-argument", "passed in by an operation that is not known",
    "Nothing says what the owner of this region passes as {self}, so it may be anything."};

// Where identities come from.
inline constexpr Rule freshHandle{"fresh-handle", "a new resource",
                                  "{op} makes a new resource, so {self} is like no other."};
inline constexpr Rule namedHandle{
    "named-handle", "a handle by name",
    "{op} finds {new} by its name. Every handle with that name, container and device is the same."};
inline constexpr Rule allocated{
    "allocated", "allocated here",
    "{op} allocates {self}. Resources of that kind cannot be told apart, so it is just {new}."};
inline constexpr Rule opaqueHandle{
    "opaque-handle", "made by {op}",
    "Nothing says which resource {op} returns, so {self} is unknown: it may be any of them."};
inline constexpr Rule untraced{
    "untraced", "not one of the callee's arguments",
    "What the code run by {op} returns here is not always one of its arguments, so {self} is "
    "unknown."};
inline constexpr Rule tooMany{
    "too-many", "the loop mixes too many resources",
    "The loop mixes too many resources into {self} to list them, so it counts as unknown."};

// How they flow.
inline constexpr Rule forwarded{"forwarded", "{op} hands it on",
                                "{op} hands on its operand, so {self} is {new}."};
inline constexpr Rule replicated{"replicated", "one for each replica",
                                 "Each replica gets its own operand here, so {self} is {new}."};
inline constexpr Rule yielded{"yielded", "returned from inside {op}",
                              "{op} returns what its code does, so {self} is {new}."};
inline constexpr Rule passedThrough{
    "passed-through", "the callee returns its argument",
    "The code run by {op} returns one of its arguments here, so {self} is {new}."};
inline constexpr Rule carried{
    "carried", "carried round the loop",
    "The loop hands resources on from one iteration to the next, so {self} is {new}."};
inline constexpr Rule awaited{"awaited", "its source is pending",
                              "Nothing is known yet of {0}, so {self} waits for it."};
inline constexpr Rule nothingNew{"nothing-new", "nothing new",
                                 "Nothing new reaches {self}, so it is still {new}.",
                                 Rule::Role::Idle};

} // namespace fixscope::resources

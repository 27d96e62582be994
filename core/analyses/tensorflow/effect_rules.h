#pragma once

// The words in which the side-effect analysis explains itself.

#include "core/solver/trace.h"

namespace fixscope::resources {

// The effects of functions and regions, as their callers see them.
inline constexpr Rule noneFound{"none-found", "none found so far",
                                "No {self} has been found so far."};
inline constexpr Rule risen{"risen", "from {about} and the other operations in it",
                            "What {about} and the other operations do rises to whatever runs them, "
                            "so {self} is now: {new}."};
inline constexpr Rule noneRisen{"none-risen", "nothing new",
                                "Nothing new rises, so {self} is still: {new}.", Rule::Role::Idle};
inline constexpr Rule assumedClean{"assumed-clean", "nothing speaks against it",
                                   "{self} is taken to be clean until something shows otherwise."};
inline constexpr Rule staysClean{
    "stays-clean", "it only computes and asserts",
    "{self} is clean: all that it does is compute, assert, and call functions that are clean."};
inline constexpr Rule soiled{"soiled", "it holds {about}",
                             "{self} is unclean, because {about} does more than compute."};
inline constexpr Rule callsUnclean{"calls-unclean", "it calls a function that is not clean",
                                   "{self} is unclean, because {0} is."};

// The effects of one operation.
inline constexpr Rule cleanCall{
    "clean-call", "it calls a clean function",
    "{op} calls a function that only computes and asserts, so it has no effects."};
inline constexpr Rule fetchesAll{
    "fetches-all", "a fetch ends the graph",
    "A fetch ends the graph, so it counts as touching every resource, private ones too."};
inline constexpr Rule fromInside{"from-inside", "those of the operations inside",
                                 "{op} does whatever the operations inside it do: {new}."};
inline constexpr Rule declared{
    "declared", "as {op} declares",
    "The definition of {op} declares what it does, so {self} is: {new}."};
inline constexpr Rule inherited{
    "inherited", "from its resource operands and the code that it runs",
    "{op} may do anything to the resources that it is given or returns, and has the effects of "
    "the code that it runs: {new}."};
inline constexpr Rule undeclared{
    "undeclared", "{op} declares none",
    "{op} does not say what its effects are, so it may do anything to any resource."};
inline constexpr Rule unknownResource{
    "unknown-resource", "its resource is unknown",
    "{0} is unknown, so what {op} does to it may be done to any resource: {new}."};
inline constexpr Rule effectless{"effectless", "{op} touches no resource",
                                 "{op} touches no resource."};

// The order.
inline constexpr Rule quiet{"quiet", "it has no effects",
                            "{self} has no effects, so only its data decides when it runs."};
inline constexpr Rule alone{"alone", "nothing before it has effects",
                            "Nothing before {self} has effects, so it has nothing to wait for."};
inline constexpr Rule notSwept{"not-swept", "the sweep has not reached it",
                               "The sweep has not reached {self} yet."};
inline constexpr Rule onlyAllocates{
    "only-allocates", "it only allocates",
    "{self} only allocates, which nothing else can observe, so the sweep passes over it."};
inline constexpr Rule firstAccess{
    "first-access", "no earlier access conflicts",
    "{self} ({0.value}) conflicts with no earlier access, so it need not wait."};
inline constexpr Rule readAfterWrite{
    "read-after-write", "it reads what {about} wrote",
    "{self} ({0.value}) must see what {about} wrote, so it runs after {new}."};
inline constexpr Rule writeAfterRead{
    "write-after-read", "it overwrites what {about} reads",
    "{self} ({0.value}) changes what {about} has to read first, so it runs after {new}."};
inline constexpr Rule writeAfterWrite{
    "write-after-write", "it overwrites what {about} wrote",
    "{self} ({0.value}) changes what {about} wrote, so it runs after {new}."};
inline constexpr Rule afterUnknown{
    "after-unknown", "{about} may touch any resource",
    "{about} may touch any resource, so {self} ({0.value}) runs after {new}."};
inline constexpr Rule barrier{
    "barrier", "it may touch any resource",
    "{self} may touch any resource, so it waits for every access that could conflict: {new}."};

inline constexpr Rule closes{
    "closes", "it ends its region",
    "{self} ends its region, so it waits for all that is unfinished: {new}."};

// The last accesses of one resource.
inline constexpr Rule untouched{"untouched", "not accessed so far",
                                "In {self} has not been accessed so far."};
inline constexpr Rule joinsReaders{"joins-readers", "{about} reads it",
                                   "In {self} has {about} as one more reader."};
inline constexpr Rule becomesWriter{"becomes-writer", "{about} writes it",
                                    "In {self} now has {about} as its last writer."};
inline constexpr Rule superseded{"superseded", "{about} follows all of its accesses",
                                 "In {self} starts afresh."};

} // namespace fixscope::resources

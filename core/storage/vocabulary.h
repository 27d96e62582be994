#pragma once

// The words by which traces and sessions record our enumerations. Files hold these and never the
// numbers, so the words are for ever, and each table follows the order of its enumerators.

#include "core/debug/marks.h"
#include "core/storage/stored_domain.h"
#include "core/support/error.h"

#include <algorithm>
#include <array>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fixscope {

template <typename Enumeration, std::size_t Count>
struct Vocabulary {
    std::string_view subject;
    std::array<std::string_view, Count> words;

    std::string_view wordFor(Enumeration value) const {
        return words[static_cast<std::size_t>(value)];
    }
    /// Throws InputError.
    Enumeration parse(std::string_view word) const {
        const auto found = std::ranges::find(words, word);
        if (found == words.end()) {
            throw InputError(fmt::format("`{}` is not {}; use one of {}", word, subject,
                                         fmt::join(words, ", ")));
        }
        return static_cast<Enumeration>(found - words.begin());
    }
};

inline constexpr Vocabulary<Tone, 4> toneWords{"a tone",
                                               {"absent", "precise", "partial", "coarse"}};
inline constexpr Vocabulary<Domain::Report, 7> reportWords{
    "a way to report facts",
    {"nothing", "state", "value", "cause", "part", "mnemonic", "unprinted"}};
inline constexpr Vocabulary<Ordering, 5> orderingWords{
    "an order of a lattice", {"flat", "subset", "superset", "intervals", "listed"}};
inline constexpr Vocabulary<Rule::Role, 4> roleWords{
    "a role of a rule", {"explains", "idle", "awaits-block", "awaits-edges"}};
inline constexpr Vocabulary<Phase::Kind, 3> phaseWords{"a kind of phase",
                                                       {"ascending", "descending", "sweep"}};
inline constexpr Vocabulary<Stop, 6> stopWords{
    "an ending other than `fixpoint`",
    {"stopped", "cycle", "climb", "step-limit", "memory-limit", "cancelled"}};
inline constexpr Vocabulary<Breakpoint::Kind, 5> breakpointWords{
    "a kind of breakpoint", {"task", "change", "reaches", "rule", "descent"}};

inline std::string_view endingOf(const Trace& trace) {
    return trace.converged ? "fixpoint" : stopWords.wordFor(trace.stop);
}
inline void setEnding(Trace& trace, std::string_view word) {
    trace.converged = word == "fixpoint";
    trace.stop = trace.converged ? Stop::Unstated : stopWords.parse(word);
}

} // namespace fixscope

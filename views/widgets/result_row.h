#pragma once

// Rows as Result shows them: with the summary's callouts, and without the chips that say nothing.

#include "core/results/summary.h"
#include "views/widgets/row.h"

#include <map>
#include <optional>

namespace fixscope {

/// Whether one callout matters more than another.
bool outranks(const Callout& one, const Callout& other);
Chip chipOf(const Callout& callout);

/// The history and the summary must outlive it.
class ResultRows {
public:
    ResultRows(const History& history, const Summary& summary);

    Row row(OperationId operation) const;
    /// The most important callout on an operation, or null. With `isLine`, one that is about its
    /// whole source line counts too.
    const Callout* callout(OperationId operation, bool isLine) const;
    /// Whether a cell ends in the state that most facts share, and says no more than that.
    bool isCommon(CellId cell) const;

    /// The tone of that state, if more than half of the facts share one.
    std::optional<Tone> commonTone() const { return m_commonTone; }

    /// Whether a name in that tone stands out, and so is written in its colour.
    bool isInked(Tone tone) const;

private:
    const History& m_history;
    /// The chips of a summary that has its own things to say leave no room for common details.
    bool m_dropsDetails = false;
    std::string_view m_commonState;
    std::optional<Tone> m_commonTone;
    std::multimap<OperationId, const Callout*> m_callouts;
};

/// Splits a line of source in any C-like language or Python into keywords, names and the rest.
std::vector<Token> sourceTokens(std::string_view text);

} // namespace fixscope

#pragma once

// A row is one line of code with its facts. The listing, the graph and most panels are made of
// them, so an operation looks the same wherever it appears.

#include "core/debug/facts.h"
#include "core/debug/history.h"

#include <QColor>
#include <QString>
#include <functional>
#include <optional>

namespace fixscope {

struct Chip {
    QString text;
    Tone tone = Tone::Absent;
    /// None for a chip that sums up several.
    CellId cell = {};
    /// It marks a finding, and so has the colour of an alarm and not that of its tone.
    bool isAlarm = false;
};

struct Row {
    std::vector<Token> tokens = {};
    std::vector<Chip> chips = {};
    /// A few words at the right.
    QString note = {};
    bool noteIsLink = false;
    bool isDim = false;
    /// A dot in the gutter, as for a breakpoint.
    QColor dot = {};
    /// A stripe along the left edge, as for an added or a changed line.
    QColor stripe = {};
    OperationId operation = {};
    /// Prose that follows the tokens.
    QString aside = {};

    /// What a check has against the operation.
    QString warning = {};
    /// A token that has a tone here is written in the colour of that.
    std::vector<std::optional<Tone>> tones = {};

    /// All that it says, for a screen reader or the clipboard.
    QString text() const;
};

/// Whether the operation gets a row among others. An implicit one does only if it has a fact.
bool isListed(const History& history, OperationId operation);

Chip chipOf(const History& history, CellId cell, Value value);
/// Whether a cell gets a chip. An empty filter lets all of them.
using CellFilter = std::function<bool(CellId)>;
/// One for each cell or, for many cells, one for each state with its count.
std::vector<Chip> chipsOf(const History& history, OperationId operation, Moment moment,
                          const CellFilter& filter = {});
/// The most characters that those take at any moment, with the room between them.
std::size_t widestChips(const History& history, OperationId operation);

Row rowOf(const History& history, OperationId operation, Moment moment,
          const CellFilter& filter = {});
/// What a task works on: an instruction, a block, an edge or a part.
std::vector<Token> tokensOf(const History& history, const Anchor& anchor);
/// The operation in full, with the file's own ids, its facts and its source position.
QString describe(const History& history, OperationId operation, Moment moment);

} // namespace fixscope

#pragma once

// A row is one line of code with its facts. The listing, the graph and most panels are made of
// them, so an operation looks the same wherever it appears.

#include "core/debug/history.h"

#include <QColor>
#include <QString>

namespace fixscope {

struct Chip {
    QString text;
    Tone tone = Tone::Absent;
    /// None for a chip that sums up several.
    CellId cell = {};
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

    /// All that it says, for a screen reader or the clipboard.
    QString text() const;
};

/// Whether the operation gets a row among others. An implicit one does only if it has a fact.
bool isListed(const History& history, OperationId operation);
/// The cells that are shown for an operation: those over all calling contexts, and not the
/// scaffolding that only says whether a block is reached.
std::vector<CellId> shownCells(const History& history, OperationId operation);
bool isUnreached(const History& history, BlockId block, Moment moment);

Chip chipOf(const History& history, CellId cell, Value value);
/// One for each cell or, for many cells, one for each state with its count.
std::vector<Chip> chipsOf(const History& history, OperationId operation, Moment moment);
/// The most characters that those take at any moment, with the room between them.
std::size_t widestChips(const History& history, OperationId operation);

Row rowOf(const History& history, OperationId operation, Moment moment);
/// What a task works on: an instruction, a block, an edge or a part.
std::vector<Token> tokensOf(const History& history, const Anchor& anchor);
/// The operation in full, with the file's own ids, its facts and its source position.
QString describe(const History& history, OperationId operation, Moment moment);

} // namespace fixscope

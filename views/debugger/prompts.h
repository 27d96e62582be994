#pragma once

// Small dialogs. Each returns at once, and calls `accept` if the user agrees.

#include "views/debugger/marks_model.h"

namespace fixscope {

/// `suggestions` make it a drop-down list that can be typed in too.
void askForLine(QWidget& parent, const QString& title, const QString& question, const QString& text,
                const QStringList& suggestions, const std::function<void(const QString&)>& accept);
/// Adds the note, or changes the one on the same step or node. A node's note is removed if emptied.
void editNote(QWidget& parent, MarksModel& model, Note note);
/// Adds a breakpoint, or changes the one that is equal to `breakpoint`.
void editBreakpoint(QWidget& parent, MarksModel& model, const Breakpoint& breakpoint);

/// Words for some values of the cells: their lattices' landmarks, and those that they take.
QStringList valuesOnOffer(const History& history, std::span<const CellId> cells);

} // namespace fixscope

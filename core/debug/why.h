#pragma once

#include "core/debug/history.h"

namespace fixscope {

/// Why does `cell` hold the value that it has just before the update `horizon`?
struct Question {
    CellId cell;
    UpdateId horizon;
};

/// One level of the answer. Asking each of `causes` in turn gives the tree down to the origins.
/// An optimistic fact may rest on itself round a loop, so a walk must stop at a repeated key().
struct Answer {
    CellId cell;
    Value value = {};
    const Rule* rule = nullptr;
    /// None for a value that the cell has had from the start, and that no step has looked into.
    UpdateId update;
    Moment step = 0;
    std::vector<Question> causes;

    std::pair<CellId, UpdateId> key() const { return {cell, update}; }
};

Answer explain(const History& history, Question question);

} // namespace fixscope

#pragma once

#include "core/debug/history.h"

#include <functional>

namespace fixscope {

/// A cell's value at some moment, in the terms that commands print.
struct Fact {
    CellId cell;
    OperationId operation;
    std::string_view scope;
    std::string id;
    std::string state;
    std::string detail;
};

bool isPrinted(const History& history, CellId cell);
/// The cells that are shown for an operation: those over all calling contexts, and not the
/// scaffolding that only says whether a block is reached.
std::vector<CellId> shownCells(const History& history, OperationId operation);
bool isUnreached(const History& history, BlockId block, Moment moment);
/// The shown cell of an operation whose state is highest at a moment. None if it has no cell.
CellId highestCell(const History& history, OperationId operation, Moment moment);
/// The cell that explains an operation. A branch has no fact of its own but goes by its condition,
/// an assignment by its value, and where facts are about blocks an instruction goes by its block's.
CellId cellToExplain(const History& history, OperationId operation, Moment moment);
/// Visits the facts about everything inside a function, in the order of the program.
void forEachFact(const History& history, Moment moment,
                 const std::function<void(const Fact&)>& visit);

} // namespace fixscope

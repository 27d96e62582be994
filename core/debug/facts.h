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
/// Visits the facts about everything inside a function, in the order of the program.
void forEachFact(const History& history, Moment moment,
                 const std::function<void(const Fact&)>& visit);

} // namespace fixscope

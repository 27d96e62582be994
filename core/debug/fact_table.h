#pragma once

// Setting a run against the final facts of another compiler.

#include "core/debug/history.h"

namespace fixscope {

/// A row of the table that the run does not bear out.
struct Mismatch {
    std::size_t line = 0;
    /// SCOPE/ID
    std::string subject;
    std::string theirs;
    std::string ours;
    /// None if the run has no such fact.
    CellId cell;
    Moment settled = 0;
};

struct TableComparison {
    std::size_t rows = 0;
    /// The earliest to be settled comes first.
    std::vector<Mismatch> mismatches;
};

/// `table` has the four columns of `solve --format tsv`. Facts that it leaves out are not compared,
/// nor are causes, which depend on the order. Throws InputError.
TableComparison compareWithTable(const History& history, std::string_view table);

} // namespace fixscope

#pragma once

#include "core/debug/source_lines.h"
#include "core/results/summary.h"

namespace fixscope {

/// `FILE:LINE` in the source or, for an operation that has none, in the module. Empty for no
/// operation.
std::string placeText(const Program& program, OperationId operation, std::string_view modulePath);

/// Puts the fields of a summary's tables into words. Each thread needs its own.
class TableText {
public:
    TableText(const History& history, std::string modulePath, SourceLines lines)
        : m_history(history), m_modulePath(std::move(modulePath)), m_lines(std::move(lines)),
          m_sourceFiles(history.program().sourceFiles().size()) {}

    /// For scripts: plain numbers, and the names of badges.
    std::string printed(const SummaryTable& table, std::size_t row, std::size_t column);
    /// For the eye.
    std::string shown(const SummaryTable& table, std::size_t row, std::size_t column);
    /// The rows that are listed, under a header, with tabs between the columns.
    std::string tsv(const SummaryTable& table, std::span<const std::uint32_t> rows);

    /// The line of source that an operation came from. Empty if that is not known.
    std::string_view sourceLine(OperationId operation) { return m_lines.of(operation); }
    /// The cell that a row is about.
    CellId cellOf(const SummaryTable::Row& row) const;

private:
    std::string derived(const SummaryTable::Row& row, SummaryTable::Column::Type type,
                        ValueStyle style);

    const History& m_history;
    std::string m_modulePath;
    SourceLines m_lines;
    std::size_t m_sourceFiles;
};

} // namespace fixscope

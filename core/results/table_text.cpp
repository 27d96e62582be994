#include "core/results/table_text.h"

#include "core/debug/facts.h"
#include "core/support/text.h"

#include <fmt/format.h>

namespace fixscope {
namespace {

constexpr std::size_t longestField = 300;

} // namespace

std::string placeText(const Program& program, OperationId operation, std::string_view modulePath) {
    if (!operation) {
        return {};
    }
    const SourcePosition source = program.source(operation);
    return fmt::format("{}:{}", oneLine(source && !source.file.empty() ? source.file : modulePath),
                       source ? source.line : program.line(operation));
}

CellId TableText::cellOf(const SummaryTable::Row& row) const {
    return row.cell || !row.operation
               ? row.cell
               : cellToExplain(m_history, row.operation, m_history.trace().end());
}

std::string TableText::derived(const SummaryTable::Row& row, SummaryTable::Column::Type type,
                               ValueStyle style) {
    using enum SummaryTable::Column::Type;
    const Program& program = m_history.program();
    if (!row.operation) {
        return {};
    }
    if (type == Place) {
        const std::string place = placeText(program, row.operation, m_modulePath);
        // Where every row is in the same file, its name would only be repeated.
        const bool isMainFile =
            !program.source(row.operation) ? m_sourceFiles == 0 : m_sourceFiles == 1;
        return style.isPrinted ? place : place.substr(place.rfind(isMainFile ? ':' : '/') + 1);
    }
    if (type == Scope) {
        const FunctionId function = program.functionOf(row.operation);
        const std::string_view scope = program.nameScope(row.operation);
        return !scope.empty() || !function ? std::string(scope)
                                           : program.functionName(program.outermost(function));
    }
    if (type == Fact) {
        const CellId cell = cellOf(row);
        return cell ? m_history.trace().cells[cell].domain->text(
                          m_history.trace().finalValues[cell], style)
                    : "";
    }
    const std::string_view line = type == SourceLine ? m_lines.of(row.operation) : "";
    return line.empty() ? program.text(row.operation, Verbosity::Brief) : std::string(line);
}

std::string TableText::printed(const SummaryTable& table, std::size_t row, std::size_t column) {
    const SummaryTable::Field& field = table.field(row, column);
    if (const auto* number = std::get_if<std::uint64_t>(&field)) {
        return std::to_string(*number);
    }
    if (const auto* badge = std::get_if<Badge>(&field)) {
        return std::string(badge->name);
    }
    if (const auto* text = std::get_if<std::string>(&field)) {
        return oneLine(*text);
    }
    return table.columns[column].isStored()
               ? ""
               : oneLine(
                     derived(table.rows[row], table.columns[column].type, ValueStyle::printed()));
}

std::string TableText::shown(const SummaryTable& table, std::size_t row, std::size_t column) {
    const SummaryTable::Field& field = table.field(row, column);
    if (const auto* number = std::get_if<std::uint64_t>(&field)) {
        return amountText(*number, table.columns[column].unit);
    }
    if (const auto* badge = std::get_if<Badge>(&field)) {
        return std::string(badge->title);
    }
    return oneLine(
        table.columns[column].isStored()
            ? printed(table, row, column)
            : derived(table.rows[row], table.columns[column].type, ValueStyle::upTo(longestField)),
        longestField);
}

std::string TableText::tsv(const SummaryTable& table, std::span<const std::uint32_t> rows) {
    std::string text;
    const auto addLine = [&](auto textOf) {
        for (std::size_t column = 0; column < table.columns.size(); ++column) {
            text.append(textOf(column)).push_back(column + 1 < table.columns.size() ? '\t' : '\n');
        }
    };
    addLine([&](std::size_t column) { return table.columns[column].name; });
    for (const std::uint32_t row : rows) {
        addLine([&](std::size_t column) { return printed(table, row, column); });
    }
    return text;
}

} // namespace fixscope

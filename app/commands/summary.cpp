#include "app/commands/commands.h"
#include "app/commands/open.h"
#include "core/results/stacking.h"
#include "core/results/table_text.h"
#include "core/run/results.h"
#include "core/run/sources.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <numeric>
#include <ranges>

namespace fixscope {
namespace {

using Json = nlohmann::ordered_json;

/// Without --table, text shows this many rows of each table, and findings.
constexpr std::size_t rowsGlimpsed = 5;
constexpr std::size_t widestColumn = 56;

class SummaryPrinter {
public:
    SummaryPrinter(const Run& run, const Summary& summary)
        : m_run(run), m_summary(summary), m_text(run.history, run.input->path, sourceLinesOf(run)) {
    }

    void printText() {
        fmt::print("{}{}{}\n", oneLine(m_summary.headline), m_summary.detail.empty() ? "" : " ",
                   oneLine(m_summary.detail));
        fmt::print("({}{}{})\n\n", m_run.options.analysis, m_summary.subject.empty() ? "" : "; ",
                   oneLine(m_summary.subject));
        for (const Figure& figure : m_summary.figures) {
            fmt::print("  {:<36} {}{}{}\n", figure.title, amountText(figure.value, figure.unit),
                       figure.remark.empty() ? "" : " ", oneLine(figure.remark));
        }
        if (!m_summary.findings.empty()) {
            fmt::print("\nFindings {}\n", amountText(m_summary.findings.size()));
        }
        for (const Finding& finding : m_summary.findings | std::views::take(rowsGlimpsed)) {
            fmt::print("  {}: {}: {} [{}]\n", placeOf(finding.operation),
                       severityName(finding.severity), oneLine(finding.message), finding.kind);
        }
        for (const SummaryTable& table : m_summary.tables) {
            if (!table.rows.empty()) {
                fmt::print("\n{} {}  (--table {})\n", table.title, amountText(table.rows.size()),
                           table.name);
                printAligned(table, rowsGlimpsed);
            }
        }
        if (!m_summary.footnote.empty()) {
            fmt::print("\n{}\n", oneLine(m_summary.footnote));
        }
    }

    void printAligned(const SummaryTable& table, std::size_t mostRows) {
        std::vector<std::vector<std::string>> lines(1 + std::min(mostRows, table.rows.size()));
        std::vector<std::size_t> widths(table.columns.size());
        for (std::size_t line = 0; line < lines.size(); ++line) {
            for (std::size_t column = 0; column < widths.size(); ++column) {
                const std::string indent(
                    line > 0 && column == 1 ? 2 * table.rows[line - 1].depth : 0, ' ');
                lines[line].push_back(oneLine(line == 0
                                                  ? table.columns[column].title
                                                  : indent + m_text.shown(table, line - 1, column),
                                              widestColumn));
                widths[column] = std::max(widths[column], lines[line].back().size());
            }
        }
        for (const std::vector<std::string>& fields : lines) {
            std::string text;
            for (std::size_t column = 0; column < widths.size(); ++column) {
                const bool isNumber =
                    table.columns[column].type == SummaryTable::Column::Type::Number;
                text += isNumber ? fmt::format("  {:>{}}", fields[column], widths[column])
                                 : fmt::format("  {:<{}}", fields[column], widths[column]);
            }
            fmt::print("{}\n", text.substr(0, text.find_last_not_of(' ') + 1));
        }
    }

    void printTsv() const {
        for (const Figure& figure : m_summary.figures) {
            fmt::print("{}\t{}\t{}\t{}\n", figure.name, figure.value, figure.title,
                       oneLine(figure.remark));
        }
    }

    void printTsv(const SummaryTable& table) {
        std::vector<std::uint32_t> rows(table.rows.size());
        std::iota(rows.begin(), rows.end(), 0U);
        fmt::print("{}", m_text.tsv(table, rows));
    }

    Json json(const SummaryTable& table) {
        Json rows = Json::array();
        for (std::size_t row = 0; row < table.rows.size(); ++row) {
            Json& fields = rows.emplace_back(Json::object());
            for (std::size_t column = 0; column < table.columns.size(); ++column) {
                const auto* number = std::get_if<std::uint64_t>(&table.field(row, column));
                fields[table.columns[column].name] =
                    number == nullptr ? Json(m_text.printed(table, row, column)) : Json(*number);
            }
        }
        return rows;
    }

    Json json() {
        Json whole{{"analysis", m_run.options.analysis}, {"headline", m_summary.headline},
                   {"detail", m_summary.detail},         {"subject", m_summary.subject},
                   {"footnote", m_summary.footnote},     {"place", placeOf(m_summary.focus)},
                   {"figures", Json::object()},          {"findings", Json::array()},
                   {"tables", Json::object()},           {"series", Json::array()}};
        for (const Figure& figure : m_summary.figures) {
            whole["figures"][figure.name] = figure.value;
        }
        for (const Finding& finding : m_summary.findings) {
            whole["findings"].push_back({{"place", placeOf(finding.operation)},
                                         {"kind", finding.kind},
                                         {"level", severityName(finding.severity)},
                                         {"message", finding.message},
                                         {"advice", finding.advice}});
        }
        for (const SummaryTable& table : m_summary.tables) {
            whole["tables"][table.name] = json(table);
        }
        for (const Chart& chart : m_summary.charts) {
            whole["series"].push_back(
                {{"title", chart.title},
                 {"values", Stacking(chart, chart.groupings.front()).totals}});
        }
        return whole;
    }

private:
    std::string placeOf(OperationId operation) const {
        return placeText(*m_run.program, operation, m_run.input->path);
    }

    const Run& m_run;
    const Summary& m_summary;
    TableText m_text;
};

/// Null for no name.
const SummaryTable* findTable(const Summary& summary, const std::string& name) {
    std::vector<std::string_view> names;
    for (const SummaryTable& table : summary.tables) {
        if (table.name == name) {
            return &table;
        }
        names.push_back(table.name);
    }
    if (!name.empty()) {
        throw InputError(
            fmt::format("this summary has no table `{}`; it has {}", name, fmt::join(names, ", ")));
    }
    return nullptr;
}

} // namespace

ExitStatus summaryCommand(const Invocation& invocation) {
    Invocation leading = invocation;
    leading.run.prefersLeading = true;
    const auto run = withOwnLattices(openSession(leading).runs.front());
    const Summary summary = summarise(*run);
    const SummaryTable* table = findTable(summary, invocation.table);
    SummaryPrinter printer(*run, summary);
    if (invocation.format == "json") {
        fmt::print("{}\n", (table == nullptr ? printer.json() : printer.json(*table))
                               .dump(1, ' ', false, Json::error_handler_t::replace));
    } else if (invocation.format == "tsv") {
        table == nullptr ? printer.printTsv() : printer.printTsv(*table);
    } else {
        table == nullptr ? printer.printText() : printer.printAligned(*table, SIZE_MAX);
    }
    return reportEnding(invocation.file, run->history);
}

} // namespace fixscope

#include "core/debug/fact_table.h"

#include "core/debug/comparison.h"
#include "core/debug/facts.h"
#include "core/support/error.h"
#include "core/support/set_text.h"
#include "core/support/text.h"

#include <charconv>
#include <cmath>
#include <unordered_map>

namespace fixscope {
namespace {

struct PrintedFact {
    CellId cell;
    std::string state;
    std::string detail;
};

std::string rowKey(std::string_view scope, std::string_view id) {
    return std::string(withoutSigil(scope)) + '\t' + std::string(withoutSigil(id));
}

std::string phrase(std::string_view state, std::string_view detail) {
    return std::string(state) + (detail.empty() ? "" : " ") + std::string(detail);
}

/// Compilers print floats to different lengths, so these agree to single precision.
bool isSameWord(std::string_view ours, std::string_view theirs) {
    const auto number = [](std::string_view word) -> std::optional<double> {
        word.remove_prefix(std::min(word.find_first_not_of('{'), word.size()));
        word = word.substr(0, word.find_last_not_of("},") + 1);
        double value = 0;
        const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
        return error == std::errc() && end == word.end() ? std::optional(value) : std::nullopt;
    };
    const auto left = number(ours);
    const auto right = number(theirs);
    return ours == theirs || (left && right && ours.find_first_of(".e") != std::string_view::npos &&
                              std::abs(*left - *right) <= 1e-6 * std::abs(*left));
}

bool bearsOut(const Domain& domain, const PrintedFact& fact, std::string_view state,
              std::string_view detail) {
    using enum Domain::Report;
    const Domain::Report report = domain.report();
    if (fact.state != state) {
        return false;
    }
    if (report == StateAlone || report == WithCause || (report == WithValue && detail.empty())) {
        return true;
    }
    // The members of a set may come in any order, but not those of a vector or an interval.
    const bool isOrdered = detail.find(", ") != std::string_view::npos;
    return isOrdered
               ? std::ranges::equal(splitAt(fact.detail, ' '), splitAt(detail, ' '), isSameWord)
               : std::ranges::equal(membersOf(fact.detail), membersOf(detail), isSameWord);
}

} // namespace

TableComparison compareWithTable(const History& history, std::string_view table) {
    const Trace& trace = history.trace();
    std::unordered_map<std::string, std::vector<PrintedFact>> facts;
    forEachFact(history, trace.end(), [&](const Fact& fact) {
        facts[rowKey(fact.scope, fact.id)].push_back({fact.cell, fact.state, fact.detail});
    });
    TableComparison result;
    std::size_t line = 0;
    for (std::string_view row : splitAt(table, '\n')) {
        ++line;
        row = row.substr(0, row.find_last_not_of(" \t\r") + 1);
        if (row.empty() || row == "scope\tid\tstate\tdetail") {
            continue;
        }
        std::vector<std::string_view> columns = splitAt(row, '\t');
        if (columns.size() < 3 || columns.size() > 4) {
            throw InputError({line, 1}, "expected scope, id, state and detail, between tabs");
        }
        columns.resize(4);
        ++result.rows;
        Mismatch mismatch{line,
                          oneLine(std::string(columns[0]) + '/' + std::string(columns[1])),
                          oneLine(phrase(columns[2], columns[3])),
                          {},
                          {},
                          std::numeric_limits<Moment>::max()};
        bool isBorneOut = false;
        for (const PrintedFact& fact : facts[rowKey(columns[0], columns[1])]) {
            const Domain& domain = *trace.cells[fact.cell].domain;
            isBorneOut = isBorneOut || bearsOut(domain, fact, columns[2], columns[3]);
            if (domain.report() != Domain::Report::PartWithValue || fact.state == columns[2]) {
                mismatch.cell = fact.cell;
                mismatch.ours = phrase(fact.state, fact.detail);
            }
        }
        if (!isBorneOut) {
            mismatch.settled = mismatch.cell ? settledAt(history, mismatch.cell) : mismatch.settled;
            result.mismatches.push_back(std::move(mismatch));
        }
    }
    if (result.rows == 0) {
        throw InputError({1, 1}, "the table has no facts");
    }
    std::ranges::stable_sort(result.mismatches, {}, [](const Mismatch& mismatch) {
        return std::pair(!mismatch.cell, mismatch.settled);
    });
    return result;
}

} // namespace fixscope

#include "core/lint/baseline.h"

#include "core/lint/merge.h"
#include "core/support/error.h"
#include "core/support/lines.h"
#include "core/support/text.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fixscope {
namespace {

constexpr std::string_view baselineHeading =
    "# Fixscope baseline 1: file, finding, fingerprint, surroundings";

struct BaselineRow {
    std::string file;
    std::string surroundings;
    Severity severity = Severity::Warning;
};

/// It follows the kind of a finding that is no warning. Such a row does not hide a warning.
constexpr std::string_view portabilityMark = " (portability)";

std::filesystem::path folderOf(const std::string& baseline) {
    return std::filesystem::path(identityOf(baseline)).parent_path();
}

/// A file that a module only names may be on another machine. Then the module stands for it.
std::string fileOf(const LintReport::Entry& entry, const std::filesystem::path& folder) {
    std::error_code absent;
    const std::string& file =
        std::filesystem::exists(entry.remark.file, absent) ? entry.remark.file : entry.module;
    return oneLine(std::filesystem::path(identityOf(file)).lexically_proximate(folder).string());
}

/// The rows by their fingerprints.
std::multimap<std::string, BaselineRow> readBaseline(const std::string& path) {
    std::string text;
    try {
        text = readFile(path);
    } catch (const InputError& error) {
        throw InputError(path, error.place(), error.what());
    }
    const Lines lines(text);
    if (withoutBlanks(lines[1]) != baselineHeading) {
        throw InputError(path, {1, 1}, "this is not a baseline that --write-baseline has made");
    }
    std::multimap<std::string, BaselineRow> rows;
    for (std::uint32_t line = 2; line <= lines.count(); ++line) {
        std::string_view rest = lines[line];
        if (withoutBlanks(rest).empty()) {
            continue;
        }
        std::array<std::string, 4> fields;
        if (std::ranges::count(rest, '\t') + 1 != std::ssize(fields)) {
            throw InputError(path, {line, 1}, "a row has four fields, with tabs between them");
        }
        for (std::string& field : fields) {
            field = withoutBlanks(rest.substr(0, rest.find('\t')));
            rest.remove_prefix(rest.find('\t') + 1);
        }
        rows.emplace(fields[2],
                     BaselineRow{fields[0], fields[3],
                                 fields[1].ends_with(portabilityMark) ? Severity::Portability
                                                                      : Severity::Warning});
    }
    return rows;
}

} // namespace

std::string baselineOf(const LintReport& report, const std::string& path) {
    std::vector<std::string> rows;
    rows.reserve(report.entries.size());
    for (const LintReport::Entry& entry : report.entries) {
        rows.push_back(fmt::format("{}\t{}{}\t{}\t{}\n", fileOf(entry, folderOf(path)), entry.kind,
                                   entry.severity == Severity::Warning ? "" : portabilityMark,
                                   entry.fingerprint, entry.surroundings));
    }
    std::ranges::sort(rows);
    return fmt::format("{}\n{}", baselineHeading, fmt::join(rows, ""));
}

void applyBaseline(LintReport& report, const std::string& path) {
    std::multimap<std::string, BaselineRow> rows = readBaseline(path);
    const std::filesystem::path folder = folderOf(path);
    // The closest matches are made first, so that of two equal findings the new one is left.
    enum class Match : std::uint8_t { Exact, SameFile, MovedFile };
    for (const Match match : {Match::Exact, Match::SameFile, Match::MovedFile}) {
        report.baselinedCount += std::erase_if(report.entries, [&](const LintReport::Entry& entry) {
            const std::string file = fileOf(entry, folder);
            const auto [first, last] = rows.equal_range(entry.fingerprint);
            const auto row = std::find_if(first, last, [&](const auto& candidate) {
                const auto& [listed, surroundings, severity] = candidate.second;
                std::error_code absent;
                return severity <= entry.severity &&
                       (match == Match::MovedFile
                            ? !std::filesystem::exists(folder / listed, absent)
                            : listed == file) &&
                       (match == Match::SameFile || surroundings == entry.surroundings);
            });
            const bool isListed = row != last;
            if (isListed) {
                rows.erase(row);
            }
            return isListed;
        });
    }
}

} // namespace fixscope

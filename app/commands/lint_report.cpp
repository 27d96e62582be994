#include "app/commands/lint_report.h"

#include "core/support/text.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <tuple>

namespace fixscope {
namespace {

using Sarif = nlohmann::ordered_json;

std::string placeOf(const LintReport::Remark& remark) {
    const std::string place = fmt::format("{}:{}", oneLine(remark.file), remark.line);
    return remark.column == 0 ? place : fmt::format("{}:{}", place, remark.column);
}

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string uriOf(std::string_view path) {
    std::string uri = path.starts_with('/') ? "file://" : "";
    for (const char letter : path) {
        const auto byte = static_cast<unsigned char>(letter);
        const bool isPlain = (byte < 0x80 && std::isalnum(byte) != 0) ||
                             std::string_view("/-._~").find(letter) != std::string_view::npos;
        uri += isPlain ? std::string(1, letter) : fmt::format("%{:02X}", byte);
    }
    return uri;
}

/// In a SARIF message, square brackets would start a link.
Sarif messageOf(std::string_view text) {
    std::string escaped;
    for (const char letter : text) {
        escaped += letter == '[' || letter == ']' ? "\\" : "";
        escaped += letter;
    }
    return {{"text", escaped}};
}

Sarif locationOf(const LintReport::Remark& remark) {
    Sarif region{{"startLine", std::max(remark.line, 1U)}};
    if (remark.column != 0) {
        region["startColumn"] = remark.column;
    }
    return {{"physicalLocation",
             {{"artifactLocation", {{"uri", uriOf(remark.file)}}}, {"region", region}}}};
}

Sarif resultOf(const LintReport::Entry& entry) {
    Sarif location = locationOf(entry.remark);
    location["logicalLocations"].push_back(
        {{"name", entry.id}, {"fullyQualifiedName", entry.scope + '/' + entry.id}});
    Sarif result{
        {"ruleId", entry.kind},
        {"level", entry.severity == Severity::Warning ? "warning" : "note"},
        {"message", messageOf(entry.remark.text)},
        {"analysisTarget", {{"uri", uriOf(entry.module)}}},
        {"locations", Sarif::array({location})},
        {"properties", {{"advice", entry.advice}, {"level", severityName(entry.severity)}}}};
    for (std::size_t number = 0; const LintReport::Remark& cause : entry.causes) {
        Sarif related = locationOf(cause);
        related["id"] = number++;
        related["message"] = messageOf(cause.text);
        result["relatedLocations"].push_back(related);
    }
    return result;
}

} // namespace

void printFindings(const LintReport& report) {
    const std::size_t moduleCount = report.checkedFiles.size();
    for (const LintReport::Entry& entry : report.entries) {
        // One source file may be compiled into many modules.
        const bool namesModule = moduleCount > 1 && entry.remark.file != entry.module;
        fmt::print("{}: {}: {}{}{} [{}]\n", placeOf(entry.remark), severityName(entry.severity),
                   oneLine(entry.remark.text),
                   namesModule ? fmt::format(" (in {})", oneLine(entry.module)) : "",
                   entry.permutation.empty()
                       ? ""
                       : oneLine(fmt::format(" (with {})", fmt::join(entry.permutation, " "))),
                   entry.kind);
        for (const LintReport::Remark& cause : entry.causes) {
            fmt::print("{}: note: {}\n", placeOf(cause), oneLine(cause.text));
        }
        if (!entry.advice.empty()) {
            fmt::print("{}: note: fix: {}\n", placeOf(entry.remark), oneLine(entry.advice));
        }
    }
    if (!report.entries.empty()) {
        fmt::print("{} in {}.\n", counted(report.entries.size(), "finding"),
                   counted(moduleCount, "file"));
    } else if (moduleCount != 0) {
        fmt::print("No findings in {}. Checked for {}.\n", counted(moduleCount, "file"),
                   fmt::join(report.subjects, "; "));
    }
    std::vector<std::string> others;
    for (const auto& [count, noun, what] :
         {std::tuple(report.allowedCount, "finding", "allowed by comments"),
          std::tuple(report.baselinedCount, "finding", "in the baseline"),
          std::tuple(report.skippedCount, "other file", "skipped")}) {
        if (count != 0) {
            others.push_back(fmt::format("{} {}", counted(count, noun), what));
        }
    }
    if (!others.empty()) {
        fmt::print("{}.\n", fmt::join(others, "; "));
    }
}

void printFindingsAsTsv(const LintReport& report) {
    for (const LintReport::Entry& entry : report.entries) {
        // Among several modules, the place is all that tells which one a row is about.
        const bool hasPlace = entry.remark.isInSource || report.checkedFiles.size() > 1;
        fmt::print("{}\t{}\t{}\t{}\n", entry.scope, entry.id, entry.kind,
                   hasPlace ? fmt::format("{}:{}", oneLine(entry.remark.file), entry.remark.line)
                            : "");
    }
}

void printSarif(const LintReport& report) {
    Sarif rules = Sarif::array();
    Sarif results = Sarif::array();
    std::set<std::string_view> kinds;
    std::map<std::pair<std::string, std::string>, std::size_t> counts;
    for (const LintReport::Entry& entry : report.entries) {
        if (kinds.insert(entry.kind).second) {
            rules.push_back({{"id", entry.kind}, {"help", {{"text", entry.advice}}}});
        }
        results.push_back(resultOf(entry));
        // Equal findings in one file are numbered, so that a viewer does not take them for one.
        results.back()["partialFingerprints"]["fixscope/v1"] = fmt::format(
            "{}:{}", entry.fingerprint, ++counts[{entry.remark.file, entry.fingerprint}]);
    }
    Sarif invocation{{"executionSuccessful", report.failures.empty()}};
    for (const LintReport::Failure& failure : report.failures) {
        invocation["toolExecutionNotifications"].push_back(
            {{"level", "error"}, {"message", messageOf(failure.message)}});
    }
    const Sarif run{{"tool", {{"driver", {{"name", "Fixscope"}, {"rules", rules}}}}},
                    {"invocations", Sarif::array({invocation})},
                    {"results", results},
                    {"properties",
                     {{"checkedFor", report.subjects},
                      {"allowed", report.allowedCount},
                      {"inBaseline", report.baselinedCount},
                      {"skippedFiles", report.skippedCount}}}};
    const Sarif log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                    {"version", "2.1.0"},
                    {"runs", Sarif::array({run})}};
    fmt::print("{}\n", log.dump(2, ' ', false, Sarif::error_handler_t::replace));
}

} // namespace fixscope

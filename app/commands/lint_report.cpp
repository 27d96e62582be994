#include "app/commands/lint_report.h"

#include "core/support/text.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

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

void LintReport::append(LintReport&& later) {
    std::ranges::move(later.entries, std::back_inserter(entries));
    std::ranges::move(later.failures, std::back_inserter(failures));
    subjects.merge(later.subjects);
    moduleCount += later.moduleCount;
}

void LintReport::printText() const {
    for (const Entry& entry : entries) {
        // One source file may be compiled into many modules.
        const bool namesModule = moduleCount > 1 && entry.remark.file != entry.module;
        fmt::print("{}: {}: {}{} [{}]\n", placeOf(entry.remark), severityName(entry.severity),
                   oneLine(entry.remark.text),
                   namesModule ? fmt::format(" (in {})", oneLine(entry.module)) : "", entry.kind);
        for (const LintReport::Remark& cause : entry.causes) {
            fmt::print("{}: note: {}\n", placeOf(cause), oneLine(cause.text));
        }
        if (!entry.advice.empty()) {
            fmt::print("{}: note: fix: {}\n", placeOf(entry.remark), oneLine(entry.advice));
        }
    }
    if (!entries.empty()) {
        fmt::print("{} in {}.\n", counted(entries.size(), "finding"), counted(moduleCount, "file"));
    } else if (moduleCount != 0) {
        fmt::print("No findings in {}. Checked for {}.\n", counted(moduleCount, "file"),
                   fmt::join(subjects, "; "));
    }
}

void LintReport::printTsv() const {
    for (const Entry& entry : entries) {
        // Among several modules, the place is all that tells which one a row is about.
        const bool hasPlace = entry.remark.isInSource || moduleCount > 1;
        fmt::print("{}\t{}\t{}\t{}\n", entry.scope, entry.id, entry.kind,
                   hasPlace ? fmt::format("{}:{}", oneLine(entry.remark.file), entry.remark.line)
                            : "");
    }
}

void LintReport::printSarif() const {
    Sarif rules = Sarif::array();
    Sarif results = Sarif::array();
    std::set<std::string_view> kinds;
    for (const Entry& entry : entries) {
        if (kinds.insert(entry.kind).second) {
            rules.push_back({{"id", entry.kind}, {"help", {{"text", entry.advice}}}});
        }
        results.push_back(resultOf(entry));
    }
    Sarif invocation{{"executionSuccessful", failures.empty()}};
    for (const std::string& failure : failures) {
        invocation["toolExecutionNotifications"].push_back(
            {{"level", "error"}, {"message", messageOf(failure)}});
    }
    const Sarif run{{"tool", {{"driver", {{"name", "Fixscope"}, {"rules", rules}}}}},
                    {"invocations", Sarif::array({invocation})},
                    {"results", results},
                    {"properties", {{"checkedFor", subjects}}}};
    const Sarif log{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                    {"version", "2.1.0"},
                    {"runs", Sarif::array({run})}};
    fmt::print("{}\n", log.dump(2, ' ', false, Sarif::error_handler_t::replace));
}

} // namespace fixscope

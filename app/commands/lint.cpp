#include "app/commands/lint.h"

#include "app/commands/lint_report.h"
#include "core/lint/baseline.h"
#include "core/support/output.h"

#include <algorithm>
#include <fmt/format.h>

namespace fixscope {
namespace {

/// A baseline made while some files cannot be checked would lack their findings.
ExitStatus writeBaseline(const Invocation& invocation, const LintReport& report) {
    const std::string& path = invocation.newBaseline;
    if (!report.failures.empty()) {
        throw InputError(path, {}, "not written, since some files could not be checked");
    }
    writeOutput(path, baselineOf(report, path), {report.inputs, invocation.force});
    fmt::print(path == "-" ? stderr : stdout, "The baseline {} lists {} finding{}.\n", path,
               report.entries.size(), report.entries.size() == 1 ? "" : "s");
    return ExitStatus::Done;
}

} // namespace

ExitStatus lintCommand(const Invocation& invocation) {
    LintReport report = lint(invocation.files, {invocation.read, invocation.run});
    for (const LintReport::Failure& failure : report.failures) {
        fmt::print(stderr, "{}\n", failure.message);
    }
    if (!invocation.newBaseline.empty()) {
        return writeBaseline(invocation, report);
    }
    if (!invocation.baseline.empty()) {
        applyBaseline(report, invocation.baseline);
    }
    if (invocation.format == "sarif") {
        printSarif(report);
    } else if (invocation.format == "tsv") {
        printFindingsAsTsv(report);
    } else {
        printFindings(report);
    }
    if (!report.failures.empty()) {
        return report.hasConverged ? ExitStatus::BadInput : ExitStatus::NoFixpoint;
    }
    const auto fails = [&](const LintReport::Entry& entry) {
        return entry.severity == Severity::Warning ||
               invocation.failOn != severityName(Severity::Warning);
    };
    return std::ranges::any_of(report.entries, fails) ? ExitStatus::FoundSomething
                                                      : ExitStatus::Done;
}

} // namespace fixscope

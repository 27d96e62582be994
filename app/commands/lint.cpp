#include "app/commands/lint.h"

#include "app/commands/lint_report.h"
#include "core/analyses/registry.h"
#include "core/formats/formats.h"
#include "core/formats/hlo/dump/folder.h"
#include "core/formats/hlo/read.h"
#include "core/open/open.h"
#include "core/results/causes.h"
#include "core/support/error.h"
#include "core/support/system/file.h"
#include "core/support/system/parallel.h"

#include <algorithm>
#include <filesystem>
#include <fmt/format.h>

namespace fixscope {
namespace {

/// Hidden files and folders, such as .git, are left out.
std::vector<std::string> filesUnder(const std::string& folder) {
    std::vector<std::string> files;
    for (std::filesystem::recursive_directory_iterator entry(folder); entry != end(entry);
         ++entry) {
        std::error_code brokenLink;
        if (entry->path().filename().string().starts_with('.')) {
            entry.disable_recursion_pending();
        } else if (entry->is_regular_file(brokenLink)) {
            files.push_back(entry->path().string());
        }
    }
    std::ranges::sort(files);
    hlo::dropIntermediateDumps(files);
    return files;
}

/// Checks one file. Several run at once, and their reports are then joined in order.
class Linter {
public:
    Linter(const Invocation& invocation, std::string path, bool isNamed)
        : m_invocation(invocation), m_path(std::move(path)), m_isNamed(isNamed) {}

    void run() {
        try {
            if (!m_isNamed) {
                checkIfModule();
            } else if (!checkModule(*open())) {
                throw InputError("there are no checks for this format");
            }
        } catch (const InputError& error) {
            report.failures.push_back(error.describe(shown()));
        }
    }

    LintReport report;
    bool hasConverged = true;

private:
    std::string shown() const { return m_path == "-" ? "<stdin>" : m_path; }

    /// A session or a trace holds a module too.
    std::shared_ptr<const Program> open() const {
        Input input{readFile(m_path), m_path, m_invocation.read};
        if (isRecording(input.bytes)) {
            return openInput(std::move(input), {}).runs.front()->program;
        }
        return readProgram(std::move(input));
    }

    /// A folder holds other things too, and nobody asked for those to be checked.
    void checkIfModule() {
        std::string bytes = readFile(m_path);
        const auto recognises = [&](const Format& format) { return format.recognises(bytes); };
        const bool isProtoOrStableHlo = hlo::recognises(bytes) && !hlo::isText(bytes);
        if (!isProtoOrStableHlo && std::ranges::any_of(formats(), recognises)) {
            checkModule(*readProgram({std::move(bytes), m_path, m_invocation.read}));
        }
    }

    bool checkModule(const Program& program) {
        const std::vector<const AnalysisInfo*> checks = checkedAnalyses(program);
        for (const AnalysisInfo* analysis : checks) {
            const Check* check = analysis->check;
            RunOptions options = m_invocation.run;
            options.analysis = analysis->name;
            const Trace trace = solve(program, options);
            if (!trace.converged) {
                hasConverged = false;
                throw InputError(fmt::format("no fixpoint after {} steps", trace.end()));
            }
            const History history(program, trace);
            for (const Finding& finding : check->find(history)) {
                addEntry(history, *analysis, finding);
            }
            report.subjects.emplace(check->subject);
        }

        report.moduleCount += checks.empty() ? 0U : 1U;
        return !checks.empty();
    }

    void addEntry(const History& history, const AnalysisInfo& analysis, const Finding& finding) {
        const std::string file = shown();
        const Program& program = history.program();
        const auto remark = [&](OperationId operation, const std::string& text) {
            const SourcePosition source = program.source(operation);
            return source
                       ? LintReport::Remark{source.file.empty() ? file : std::string(source.file),
                                            source.line, source.column, true, text}
                       : LintReport::Remark{file, program.line(operation), 0, false, text};
        };
        LintReport::Entry& entry = report.entries.emplace_back();
        entry.kind = finding.kind;
        entry.weight = finding.weight;
        entry.severity = finding.severity;
        entry.module = file;
        if (const FunctionId function = program.functionOf(finding.operation)) {
            entry.scope = program.id(program.functions[program.outermost(function)].header);
        }
        entry.id = program.id(finding.operation);
        if (entry.id.empty()) {
            entry.id = fmt::format("{}@{}", program.mnemonic(finding.operation),
                                   program.line(finding.operation));
        }
        entry.remark = remark(finding.operation, finding.message);
        entry.advice = finding.advice;
        if (m_invocation.format != "tsv") {
            for (const Cause& cause : causeChain(history, analysis.retell, finding)) {
                entry.causes.push_back(remark(cause.operation, cause.text));
            }
        }
    }

    const Invocation& m_invocation;
    std::string m_path;
    /// Otherwise it was found in a folder.
    bool m_isNamed;
};

/// Checks the files and folders on all cores. Tells whether every run reached its fixpoint.
bool checkAll(const Invocation& invocation, LintReport& report) {
    std::vector<Linter> linters;
    // For each path that was named, where its linters end, and what to say if they find no module.
    std::vector<std::pair<std::size_t, std::string>> ends;
    for (const std::string& path : invocation.files) {
        std::string failure =
            InputError("this folder holds nothing that can be checked").describe(path);
        try {
            const bool isFolder = std::filesystem::is_directory(path);
            for (std::string& file : isFolder ? filesUnder(path) : std::vector{path}) {
                linters.emplace_back(invocation, std::move(file), !isFolder);
            }
        } catch (const std::filesystem::filesystem_error& error) {
            failure = InputError(error.code().message()).describe(error.path1());
        }
        ends.emplace_back(linters.size(), std::move(failure));
    }
    forEachInParallel(linters.size(), [&](std::size_t index) { linters[index].run(); });
    for (std::size_t next = 0; const auto& [end, failure] : ends) {
        const std::size_t before = report.moduleCount + report.failures.size();
        for (; next < end; ++next) {
            report.append(std::move(linters[next].report));
        }
        if (report.moduleCount + report.failures.size() == before) {
            report.failures.push_back(failure);
        }
    }
    return std::ranges::all_of(linters, &Linter::hasConverged);
}

} // namespace

ExitStatus lintCommand(const Invocation& invocation) {
    LintReport report;
    const bool hasConverged = checkAll(invocation, report);
    std::ranges::stable_sort(report.entries, std::greater(), &LintReport::Entry::weight);
    for (const std::string& failure : report.failures) {
        fmt::print(stderr, "{}\n", failure);
    }
    if (invocation.format == "sarif") {
        report.printSarif();
    } else if (invocation.format == "tsv") {
        report.printTsv();
    } else {
        report.printText();
    }
    if (!report.failures.empty()) {
        return hasConverged ? ExitStatus::BadInput : ExitStatus::NoFixpoint;
    }
    const auto fails = [&](const LintReport::Entry& entry) {
        return entry.severity == Severity::Warning ||
               invocation.failOn != severityName(Severity::Warning);
    };
    return std::ranges::any_of(report.entries, fails) ? ExitStatus::FoundSomething
                                                      : ExitStatus::Done;
}

} // namespace fixscope

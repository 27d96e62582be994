#include "app/commands/lint.h"

#include "app/commands/lint_report.h"
#include "core/findings/causes.h"
#include "core/findings/checks.h"
#include "core/formats/file.h"
#include "core/formats/formats.h"
#include "core/formats/hlo/dump/folder.h"
#include "core/formats/hlo/read.h"
#include "core/ir/error.h"
#include "core/session/run.h"

#include <algorithm>
#include <filesystem>
#include <fmt/core.h>
#include <functional>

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

class Linter {
public:
    explicit Linter(const Invocation& invocation) : m_invocation(invocation) {}

    void checkPath(const std::string& path) {
        attempt(path, [&] {
            if (!std::filesystem::is_directory(path)) {
                if (!checkModule(*open(path), path)) {
                    throw InputError("there are no checks for this format");
                }
                return;
            }
            const std::size_t before = report.moduleCount + report.failures.size();
            for (const std::string& file : filesUnder(path)) {
                attempt(file, [&] { checkIfModule(file); });
            }
            if (report.moduleCount + report.failures.size() == before) {
                throw InputError("this folder holds nothing that can be checked");
            }
        });
    }

    LintReport report;
    bool hasConverged = true;

private:
    static std::string shown(const std::string& path) { return path == "-" ? "<stdin>" : path; }

    /// A session or a trace holds a module too.
    std::shared_ptr<const Program> open(const std::string& path) const {
        Input input{readFile(path), path, m_invocation.read};
        if (isRecording(input.bytes)) {
            return openInput(std::move(input), {}).runs.front()->program;
        }
        return readProgram(std::move(input));
    }

    void attempt(const std::string& path, const std::function<void()>& work) {
        try {
            return work();
        } catch (const InputError& error) {
            report.failures.push_back(error.describe(shown(path)));
        } catch (const std::filesystem::filesystem_error& error) {
            report.failures.push_back(InputError(error.code().message()).describe(error.path1()));
        }
        fmt::print(stderr, "{}\n", report.failures.back());
    }

    /// A folder holds other things too, and nobody asked for those to be checked.
    void checkIfModule(const std::string& path) {
        std::string bytes = readFile(path);
        const auto recognises = [&](const Format& format) { return format.recognises(bytes); };
        const bool isProtoOrStableHlo = hlo::recognises(bytes) && !hlo::isText(bytes);
        if (!isProtoOrStableHlo && std::ranges::any_of(formats(), recognises)) {
            checkModule(*readProgram({std::move(bytes), path, m_invocation.read}), path);
        }
    }

    bool checkModule(const Program& program, const std::string& path) {
        const std::vector<const Check*> checks = checksFor(program);
        const std::size_t firstEntry = report.entries.size();
        for (const Check* check : checks) {
            RunOptions options = m_invocation.run;
            options.analysis = check->analysis;
            const Trace trace = solve(program, options);
            if (!trace.converged) {
                hasConverged = false;
                throw InputError(fmt::format("no fixpoint after {} steps", trace.end()));
            }
            const History history(program, trace);
            for (const Finding& finding : check->find(history)) {
                addEntry(history, finding, shown(path));
            }
            report.subjects.emplace(check->subject);
        }
        std::ranges::stable_sort(std::span(report.entries).subspan(firstEntry), std::greater(),
                                 &LintReport::Entry::weight);
        report.moduleCount += checks.empty() ? 0U : 1U;
        return !checks.empty();
    }

    void addEntry(const History& history, const Finding& finding, const std::string& path) {
        const Program& program = history.program();
        const auto remark = [&](OperationId operation, const std::string& text) {
            const SourcePosition source = program.source(operation);
            return source
                       ? LintReport::Remark{source.file.empty() ? path : std::string(source.file),
                                            source.line, source.column, true, text}
                       : LintReport::Remark{path, program.line(operation), 0, false, text};
        };
        LintReport::Entry& entry = report.entries.emplace_back();
        entry.kind = finding.kind;
        entry.weight = finding.weight;
        entry.module = path;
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
            for (const Cause& cause : causeChain(history, finding)) {
                entry.causes.push_back(remark(cause.operation, cause.text));
            }
        }
    }

    const Invocation& m_invocation;
};

} // namespace

ExitStatus lintCommand(const Invocation& invocation) {
    Linter linter(invocation);
    for (const std::string& path : invocation.files) {
        linter.checkPath(path);
    }
    const LintReport& report = linter.report;
    if (invocation.format == "sarif") {
        report.printSarif();
    } else if (invocation.format == "tsv") {
        report.printTsv();
    } else {
        report.printText();
    }
    if (!report.failures.empty()) {
        return linter.hasConverged ? ExitStatus::BadInput : ExitStatus::NoFixpoint;
    }
    return report.entries.empty() ? ExitStatus::Done : ExitStatus::FoundSomething;
}

} // namespace fixscope

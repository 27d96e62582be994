#include "core/lint/file_check.h"

#include "core/analyses/registry.h"
#include "core/formats/formats.h"
#include "core/formats/hlo/read.h"
#include "core/formats/shader/dialect.h"
#include "core/formats/shader/lexer.h"
#include "core/formats/shader/project/project.h"
#include "core/formats/shader/read.h"
#include "core/formats/spirv/module.h"
#include "core/open/open.h"
#include "core/results/causes.h"
#include "core/support/lines.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fixscope {
namespace {

/// A line of source without its blanks and comments, which do not change what it means.
std::string codeOf(std::string_view line) {
    std::string code;
    for (const shader::Lexeme& lexeme : shader::lex(line)) {
        code += lexeme.text;
    }
    return code;
}

/// Runs the checks on one module, and adds what they find to its file's results.
class ModuleChecker {
public:
    ModuleChecker(FileCheck& file, const Program& program, std::string_view listing)
        : m_file(file), m_program(program), m_allowances(program, listing),
          m_shown(file.path == "-" ? "<stdin>" : file.path) {}

    /// Returns false if no check applies to the module.
    bool check(const LintOptions& options, const shader::Variant& variant,
               const std::vector<std::string>& disabled) {
        const std::vector<const AnalysisInfo*> analyses = checkedAnalyses(m_program);
        FileCheck::ModuleFindings found{
            {}, m_program.as<spirv::Module>() != nullptr, !variant.options.language.empty()};
        for (const AnalysisInfo* analysis : analyses) {
            RunOptions run = options.run;
            run.analysis = analysis->name;
            const Trace trace = solve(m_program, run, options.stop);
            if (!trace.converged) {
                m_file.hasConverged = false;
                throw InputError(fmt::format("no fixpoint after {} steps", trace.end()));
            }
            const History history(m_program, trace);
            for (const Finding& finding : analysis->check->find(history)) {
                const AllowComment* comment = m_allowances.allowing(finding);
                m_used.insert(comment);
                if (std::ranges::count(disabled, finding.kind) == 0 &&
                    !isInExcludedHeader(finding)) {
                    LintReport::Entry& entry = found.entries.emplace_back(
                        entryFor(finding, causeChain(history, analysis->retell, finding)));
                    entry.isAllowed = comment != nullptr;
                    entry.options = variant.options;
                    entry.permutation = variant.permutation;
                }
            }
            m_file.subjects.emplace(analysis->check->subject);
        }
        if (std::ranges::count(disabled, unusedAllow) == 0) {
            noteComments();
        }
        for (const auto& [path, text] : m_program.includes) {
            m_file.includes.insert(path);
        }
        m_file.modules.push_back(std::move(found));
        return !analyses.empty();
    }

private:
    bool isInExcludedHeader(const Finding& finding) {
        const std::string_view file = m_program.source(finding.operation).file;
        const auto [known, isNew] = m_excluded.try_emplace(file, false);
        if (isNew && file != m_file.path) {
            known->second = shader::projectSettingsFor(std::string(file)).isExcluded;
        }
        return known->second;
    }

    LintReport::Remark remarkOn(OperationId operation, const std::string& text) const {
        const SourcePosition source = m_program.source(operation);
        return source ? LintReport::Remark{source.file.empty() ? m_shown : std::string(source.file),
                                           source.line, source.column, true, text}
                      : LintReport::Remark{m_shown, m_program.line(operation), 0, false, text};
    }

    const Lines& linesOf(std::string_view file) {
        auto known = m_lines.find(file);
        return (known != m_lines.end()
                    ? known
                    : m_lines.emplace(file, Lines(m_program.sourceText(file))).first)
            ->second;
    }

    /// The nearest line of code above or below.
    static std::string neighbour(const Lines& lines, std::uint32_t line, bool isBelow) {
        std::string code;
        while (code.empty() && line > 0 && line <= lines.count()) {
            line = isBelow ? line + 1 : line - 1;
            code = codeOf(lines[line]);
        }
        return code;
    }

    /// Numeric ids and the numbers that XLA appends to names change with every compilation.
    static std::string withoutNumber(std::string name) {
        return name.erase(name.find_last_not_of("%.0123456789") + 1);
    }

    LintReport::Entry entryFor(const Finding& finding, const std::vector<Cause>& causes) {
        const OperationId operation = finding.operation;
        LintReport::Entry entry;
        entry.kind = finding.kind;
        entry.weight = finding.weight;
        entry.severity = finding.severity;
        entry.module = m_shown;
        std::string functionName;
        if (const FunctionId function = m_program.functionOf(operation)) {
            entry.scope = m_program.id(m_program.functions[m_program.outermost(function)].header);
            functionName = withoutNumber(m_program.functionName(m_program.outermost(function)));
        }
        entry.id = m_program.id(operation);
        if (entry.id.empty()) {
            entry.id =
                fmt::format("{}@{}", m_program.mnemonic(operation), m_program.line(operation));
        }
        entry.remark = remarkOn(operation, finding.message);
        entry.advice = finding.advice;
        for (const Cause& cause : causes) {
            entry.causes.push_back(remarkOn(cause.operation, cause.text));
        }
        const SourcePosition source = m_program.source(operation);
        const Lines& lines = linesOf(source.file);
        const std::string code = codeOf(lines[source.line]);
        entry.fingerprint = fingerprintOf(
            {entry.kind, functionName,
             code.empty() ? m_program.mnemonic(operation) + withoutNumber(m_program.id(operation))
                          : code});
        entry.surroundings = fingerprintOf(
            {neighbour(lines, source.line, false), neighbour(lines, source.line, true)});
        return entry;
    }

    /// Code under an #if that is off, or in a function that nothing calls, has no operations.
    bool isLeftOut(const std::string& file, const AllowComment& comment) {
        if (file.empty() ||
            codeOf(linesOf(file)[comment.first]).find_first_of("([") == std::string::npos) {
            return false;
        }
        if (m_compiledLines.empty()) {
            for (const OperationId operation : m_program.operations.ids()) {
                const SourcePosition source = m_program.source(operation);
                m_compiledLines.emplace(source.file, source.line);
            }
        }
        return m_compiledLines.lower_bound({file, comment.first}) ==
               m_compiledLines.upper_bound({file, comment.last});
    }

    void noteComments() {
        for (const auto& [file, comments] : m_allowances.comments()) {
            for (const AllowComment& comment : comments) {
                m_file.comments.push_back({file.empty() ? m_shown : file, comment,
                                           m_used.contains(&comment), !isLeftOut(file, comment)});
            }
        }
    }

    FileCheck& m_file;
    const Program& m_program;
    Allowances m_allowances;
    std::string m_shown;
    std::set<const AllowComment*> m_used;
    std::map<std::string_view, Lines> m_lines;
    std::map<std::string_view, bool> m_excluded;
    std::set<std::pair<std::string_view, std::uint32_t>> m_compiledLines;
};

/// Checks every entry point under every permutation, and throws the first error afterwards. An
/// entry point that was only found in the text may have been switched off by a macro. One that the
/// user named must be there under some permutation.
FileCheck::State checkSource(FileCheck& file, const Input& input, const LintOptions& options,
                             const shader::ProjectSettings& project) {
    std::vector<InputError> errors;
    std::set<std::string> compiled;
    std::map<std::string, std::string> missing;
    for (const shader::Variant& variant : shader::variantsOf(input)) {
        try {
            const std::unique_ptr<Program> program = shader::compile(input, variant);
            compiled.insert(variant.options.entry);
            ModuleChecker(file, *program, {}).check(options, variant, project.disabled);
        } catch (const shader::MissingEntryPoint& error) {
            missing[variant.options.entry] = error.what();
        } catch (const InputError& error) {
            const std::string with =
                variant.permutation.empty()
                    ? ""
                    : fmt::format("with {}: ", fmt::join(variant.permutation, " "));
            errors.emplace_back(error.file(), error.place(), with + error.what());
        }
    }
    if (!errors.empty()) {
        throw InputError(errors.front());
    }
    const bool areNamed = !project.entryPoints.empty() || !options.read.entry.empty();
    for (const auto& [entry, cause] : missing) {
        if (areNamed ? !compiled.contains(entry)
                     : compiled.empty() && (file.isNamed || !entry.empty())) {
            throw InputError(cause);
        }
    }
    return compiled.empty() ? FileCheck::State::Skipped : FileCheck::State::Checked;
}

FileCheck::State checkShaderText(FileCheck& file, const Input& input, const LintOptions& options,
                                 const shader::ProjectSettings& project) {
    using enum FileCheck::State;
    for (const std::string& name : shader::namedIncludes(input.bytes)) {
        file.includedNames.insert(name.substr(name.find_last_of("/\\") + 1));
    }
    const shader::Dialect dialect(input.bytes);
    file.hasEntryPoint = dialect.hasEntryPoint();
    const shader::FileRole role = shader::roleByName(file.path);
    const bool isChunk = dialect.version == 0 && !dialect.hasEntryPoint() &&
                         dialect.language(file.path) < shader::Language::Wgsl &&
                         project.entryPoints.empty() && options.read.entry.empty();
    if (!file.isNamed && isChunk && file.state == Waiting) {
        return role == shader::FileRole::Other ? Skipped : Chunk;
    }
    try {
        return checkSource(file, input, options, project);
    } catch (const InputError& error) {
        // With neither the name nor the #version of a shader, it may be in some other language.
        if (file.isNamed || role == shader::FileRole::Shader || dialect.version != 0 ||
            error.file().ends_with(".toml")) {
            throw;
        }
        return Skipped;
    }
}

FileCheck::State checkFile(FileCheck& file, const LintOptions& options) {
    using enum FileCheck::State;
    const shader::ProjectSettings project = shader::projectSettingsFor(file.path);
    if (project.isExcluded && !file.isNamed) {
        return Skipped;
    }
    Input input{readFile(file.path), file.path, options.read, {}, options.stop};
    const auto format = std::ranges::find_if(
        formats(), [&](const Format& known) { return known.recognises(input.bytes); });
    const bool isKnown = format != formats().end();
    const bool isNamedAsShader = shader::roleByName(file.path) == shader::FileRole::Shader;
    const bool statesLanguage = (file.isNamed && !options.read.language.empty()) ||
                                (isNamedAsShader && !project.options.language.empty());
    if (isKnown ? format->read == shader::read
                : statesLanguage ||
                      (isNamedAsShader && shader::Dialect::opensLikeShader(input.bytes))) {
        return checkShaderText(file, input, options, project);
    }
    // A folder holds other things too, and nobody asked for those to be checked.
    const bool isProto = hlo::recognises(input.bytes) && !hlo::isText(input.bytes);
    if (!file.isNamed && !isNamedAsShader && (!isKnown || isProto || isRecording(input.bytes))) {
        return Skipped;
    }
    const bool hasComments = input.bytes.find("fixscope:") != std::string::npos &&
                             input.bytes.find('\0') == std::string::npos;
    const bool isRecorded = isRecording(input.bytes);
    const std::string listing =
        hasComments && !isRecorded && options.read.prepare.empty() ? input.bytes : "";
    const std::shared_ptr<const Program> program =
        isRecorded ? openInput(std::move(input), {}).runs.front()->program
                   : readProgram(std::move(input));
    if (ModuleChecker(file, *program, listing).check(options, {options.read}, project.disabled)) {
        return Checked;
    }
    if (file.isNamed) {
        throw InputError("there are no checks for this format");
    }
    return Skipped;
}

} // namespace

void FileCheck::run(const LintOptions& options) {
    try {
        state = options.stop.stop_requested() ? State::Skipped : checkFile(*this, options);
    } catch (const InputError& error) {
        state = State::Failed;
        failure = error.describe(path == "-" ? "<stdin>" : path);
    }
}

std::string fingerprintOf(std::initializer_list<std::string_view> parts) {
    // This is FNV-1a, with a zero byte after each part.
    constexpr std::uint64_t prime = 0x100000001B3;
    std::uint64_t hash = 0xCBF29CE484222325;
    for (const std::string_view part : parts) {
        for (const char byte : part) {
            hash = (hash ^ static_cast<unsigned char>(byte)) * prime;
        }
        hash *= prime;
    }
    return fmt::format("{:016x}", hash);
}

} // namespace fixscope

#include "core/results/allowances.h"

#include "core/support/lines.h"

#include <algorithm>

namespace fixscope {
namespace {

constexpr std::string_view allowMarker = "fixscope:";
constexpr std::uint32_t longestStatement = 12;

/// What a line has besides comments, as far as that can be told from the line alone.
std::string codeOnLine(std::string_view line) {
    line = withoutBlanks(line);
    if (line.starts_with("* ") || line.starts_with("# ") || line.starts_with(';')) {
        return {};
    }
    std::string code(line);
    for (std::size_t open = 0;
         (open = std::min(code.find("/*"), code.find("//"))) != std::string::npos;) {
        const std::size_t close =
            code[open + 1] == '*' ? code.find("*/", open + 2) : std::string::npos;
        code.erase(open, close == std::string::npos ? close : close + 2 - open);
    }
    return std::string(withoutBlanks(code));
}

/// The names after `allow`. They are parted by commas, and any other words are the author's reason.
std::vector<std::string> allowedKinds(std::string_view line) {
    constexpr std::string_view verb = "allow ";
    const std::size_t marker = line.find(allowMarker);
    if (marker == std::string_view::npos ||
        line.substr(0, marker).find_first_of("/#;*") == std::string_view::npos) {
        return {};
    }
    std::string_view rest = withoutBlanks(line.substr(marker + allowMarker.size()));
    if (!rest.starts_with(verb)) {
        return {};
    }
    std::vector<std::string> kinds;
    for (rest.remove_prefix(verb.size());; rest.remove_prefix(1)) {
        rest = withoutBlanks(rest);
        const std::string_view kind =
            rest.substr(0, rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_"));
        if (!kind.empty()) {
            kinds.emplace_back(kind);
        }
        rest = withoutBlanks(rest.substr(kind.size()));
        if (!rest.starts_with(',')) {
            return kinds;
        }
    }
}

} // namespace

std::vector<AllowComment> allowCommentsIn(std::string_view text) {
    if (text.find(allowMarker) == std::string_view::npos) {
        return {};
    }
    const Lines lines(text);
    std::vector<AllowComment> comments;
    for (std::uint32_t line = 1; line <= lines.count(); ++line) {
        for (std::string& kind : allowedKinds(lines[line])) {
            std::uint32_t first = line;
            while (first < lines.count() && !withoutBlanks(lines[first]).empty() &&
                   codeOnLine(lines[first]).empty()) {
                ++first;
            }
            // In the languages that have such comments, a statement may run over several lines.
            const std::string_view lead = lines[line].substr(0, lines[line].find(allowMarker));
            const bool hasStatements = lead.find("//") != std::string_view::npos ||
                                       lead.find("/*") != std::string_view::npos;
            std::uint32_t last = first;
            while (hasStatements && last < first + longestStatement &&
                   !withoutBlanks(lines[last]).empty() &&
                   codeOnLine(lines[last]).find_first_of(";{}") == std::string::npos) {
                ++last;
            }
            comments.push_back({std::move(kind), line, first, last});
        }
    }
    return comments;
}

Allowances::Allowances(const Program& program, std::string_view listing) : m_program(program) {
    for (const std::string& file : program.sourceFiles()) {
        m_comments[file] = allowCommentsIn(program.sourceText(file));
    }
    // A listing that embeds its source has that source's comments in its strings.
    if (std::ranges::all_of(m_comments, [](const auto& file) { return file.second.empty(); })) {
        m_comments[""] = allowCommentsIn(listing);
        for (AllowComment& comment : m_comments[""]) {
            comment.last = comment.first;
        }
    }
}

const AllowComment* Allowances::allowing(const Finding& finding) const {
    const auto on = [&](std::string_view file, std::uint32_t line) -> const AllowComment* {
        const auto comments = m_comments.find(file);
        if (comments == m_comments.end()) {
            return nullptr;
        }
        const auto found = std::ranges::find_if(comments->second, [&](const AllowComment& comment) {
            return comment.kind == finding.kind && comment.first <= line && line <= comment.last;
        });
        return found == comments->second.end() ? nullptr : &*found;
    };
    const SourcePosition source = m_program.source(finding.operation);
    const AllowComment* inSource =
        source && !source.file.empty() ? on(source.file, source.line) : nullptr;
    return inSource != nullptr ? inSource : on("", m_program.line(finding.operation));
}

} // namespace fixscope

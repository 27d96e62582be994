#include "core/debug/source_lines.h"

namespace fixscope {

std::span<const std::string_view> SourceLines::of(std::string_view file) {
    if (const auto known = m_files.find(file); known != m_files.end()) {
        return known->second;
    }
    constexpr std::string_view blank = " \t\r";
    std::vector<std::string_view>& lines = m_files[std::string(file)];
    std::string_view rest = m_program.sourceText(file);
    if (rest.empty() && m_findText) {
        rest = m_readTexts.emplace_back(m_findText(std::string(file)));
    }
    while (!rest.empty()) {
        std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        line.remove_prefix(std::min(line.find_first_not_of(blank), line.size()));
        lines.push_back(line.substr(0, line.find_last_not_of(blank) + 1));
    }
    return lines;
}

std::string_view SourceLines::of(OperationId operation) {
    const SourcePosition position = m_program.source(operation);
    if (!position) {
        return {};
    }
    const auto lines = of(position.file);
    return position.line <= lines.size() ? lines[position.line - 1] : std::string_view();
}

bool holdsSource(const Program& program) {
    const std::vector<std::string> files = program.sourceFiles();
    return !files.empty() && !program.sourceText(files.front()).empty();
}

} // namespace fixscope

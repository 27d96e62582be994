#pragma once

#include "core/ir/program.h"

#include <functional>
#include <list>
#include <map>

namespace fixscope {

/// The lines of the sources that a module holds, without the space around them. A file is split
/// when it is first asked for, so each thread needs its own.
class SourceLines {
public:
    using TextFinder = std::function<std::string(const std::string& file)>;

    /// `findText` is asked for a source that the module only names.
    explicit SourceLines(const Program& program, TextFinder findText = {})
        : m_program(program), m_findText(std::move(findText)) {}

    /// Empty if the module does not hold the file's text.
    std::span<const std::string_view> of(std::string_view file);
    /// Empty if the line is not known.
    std::string_view of(OperationId operation);

private:
    const Program& m_program;
    TextFinder m_findText;
    std::list<std::string> m_readTexts;
    std::map<std::string, std::vector<std::string_view>, std::less<>> m_files;
};

/// Whether the module holds the text of its main source.
bool holdsSource(const Program& program);

} // namespace fixscope

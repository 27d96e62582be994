#pragma once

#include "core/ir/program.h"

#include <map>

namespace fixscope {

/// The lines of the sources that a module holds, without the space around them. A file is split
/// when it is first asked for, so each thread needs its own.
class SourceLines {
public:
    explicit SourceLines(const Program& program) : m_program(program) {}

    /// Empty if the module does not hold the file's text.
    std::span<const std::string_view> of(std::string_view file);
    /// Empty if the line is not known.
    std::string_view of(OperationId operation);

private:
    const Program& m_program;
    std::map<std::string, std::vector<std::string_view>, std::less<>> m_files;
};

/// Whether the module holds the text of its main source.
bool holdsSource(const Program& program);

} // namespace fixscope

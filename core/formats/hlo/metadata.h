#pragma once

#include "core/ir/described.h"
#include "core/ir/program.h"

#include <map>
#include <mutex>

namespace fixscope::hlo {

class Scanner;

/// Where instructions came from. An instruction's `metadata={...}` is read only when it is asked
/// about; `offset` is that of its brace, or 0 if it has none.
class Metadata {
public:
    explicit Metadata(const std::string& text) : m_text(text) {}

    /// Reads the stack-frame tables that may follow the module's header.
    void readTables(Scanner& scanner);

    SourcePosition source(std::uint32_t offset) const;
    /// The outermost frame is first. Older files have no stacks.
    std::vector<StackFrame> stack(std::uint32_t offset) const;
    std::string_view operationName(std::uint32_t offset) const;
    /// `op_name`, without the name of the operation itself at its end.
    std::string_view nameScope(std::uint32_t offset) const;

private:
    using Rows = std::map<std::uint32_t, std::string_view>;

    /// Where a row's record begins, or 0 if there is no such row.
    std::uint32_t offsetOf(const Rows& rows, std::uint32_t number) const;
    /// The position of the frame whose record is at `offset`.
    SourcePosition positionOf(std::uint32_t frame) const;
    std::uint32_t columnField(std::uint32_t offset, std::string_view key) const;
    /// The value of `key` in a record such as `{line=3 file="a.py"}`, or nothing.
    std::string_view field(std::uint32_t offset, std::string_view key) const;
    std::uint32_t numberField(std::uint32_t offset, std::string_view key) const;
    std::string_view unquoted(std::string_view quoted) const;

    const std::string& m_text;
    // The rows of the tables, by their numbers.
    Rows m_files;
    Rows m_functions;
    Rows m_locations;
    Rows m_frames;

    /// Views of strings are handed out, so those with escapes are kept once they are decoded.
    mutable std::map<std::string_view, std::string> m_unescaped;
    mutable std::mutex m_unescapedMutex;
};

} // namespace fixscope::hlo

#include "core/formats/hlo/metadata.h"

#include "core/formats/hlo/scanner.h"

#include <algorithm>

namespace fixscope::hlo {

namespace {

/// Python qualifies a name by the functions round it, as in "train.<locals>.loss".
std::string_view shortName(std::string_view qualified) {
    constexpr std::string_view locals = "<locals>.";
    const std::size_t last = qualified.rfind(locals);
    return last == std::string_view::npos ? qualified : qualified.substr(last + locals.size());
}

} // namespace

void Metadata::readTables(Scanner& scanner) {

    for (const auto& [title, rows] : {std::pair("FileNames", &m_files),
                                      {"FunctionNames", &m_functions},
                                      {"FileLocations", &m_locations},
                                      {"StackFrames", &m_frames}}) {
        if (scanner.takeWord(title)) {
            while (scanner.peek() >= '0' && scanner.current() <= '9') {
                const std::uint32_t number = scanner.number("the number of a row");
                (*rows)[number] = scanner.value();
            }
        }
    }
}

std::string_view Metadata::field(std::uint32_t offset, std::string_view key) const {
    Scanner scanner(m_text, offset);
    if (offset == 0 || !scanner.take('{')) {
        return {};
    }
    // The reader has matched the record's brackets and quotes, so nothing here can throw.
    for (std::string_view name = scanner.word(); !name.empty() && scanner.take('=');
         name = scanner.word()) {
        if (std::string_view(",})]").find(scanner.peek()) != std::string_view::npos) {
            break;
        }
        if (const std::string_view value = scanner.value(); name == key) {
            return value;
        }
        scanner.take(',');
    }
    return {};
}

std::uint32_t Metadata::numberField(std::uint32_t offset, std::string_view key) const {
    return static_cast<std::uint32_t>(numberAfter(field(offset, key), ""));
}

std::string_view Metadata::unquoted(std::string_view quoted) const {
    if (quoted.size() < 2 || quoted.front() != '"') {
        return {};
    }
    const std::string_view text = quoted.substr(1, quoted.size() - 2);
    if (text.find('\\') == std::string_view::npos) {
        return text;
    }
    const std::scoped_lock lock(m_unescapedMutex);
    const auto [entry, isNew] = m_unescaped.try_emplace(text);
    if (isNew) {
        entry->second = unescape(text);
    }
    return entry->second;
}

std::uint32_t Metadata::offsetOf(const Rows& rows, std::uint32_t number) const {
    const auto row = rows.find(number);
    return row == rows.end() ? 0 : static_cast<std::uint32_t>(row->second.data() - m_text.data());
}

/// Python counts columns from 0.
std::uint32_t Metadata::columnField(std::uint32_t offset, std::string_view key) const {
    return field(offset, key).empty() ? 0 : numberField(offset, key) + 1;
}

SourcePosition Metadata::positionOf(std::uint32_t frame) const {
    const std::uint32_t location = offsetOf(m_locations, numberField(frame, "file_location_id"));
    const auto file = m_files.find(numberField(location, "file_name_id"));
    if (file == m_files.end()) {
        return {};
    }
    return {unquoted(file->second), numberField(location, "line"), columnField(location, "column")};
}

SourcePosition Metadata::source(std::uint32_t offset) const {
    if (const std::uint32_t line = numberField(offset, "source_line"); line != 0) {
        return {unquoted(field(offset, "source_file")), line, columnField(offset, "source_column")};
    }
    return positionOf(offsetOf(m_frames, numberField(offset, "stack_frame_id")));
}

std::vector<StackFrame> Metadata::stack(std::uint32_t offset) const {
    // Some versions of XLA print each parent one too high. The first frame has none, so it tells.
    const std::uint32_t excess = numberField(offsetOf(m_frames, 1), "parent_frame_id");
    std::vector<StackFrame> frames;
    for (std::uint32_t number = numberField(offset, "stack_frame_id"); m_frames.contains(number);) {
        const std::uint32_t frame = offsetOf(m_frames, number);
        const std::uint32_t location =
            offsetOf(m_locations, numberField(frame, "file_location_id"));
        const auto name = m_functions.find(numberField(location, "function_name_id"));
        frames.push_back(
            {std::string(name == m_functions.end() ? "" : shortName(unquoted(name->second))),
             positionOf(frame)});
        const std::uint32_t parent = numberField(frame, "parent_frame_id") - excess;
        if (parent >= number) {
            break; // A parent is listed before its children, so this could be a cycle.
        }
        number = parent;
    }
    std::ranges::reverse(frames);
    return frames;
}

std::string_view Metadata::operationName(std::uint32_t offset) const {
    return unquoted(field(offset, "op_name"));
}

std::string_view Metadata::nameScope(std::uint32_t offset) const {
    const std::string_view name = operationName(offset);
    // Merged instructions list several names with semicolons, and JAX may put an operation's
    // parameters, slashes and all, in square brackets.
    const std::string_view first = name.substr(0, name.find(';'));
    std::size_t end = 0;
    int depth = 0;
    for (std::size_t at = 0; at < first.size(); ++at) {
        depth += first[at] == '[' || first[at] == '(' ? 1 : 0;
        depth -= first[at] == ']' || first[at] == ')' ? 1 : 0;
        end = first[at] == '/' && depth == 0 ? at : end;
    }
    return first.substr(0, end);
}

} // namespace fixscope::hlo

#pragma once

#include <functional>
#include <nlohmann/json.hpp>
#include <span>

namespace fixscope {

using Json = nlohmann::json;

/// One object of a trace, with accessors that throw InputError for a field of the wrong type. A
/// field that is absent or null reads as empty.
class Record {
public:
    explicit Record(const Json& json);

    const Json* find(std::string_view field) const;
    bool has(std::string_view field) const { return find(field) != nullptr; }
    /// Reads a string or a number as text, with control characters turned into spaces.
    std::string text(std::string_view field, std::string_view otherwise = {}) const;
    /// Reads a string without changing any character.
    std::string content(std::string_view field) const;
    bool flag(std::string_view field) const;
    std::span<const Json> list(std::string_view field) const;
    std::vector<std::string> texts(std::string_view field) const;

    static std::string textOf(const Json& json, std::string_view field);

private:
    const Json& m_json;
};

struct JsonLine {
    std::size_t number = 0;
    std::string_view text;
};

/// Visits each line of JSON Lines that is not blank, for as long as `visit` returns true, and gives
/// that line's place to any InputError that has none. Returns false if the last line was cut off,
/// as it is when a program that runs for ever is killed.
bool forEachRecord(std::string_view lines,
                   const std::function<bool(const Record&, const JsonLine&)>& visit);

} // namespace fixscope

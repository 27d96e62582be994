// Bril's JSON form. Each instruction is converted as soon as the parser has finished it, which
// tells us its line and keeps no tree of the whole file.

#include "core/formats/bril/syntax.h"
#include "core/support/text.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <sstream>

namespace fixscope::bril {
namespace {

using Json = nlohmann::json;

class JsonParser {
public:
    explicit JsonParser(std::string text) : m_stream(std::move(text)) {}

    Syntax parse() && {
        try {
            const Json rest = Json::parse(m_stream, [this](int depth, Event event, Json& json) {
                return observe(depth, event, json);
            });
            if (!rest.contains("functions") || !rest["functions"].is_array()) {
                throw InputError({1, 1}, "a Bril program has a list named `functions`");
            }
        } catch (const Json::exception& error) {
            // The library puts its own code and idea of the place before the cause.
            std::string_view cause = error.what();
            const std::size_t colon = cause.find(": ");
            cause.remove_prefix(2 + (colon == std::string_view::npos ? cause.find("] ") : colon));
            throw InputError(here(), oneLine(cause, 200));
        }
        return std::move(m_syntax);
    }

private:
    using Event = Json::parse_event_t;
    // {"functions": [{"instrs": [{
    static constexpr int functionDepth = 2;
    static constexpr int instructionDepth = 4;

    /// Returns whether the parser should keep what it has read.
    bool observe(int depth, Event event, const Json& json) {
        if (depth > static_cast<int>(deepestType)) {
            throw InputError(here(), fmt::format("the JSON is nested over {} deep", deepestType));
        }
        if (event == Event::key && depth == functionDepth - 1) {
            m_isInFunctions = json == "functions";
        } else if (event == Event::key && depth == instructionDepth - 1) {
            m_isInInstructions = json == "instrs";
        }
        const bool isFunction = m_isInFunctions && depth == functionDepth;
        const bool isInstruction =
            m_isInFunctions && m_isInInstructions && depth == instructionDepth;
        if (!isFunction && !isInstruction) {
            return true;
        }
        if (event == Event::value || event == Event::array_start) {
            throw InputError(here(), isFunction ? "a function must be a JSON object"
                                                : "an instruction must be a JSON object");
        }
        if (event == Event::object_start) {
            m_place = here();
            if (isFunction) {
                m_function.head = m_syntax.statements.add({Opcode::Function, m_place});
            }
        } else if (event == Event::object_end) {
            isFunction ? finishFunction(json) : addInstruction(json);
            return false;
        }
        return true;
    }

    void finishFunction(const Json& json) {
        auto& statements = m_syntax.statements;
        m_place = statements[m_function.head].place;
        statements[m_function.head].name = nameIn(json, "name");
        statements[m_function.head].type = typeOf(json);
        listIn(json, "instrs");
        m_function.body = {m_function.head.value + 1, statements.size()};
        for (const Json& parameter : listIn(json, "args")) {
            statements.add(
                {Opcode::Parameter, m_place, nameIn(parameter, "name"), typeOf(parameter)});
        }
        m_function.parameters = {m_function.body.last, statements.size()};
        m_syntax.functions.push_back(m_function);
    }

    void addInstruction(const Json& json) {
        if (json.contains("label")) {
            m_syntax.statements.add({Opcode::Label, m_place, nameIn(json, "label")});
            return;
        }
        Statement instruction{Opcode::Unknown, m_place,
                              json.contains("dest") ? nameIn(json, "dest") : "", typeOf(json),
                              nameIn(json, "op")};
        if (instruction.operation == "const") {
            instruction.literal = literalOf(json.value("value", Json()), instruction.type);
        }
        using enum Mention::Kind;
        for (const auto& [kind, key] : {std::pair{Function, "funcs"}, std::pair{Variable, "args"},
                                        std::pair{Label, "labels"}}) {
            for (const Json& item : listIn(json, key)) {
                m_syntax.mentionPool.push_back({kind, m_syntax.keep(wordOf(item, key))});
            }
        }
        m_syntax.addInstruction(instruction);
    }

    Constant literalOf(const Json& value, std::string_view type) const {
        const bool isTooLarge =
            value.is_number_unsigned() && value.get<std::uint64_t>() > INT64_MAX;
        if (value.is_boolean()) {
            return Constant::ofBool(value.get<bool>());
        }
        if (value.is_number_float() || (isTooLarge && type == "float")) {
            return Constant::ofFloat(value.get<double>());
        }
        if (value.is_number() && !isTooLarge) {
            return Constant::ofInt(value.get<std::int64_t>());
        }
        if (const auto character =
                Constant::ofChar(value.is_string() ? value.get<std::string>() : "")) {
            return *character;
        }
        throw InputError(m_place, "`value` must be a 64-bit number, a boolean or one character");
    }

    /// {"ptr": "int"} is ptr<int>.
    std::string_view typeOf(const Json& owner) {
        if (!owner.contains("type") || owner["type"].is_null()) {
            return {};
        }
        std::string type;
        std::size_t depth = 0;
        const Json* inner = &owner["type"];
        for (; inner->is_object() && inner->size() == 1; inner = &inner->front(), ++depth) {
            type += wordOf(inner->begin().key(), "type") + '<';
        }
        return m_syntax.keep(type + wordOf(*inner, "type") + std::string(depth, '>'));
    }

    std::string wordOf(const Json& json, std::string_view key) const {
        std::string word = json.is_string() ? json.get<std::string>() : "";
        if (word.empty() || oneLine(word).find(' ') != std::string::npos) {
            throw InputError(m_place, fmt::format("`{}` must hold a name, with no spaces", key));
        }
        return word;
    }

    std::string_view nameIn(const Json& owner, const char* key) {
        return m_syntax.keep(wordOf(owner.contains(key) ? owner[key] : Json(), key));
    }

    /// A list that is left out is empty.
    const Json& listIn(const Json& owner, const char* key) const {
        static const Json empty = Json::array();
        const Json& list = owner.contains(key) ? owner[key] : empty;
        if (!list.is_array() && !list.is_null()) {
            throw InputError(m_place, fmt::format("`{}` must be a list", key));
        }
        return list;
    }

    /// The place of the last byte that the parser has read.
    InputError::Place here() {
        const auto read =
            static_cast<std::size_t>(m_stream.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
        for (const std::string_view text = m_stream.view(); m_counted + 1 < read; ++m_counted) {
            if (text[m_counted] == '\n') {
                ++m_line;
                m_lineStart = m_counted + 1;
            }
        }
        return {m_line, m_counted - m_lineStart + 1};
    }

    std::istringstream m_stream;
    std::size_t m_counted = 0;
    std::size_t m_line = 1;
    std::size_t m_lineStart = 0;
    Syntax m_syntax;
    FunctionSyntax m_function;
    /// This belongs to the function or instruction that is being read.
    InputError::Place m_place;
    bool m_isInFunctions = false;
    bool m_isInInstructions = false;
};

} // namespace

bool looksLikeJson(std::string_view bytes) {
    const std::size_t first = bytes.find_first_not_of(" \t\r\n");
    return first != std::string_view::npos && bytes[first] == '{' &&
           bytes.find("\"functions\"") != std::string_view::npos;
}

Syntax parseJson(std::string text) {
    return JsonParser(std::move(text)).parse();
}

} // namespace fixscope::bril

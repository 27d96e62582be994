#include "core/formats/shader/lexer.h"

#include <algorithm>

namespace fixscope::shader {
namespace {

bool isInWord(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || letter == '_';
}

/// The length of the comment, blank or line continuation that the text starts with, or 0.
std::size_t blankLength(std::string_view text) {
    if (text.starts_with("//")) {
        return text.find_first_of("\r\n");
    }
    if (text.starts_with("/*")) {
        return std::min(text.find("*/", 2), text.size()) + 2;
    }
    if (text.starts_with("\\\r\n") || text.starts_with("\\\n")) {
        return text.find('\n') + 1;
    }
    return static_cast<unsigned char>(text.front()) <= ' ' ? 1 : 0;
}

std::size_t lexemeLength(std::string_view text) {
    if (text.front() == '"') {
        const std::size_t end = text.find_first_of("\"\n", 1);
        return end != std::string_view::npos && text[end] == '"' ? end + 1 : 1;
    }
    const auto* end = std::ranges::find_if_not(text, isInWord);
    return std::max<std::size_t>(static_cast<std::size_t>(end - text.begin()), 1);
}

/// Slang's `import a.b_c;` means the file a/b-c.slang, or a/b_c.slang.
void addImport(std::string name, std::vector<std::string>& names) {
    if (name.starts_with('"')) {
        name = name.substr(1, name.size() - 2);
        names.push_back(name.ends_with(".slang") ? name : name + ".slang");
        return;
    }
    std::ranges::replace(name, '.', '/');
    names.push_back(name + ".slang");
    std::ranges::replace(name, '_', '-');
    names.push_back(name + ".slang");
}

} // namespace

std::vector<Lexeme> lex(std::string_view text, std::size_t most) {
    std::vector<Lexeme> lexemes;
    for (bool isInDirective = false; !text.empty() && lexemes.size() < most;) {
        isInDirective =
            text.front() == '#' || (isInDirective && text.front() != '\n' && text.front() != '\r');
        std::size_t length = blankLength(text);
        if (length == 0) {
            length = lexemeLength(text);
            lexemes.push_back({text.substr(0, length), isInDirective});
        }
        text.remove_prefix(std::min(length, text.size()));
    }
    return lexemes;
}

std::vector<std::string> namedIncludes(std::string_view text) {
    constexpr std::size_t longestName = 60;
    const std::vector<Lexeme> lexemes = lex(text);
    std::vector<std::string> names;
    const auto joinUntil = [&](std::size_t next, std::string_view end) {
        std::string name;
        for (const std::size_t last = std::min(next + longestName, lexemes.size());
             next < last && lexemes[next].text != end; ++next) {
            name += lexemes[next].text;
        }
        return name;
    };
    for (std::size_t index = 0; index + 1 < lexemes.size(); ++index) {
        const auto& [word, isInDirective] = lexemes[index];
        const std::string_view next = lexemes[index + 1].text;
        if (isInDirective && word == "include" && next.size() > 2 && next.starts_with('"')) {
            names.emplace_back(next.substr(1, next.size() - 2));
        } else if (isInDirective && word == "include" && next == "<") {
            names.push_back(joinUntil(index + 2, ">"));
        } else if (word == "import" || word == "__include" || word == "implementing") {
            addImport(joinUntil(index + 1, ";"), names);
        }
    }
    return names;
}

} // namespace fixscope::shader

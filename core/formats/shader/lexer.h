#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace fixscope::shader {

/// A word, a number, a string with its quotes, or one mark of punctuation.
struct Lexeme {
    std::string_view text;
    /// Whether it is on a line of the preprocessor's, which starts with the lexeme `#`.
    bool isInDirective = false;
};

/// Splits a source into at most `most` lexemes, leaving out comments. Macros are not expanded.
std::vector<Lexeme> lex(std::string_view text, std::size_t most = SIZE_MAX);

/// The files that a source names in `#include`, or in Slang's `import`, under any condition.
std::vector<std::string> namedIncludes(std::string_view text);

} // namespace fixscope::shader

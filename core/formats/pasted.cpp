#include "core/formats/pasted.h"

#include "core/formats/hlo/scanner.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <span>
#include <vector>

namespace fixscope {
namespace {

using Lines = std::vector<std::string_view>;
using IsModule = std::function<bool(std::string_view)>;

constexpr std::string_view blanks = " \t\r";
/// A module is looked for at this many lines, and judged by this much of its text.
constexpr std::size_t linesSearched = 2000;
constexpr std::size_t bytesJudged = 4096;
constexpr std::size_t longestPrefix = 200;

std::string_view trimmed(std::string_view line) {
    line.remove_prefix(std::min(line.find_first_not_of(blanks), line.size()));
    return line.substr(0, line.find_last_not_of(blanks) + 1);
}

bool isBlankLine(std::string_view line) {
    return trimmed(line).empty();
}

/// Blank lines do not count.
bool mostAre(const Lines& lines, bool (*holds)(std::string_view)) {
    return 2 * std::ranges::count_if(lines, holds) >
           std::ssize(lines) - std::ranges::count_if(lines, isBlankLine);
}

/// Stops early once the text is longer than `limit`.
std::string joined(std::span<const std::string_view> lines, std::size_t limit = SIZE_MAX) {
    std::string text;
    for (const std::string_view line : lines) {
        if (text.size() >= limit) {
            break;
        }
        text.append(line.substr(0, limit)).push_back('\n');
    }
    return text;
}

/// An escape sequence runs from `ESC [` to its first letter.
std::string withoutColours(std::string_view text) {
    std::string plain;
    for (std::size_t at = text.find("\x1B["); at != std::string_view::npos;
         at = text.find("\x1B[")) {
        plain += text.substr(0, at);
        text.remove_prefix(
            std::min(text.find_first_not_of("0123456789;:?", at + 2), text.size() - 1) + 1);
    }
    return plain.append(text);
}

/// Every line of a quotation begins with `>`, and there may be words of the quoter round it.
void dropQuoteMarks(Lines& lines) {
    const auto isQuoted = [](std::string_view line) { return trimmed(line).starts_with('>'); };
    if (!mostAre(lines, isQuoted)) {
        return;
    }
    for (std::string_view& line : lines) {
        line =
            isQuoted(line) ? line.substr(std::min(line.find_first_not_of("> "), line.size())) : "";
    }
}

/// The line with each run of digits as one 0, so that two time stamps look alike.
std::string patternOf(std::string_view text) {
    std::string pattern;
    for (const char character : text) {
        const char plain = character >= '0' && character <= '9' ? '0' : character;
        if (pattern.empty() || plain != pattern.back() || (plain != '0' && plain != ' ')) {
            pattern += plain;
        }
    }
    return pattern;
}

/// How much of a line is the prefix of a log. These are known:
///
///     I0000 00:00:1700000000.000001  42 dump.cc:10]     2025-01-31T12:00:00.123Z
///     2025-01-31 12:00:00,123 INFO                      [rank0]:
///     INFO:absl:                                        trainer-1  |
///
/// A tag and a service's name could also be code, such as `[unroll]`, so they count only with
/// `takesTags`.
std::size_t logPrefixLength(std::string_view line, bool takesTags) {
    const std::string_view head =
        line.substr(0, std::min(line.find_first_of("\"={"), longestPrefix));
    for (std::size_t end = head.find(']'); end != std::string_view::npos;
         end = head.find(']', end + 1)) {
        const std::string place = patternOf(head.substr(0, end + 1));
        if (place.ends_with(".cc:0]") || place.ends_with(".py:0]") || place.ends_with(".cpp:0]") ||
            place.ends_with(".h:0]")) {
            return end + 1;
        }
    }
    std::size_t length = 0;
    for (bool isFirst = true; length < head.size(); isFirst = false) {
        const std::size_t start =
            isFirst ? 0 : std::min(head.find_first_not_of(' ', length), head.size());
        const std::string_view word =
            head.substr(start, head.find_first_of(" \t\r", start) - start);
        const std::string pattern = patternOf(word.substr(word.starts_with('[') ? 1 : 0));
        const auto isLevel = [&](std::string_view level) {
            return (!isFirst && pattern == level) ||
                   (pattern.starts_with(level) &&
                    std::string_view(":]").find(pattern[level.size()]) != std::string_view::npos);
        };
        const bool isTime = pattern.starts_with("0-0-0") || pattern.starts_with("0:0:0");
        const bool isTag = word.starts_with('[') && (word.ends_with(']') || word.ends_with("]:"));
        const bool isService =
            isFirst && !word.empty() && trimmed(head.substr(word.size())).starts_with('|');
        if (std::ranges::any_of(std::array{"DEBUG", "INFO", "WARNING", "ERROR"}, isLevel)) {
            length = start +
                     (word.find(':') == std::string_view::npos ? word.size() : word.rfind(':') + 1);
        } else if (isTime || (takesTags && (isTag || isService)) ||
                   (!isFirst && (isTag || word == "|" || word == "-"))) {
            length = start + word.size();
        } else {
            break;
        }
    }
    return length;
}

bool isPrompt(std::string_view line) {
    line = trimmed(line);
    // A shell's is such as `(env) me@box:~/work$ `.
    const std::string_view rest = line.substr(line.starts_with('(') ? line.find(") ") + 2 : 0);
    const std::string_view word = rest.substr(0, rest.find(' '));
    const bool namesUser = word.find('@') > 0 && word.find('@') < word.find(':') &&
                           word.find(':') != std::string_view::npos &&
                           (word.ends_with('$') || word.ends_with('#'));
    return namesUser || line == "$" || line.starts_with("$ ") || line.starts_with(">>>") ||
           line.starts_with("In [") || line.starts_with("(Pdb)") ||
           (line.starts_with("PS ") && line.find('>') != std::string_view::npos);
}

/// Keeps the longest fenced block that holds a module. One that is never closed runs to the end.
void keepFencedBlock(Lines& lines, const IsModule& isModule) {
    const auto isFence = [](std::string_view line) {
        return trimmed(line).starts_with("```") || trimmed(line).starts_with("~~~");
    };
    std::span<std::string_view> best;
    std::pair<bool, std::size_t> bestRank;
    for (auto open = std::ranges::find_if(lines, isFence); open != lines.end();) {
        const auto close = std::find_if(open + 1, lines.end(), isFence);
        const std::span block(open + 1, close);
        if (const std::pair rank(isModule(joined(block)), block.size()); rank > bestRank) {
            best = block;
            bestRank = rank;
        }
        open = std::find_if(close == lines.end() ? close : close + 1, lines.end(), isFence);
    }
    for (std::string_view& line : lines) {
        const bool isInside = &line >= best.data() && &line < best.data() + best.size();
        line = best.empty() || isInside ? line : "";
    }
}

/// The text of a Python string, if that is all that the lines hold. Otherwise nothing.
std::string pythonString(const Lines& lines) {
    const std::string all = joined(lines);
    std::string_view text = all;
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
    text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
    // It may be assigned to a name, and have a letter for its kind.
    text.remove_prefix(std::min(
        text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_ ="),
        text.size()));
    for (const std::string_view quote : {"\"\"\"", "'''", "\"", "'"}) {
        if (text.size() > 2 * quote.size() && text.starts_with(quote) && text.ends_with(quote) &&
            (quote.size() > 1 || text.find('\n') == std::string_view::npos)) {
            const std::string_view inside =
                text.substr(quote.size(), text.size() - 2 * quote.size());
            return quote.size() > 1 ? std::string(inside) : hlo::unescape(inside);
        }
    }
    return {};
}

/// Such a line is never dropped as prose, or a mistake in it would silently cut a module short.
bool mayBeCode(std::string_view line) {
    return line.find_first_of("={}%@;") != std::string_view::npos;
}

/// Empties the sentences that follow the module's last closing brace.
void dropClosingWords(Lines& lines) {
    const auto last = std::find_if(lines.rbegin(), lines.rend(), mayBeCode);
    const auto endsSentence = [](std::string_view line) {
        return !isBlankLine(line) &&
               std::string_view(".?!").find(trimmed(line).back()) != std::string_view::npos;
    };
    if (last != lines.rend() && trimmed(*last) == "}" &&
        std::any_of(lines.rbegin(), last, endsSentence)) {
        std::fill(lines.rbegin(), last, "");
    }
}

/// Takes off the prefixes of a log, and empties the lines that come before the module or that other
/// parts of the program logged in between.
void keepModule(Lines& lines, const IsModule& isModule) {
    const bool takesTags =
        mostAre(lines, [](std::string_view line) { return logPrefixLength(line, true) != 0; });
    Lines prefixes;
    for (std::string_view& line : lines) {
        prefixes.push_back(line.substr(0, logPrefixLength(line, takesTags)));
        line.remove_prefix(prefixes.back().size());
    }
    for (std::size_t start = 0; start < std::min(lines.size(), linesSearched); ++start) {
        if (!isBlankLine(lines[start]) &&
            isModule(joined(std::span(lines).subspan(start), bytesJudged))) {
            const std::string own = patternOf(prefixes[start]);
            // Nothing of a module comes before its header, so there even a program's output may go.
            const bool hasHeader = trimmed(lines[start]).starts_with("HloModule ");
            for (std::size_t at = 0; at < start && !hasHeader; ++at) {
                if (mayBeCode(lines[at]) && patternOf(prefixes[at]) == own) {
                    return;
                }
            }
            for (std::size_t at = 0; at < lines.size(); ++at) {
                const bool isOther = !prefixes[at].empty() && patternOf(prefixes[at]) != own;
                lines[at] = at < start || isOther ? "" : lines[at];
            }
            return;
        }
    }
}

Lines linesOf(std::string_view text) {
    const char lineEnd = text.find('\n') == std::string_view::npos ? '\r' : '\n';
    Lines lines;
    while (!text.empty()) {
        lines.push_back(text.substr(0, text.find(lineEnd)));
        text.remove_prefix(std::min(lines.back().size() + 1, text.size()));
    }
    return lines;
}

} // namespace

std::string unwrapPasted(std::string_view pasted, const IsModule& isModule) {
    const std::string plain = withoutColours(pasted);
    Lines lines = linesOf(plain);
    for (std::string_view& line : lines) {
        const std::size_t result = line.starts_with("Out[") ? line.find(':') + 1 : 0;
        line = isPrompt(line) ? "" : line.substr(result);
    }
    dropQuoteMarks(lines);
    keepFencedBlock(lines, isModule);
    const std::string string = pythonString(lines);
    if (!string.empty()) {
        lines = linesOf(string);
    }
    keepModule(lines, isModule);
    dropClosingWords(lines);
    return joined(lines);
}

} // namespace fixscope

#include "core/formats/shader/entry_points.h"

#include "core/formats/shader/dialect.h"
#include "core/formats/shader/lexer.h"

#include <algorithm>
#include <cctype>
#include <iterator>
#include <map>
#include <set>
#include <span>

namespace fixscope::shader {
namespace {

using Spellings = std::span<const std::string_view>;
/// In capitals and without their numbers, as in SV_TARGET.
using Semantics = std::set<std::string>;

/// What stands before a pair of braces at the top level, and what stands between them.
struct Definition {
    Spellings head;
    Spellings body;
};

bool mentions(Spellings words, std::string_view word) {
    return std::ranges::find(words, word) != words.end();
}

std::vector<Definition> definitionsIn(Spellings words) {
    std::vector<Definition> definitions;
    std::size_t start = 0;
    std::size_t brace = 0;
    for (std::size_t index = 0, depth = 0; index < words.size(); ++index) {
        const bool closes = words[index] == "}" && depth > 0;
        depth -= closes ? 1 : 0;
        if (words[index] == "{") {
            brace = depth == 0 ? index : brace;
            ++depth;
        } else if (closes && depth == 0) {
            definitions.push_back(
                {words.subspan(start, brace - start), words.subspan(brace, index - brace)});
        }
        start = depth == 0 && (words[index] == ";" || words[index] == "}") ? index + 1 : start;
    }
    return definitions;
}

class EntryFinder {
public:
    explicit EntryFinder(Spellings words) {
        const std::vector<Definition> definitions = definitionsIn(words);
        for (const auto& [head, body] : definitions) {
            m_called.insert(body.begin(), body.end());
        }
        for (const Definition& definition : definitions) {
            const Spellings head = definition.head;
            if (const auto keyword = std::ranges::find(head, "struct"); head.end() - keyword > 1) {
                m_structures[keyword[1]] = semanticsIn(definition.body);
            } else {
                addFunction(definition);
            }
        }
    }

    std::vector<EntryPoint> found;

private:
    /// The semantics that these words give, directly or through a structure that they name.
    Semantics semanticsIn(Spellings words) const {
        Semantics semantics;
        for (std::size_t index = 0; index < words.size(); ++index) {
            if (index > 0 && words[index - 1] == ":") {
                std::string name(
                    words[index].substr(0, words[index].find_last_not_of("0123456789") + 1));
                for (char& letter : name) {
                    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
                }
                semantics.insert(name);
            } else if (const auto type = m_structures.find(words[index]);
                       type != m_structures.end()) {
                semantics.insert(type->second.begin(), type->second.end());
            }
        }
        return semantics;
    }

    static std::string_view stageByAttribute(Spellings attributes, Spellings body) {
        if (const auto shader = std::ranges::find(attributes, "shader");
            attributes.end() - shader > 2) {
            return Dialect::stageNamed(shader[2].substr(1, shader[2].size() - 2));
        }
        if (mentions(attributes, "numthreads") || mentions(attributes, "NumThreads")) {
            return mentions(attributes, "outputtopology") ? "mesh"
                   : mentions(body, "DispatchMesh")       ? "task"
                                                          : "comp";
        }
        return mentions(attributes, "maxvertexcount")      ? "geom"
               : mentions(attributes, "patchconstantfunc") ? "tesc"
               : mentions(attributes, "domain")            ? "tese"
                                                           : "";
    }

    /// `signature` runs from the return type to the end of the head.
    std::string_view stageBySemantics(Spellings signature) const {
        const auto close = std::ranges::find(signature, ")");
        Semantics outputs = semanticsIn(signature.first(1));
        outputs.merge(semanticsIn({close, signature.end()}));
        for (auto parameter = signature.begin(); parameter < close;) {
            const auto end = std::find(parameter + 1, close, ",");
            if (mentions({parameter, end}, "out")) {
                outputs.merge(semanticsIn({parameter, end}));
            }
            parameter = end;
        }
        if (outputs.contains("SV_POSITION") || outputs.contains("POSITION")) {
            return "vert";
        }
        const bool writesNothing =
            outputs.empty() && signature.front() == "void" && mentions(signature, ":");
        return writesNothing || outputs.contains("SV_TARGET") || outputs.contains("SV_DEPTH") ||
                       outputs.contains("COLOR")
                   ? "frag"
                   : "";
    }

    void addFunction(const Definition& function) {
        const Spellings head = function.head;
        std::size_t open = 0;
        for (int brackets = 0; open < head.size() && (head[open] != "(" || brackets > 0); ++open) {
            brackets += head[open] == "[" ? 1 : head[open] == "]" ? -1 : 0;
        }
        if (open == head.size() || open < 2) {
            return;
        }
        const std::string name(head[open - 1]);
        std::string_view stage = stageByAttribute(head.first(open - 2), function.body);
        if (stage.empty() && (name == "main" || !m_called.contains(name))) {
            stage = stageBySemantics(head.subspan(open - 2));
        }
        // Both arms of an #if may define it.
        if ((!stage.empty() || name == "main") &&
            std::ranges::count(found, name, &EntryPoint::function) == 0) {
            found.push_back({name, stage});
        }
    }

    std::map<std::string_view, Semantics> m_structures;
    /// Every word in the body of a function.
    std::set<std::string_view> m_called;
};

/// A line that is a directive about sections.
struct SectionLine {
    std::string_view text;
    /// The stage whose section it starts. Empty for a #version.
    std::string_view stage;
};

std::vector<SectionLine> sectionLinesIn(std::string_view text) {
    const std::vector<Lexeme> lexemes = lex(text);
    const auto word = [&](std::size_t index) {
        return index < lexemes.size() && lexemes[index].isInDirective ? lexemes[index].text : "";
    };
    std::vector<SectionLine> lines;
    for (std::size_t index = 0; index < lexemes.size(); ++index) {
        if (word(index) != "#") {
            continue;
        }
        std::string_view stage;
        if (word(index + 1) == "pragma" && word(index + 2) == "stage") {
            stage = Dialect::stageNamed(word(index + (word(index + 3) == ":" ? 4 : 3)));
        } else if (word(index + 1) == "type" || word(index + 1) == "shader") {
            stage = Dialect::stageNamed(word(index + 2));
        }
        if (!stage.empty() || word(index + 1) == "version") {
            const std::string_view rest(word(index).begin(), text.end());
            lines.push_back({rest.substr(0, rest.find_first_of("\r\n")), stage});
        }
    }
    return lines;
}

} // namespace

std::vector<EntryPoint> hlslEntryPoints(std::string_view text) {
    std::vector<std::string_view> words;
    for (const auto& [word, isInDirective] : lex(text)) {
        if (!isInDirective) {
            words.push_back(word);
        }
    }
    return EntryFinder(words).found;
}

std::vector<EntryPoint> stageSections(std::string_view text) {
    std::vector<EntryPoint> sections;
    for (const auto& [line, stage] : sectionLinesIn(text)) {
        if (!stage.empty() && std::ranges::count(sections, stage, &EntryPoint::stage) == 0) {
            sections.push_back({{}, stage});
        }
    }
    return sections;
}

std::string sectionFor(std::string_view text, std::string_view stage) {
    const std::vector<SectionLine> lines = sectionLinesIn(text);
    if (std::ranges::all_of(lines, [](const SectionLine& line) { return line.stage.empty(); })) {
        return std::string(text);
    }
    std::string section;
    std::string_view version;
    bool isKept = true;
    const char* done = text.data();
    const auto copyUpTo = [&](const char* end) {
        std::copy_if(done, end, std::back_inserter(section),
                     [&](char byte) { return isKept || byte == '\n' || byte == '\r'; });
    };
    for (auto line = lines.begin(); line != lines.end(); ++line) {
        copyUpTo(line->text.data());
        done = line->text.data() + line->text.size();
        // A section's #version may stand just before the line that starts it.
        const auto next = std::next(line);
        const bool isOfNext = next != lines.end() && !next->stage.empty() &&
                              lex({done, next->text.data()}, 1).empty();
        if (!line->stage.empty()) {
            isKept = line->stage == stage;
        } else if (version.empty() || (isOfNext ? next->stage == stage : isKept)) {
            version = line->text;
        }
    }
    copyUpTo(text.data() + text.size());
    // The version must come first. It takes the first line, where that holds no code.
    const std::size_t firstEnd = std::min(section.find_first_of("\r\n"), section.size());
    const bool isFree = lex(std::string_view(section).substr(0, firstEnd), 1).empty();
    return std::string(version) + (isFree || version.empty() ? " " : "\n#line 1\n") + section;
}

} // namespace fixscope::shader

#include "core/formats/shader/source_files.h"

#include "core/formats/shader/entry_points.h"
#include "core/formats/shader/lexer.h"
#include "core/formats/spirv/module.h"
#include "core/support/text.h"

#include <algorithm>
#include <array>
#include <filesystem>

namespace fixscope::shader {
namespace {

using spirv::Word;
using spirv::Words;

/// A string of more words than this is no path.
constexpr Word longestName = 1100;

/// Adds an instruction that ends in as much of `text` as fits, and gives the rest.
std::string_view appendWithText(std::vector<Word>& words, Word opcode, Words operands,
                                std::string_view text) {
    const std::size_t room = (spv::OpCodeMask - 1 - operands.size()) * sizeof(Word) - 1;
    const std::size_t length = std::min(room, text.size());
    const std::size_t first = words.size();
    words.push_back(opcode);
    words.insert(words.end(), operands.begin(), operands.end());
    const std::size_t start = words.size();
    words.resize(start + length / sizeof(Word) + 1);
    text.copy(reinterpret_cast<char*>(&words[start]), length);
    words[first] |= static_cast<Word>(words.size() - first) << spv::WordCountShift;
    return text.substr(length);
}

/// Engines put `#line 1` after their preamble, but a place is of use only if it is a line of the
/// file. A directive that names another file stays.
std::string withoutRenumbering(std::string text) {
    const std::vector<Lexeme> lexemes =
        text.find("line") == std::string::npos ? std::vector<Lexeme>() : lex(text);
    for (std::size_t index = 0; index + 2 < lexemes.size(); ++index) {
        const bool namesFile =
            index + 3 < lexemes.size() && lexemes[index + 3].text.starts_with('"');
        if (lexemes[index].text == "#" && lexemes[index + 1].text == "line" && !namesFile) {
            // The word becomes `//`, and the number with it a comment.
            text[static_cast<std::size_t>(lexemes[index].text.data() - text.data())] = ' ';
            std::ranges::copy(std::string_view("//  "),
                              text.begin() + (lexemes[index + 1].text.data() - text.data()));
        }
    }
    return text;
}

} // namespace

SourceFiles::SourceFiles(const Input& input, std::string mirror)
    : m_input(input), m_mirror(std::move(mirror)) {
    add(input.path.empty() || input.path == "-" ? "<stdin>" : input.path, input.bytes);
}

const SourceFiles::File& SourceFiles::add(std::string path, std::string text) {
    std::string alias =
        m_mirror.empty() ? "file#" + std::to_string(m_files.size())
                         : m_mirror + std::filesystem::absolute(path).lexically_normal().string();
    std::string section = sectionFor(withoutRenumbering(text), m_input.options.stage);
    // glslang does not count a line that ends in a carriage return alone.
    for (std::size_t end = section.find('\r'); end != std::string::npos;
         end = section.find('\r', end + 1)) {
        section[end] = section[end + 1] == '\n' ? '\r' : '\n';
    }
    m_files.push_back({std::move(path), std::move(text), std::move(section), std::move(alias)});
    return m_files.back();
}

const SourceFiles::File* SourceFiles::read(const std::string& path) {
    if (const auto known = std::ranges::find(m_files, path, &File::path); known != m_files.end()) {
        return &*known;
    }
    if (m_input.includes.contains(path)) {
        return &add(path, m_input.includes.at(path));
    }
    if (std::error_code unreadable; !std::filesystem::is_regular_file(path, unreadable)) {
        return nullptr;
    }
    if (!m_input.mayRead(path)) {
        throw InputError(oneLine(path) + " is outside the lesson's folder");
    }
    return &add(path, readFile(std::filesystem::absolute(path)));
}

const SourceFiles::File* SourceFiles::include(const std::string& name, const File* including) {
    // Sources that were written on Windows have backslashes in their paths.
    std::string portable = name;
    std::ranges::replace(portable, '\\', '/');
    std::vector<std::string> folders = m_input.options.includeFolders;
    if (including != nullptr) {
        folders.insert(folders.begin(), std::filesystem::path(including->path).parent_path());
    }
    for (const std::filesystem::path folder : folders) {
        if (const File* found = read((folder / portable).lexically_normal())) {
            return found;
        }
    }
    return nullptr;
}

const SourceFiles::File* SourceFiles::withAlias(std::string_view alias) const {
    const auto found = std::ranges::find(
        m_files, std::filesystem::path(alias).lexically_normal().string(), &File::alias);
    return found == m_files.end() ? nullptr : &*found;
}

std::map<std::string, std::string> SourceFiles::includes() const {
    std::map<std::string, std::string> texts;
    for (auto file = std::next(m_files.begin()); file != m_files.end(); ++file) {
        texts[file->path] = file->text;
    }
    return texts;
}

std::vector<Word> SourceFiles::restoreIn(const std::vector<Word>& module) const {
    std::vector<Word> restored(module.begin(), module.begin() + spirv::headerWords);
    std::map<const File*, Word> ids;
    std::array<Word, 2> languageAndVersion{};
    // The texts go in after the last string or source, in place of those that the compiler gave.
    std::size_t textsStart = restored.size();
    for (Words rest = Words(module).subspan(spirv::headerWords); !rest.empty();) {
        const Word opcode = rest[0] & spv::OpCodeMask;
        const Word count = rest[0] >> spv::WordCountShift;
        if (count < (opcode == spv::OpString || opcode == spv::OpSource ? 3U : 1U) ||
            count > rest.size()) {
            throw InputError("the compiler wrote a damaged module");
        }
        const Words words = rest.first(count);
        rest = rest.subspan(count);
        const File* named = opcode == spv::OpString && count < longestName
                                ? withAlias(spirv::stringIn(words.subspan(2)))
                                : nullptr;
        if (named != nullptr) {
            ids.emplace(named, words[1]);
            appendWithText(restored, opcode, words.subspan(1, 1), named->path);
        } else if (opcode == spv::OpSource) {
            languageAndVersion = {words[1], words[2]};
        } else if (opcode != spv::OpSourceContinued) {
            restored.insert(restored.end(), words.begin(), words.end());
        }
        textsStart =
            opcode == spv::OpString || opcode == spv::OpSource ? restored.size() : textsStart;
    }
    std::vector<Word> texts;
    for (const File& file : m_files) {
        if (const auto id = ids.find(&file); id != ids.end()) {
            const std::array operands{languageAndVersion[0], languageAndVersion[1], id->second};
            for (std::string_view text = appendWithText(texts, spv::OpSource, operands, file.text);
                 !text.empty();) {
                text = appendWithText(texts, spv::OpSourceContinued, {}, text);
            }
        }
    }
    restored.insert(restored.begin() + static_cast<std::ptrdiff_t>(textsStart), texts.begin(),
                    texts.end());
    return restored;
}

} // namespace fixscope::shader

#include "app/helpers/shader/source_files.h"

#include "core/formats/spirv/module.h"

#include <algorithm>

namespace fixscope::shader {
namespace {

using spirv::Word;
using spirv::Words;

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

} // namespace

const SourceFiles::File& SourceFiles::add(std::string path, std::string text) {
    m_files.push_back({std::move(path), std::move(text), "file#" + std::to_string(m_files.size())});
    return m_files.back();
}

const SourceFiles::File* SourceFiles::withPath(std::string_view path) const {
    const auto found = std::ranges::find(m_files, path, &File::path);
    return found == m_files.end() ? nullptr : &*found;
}

const SourceFiles::File* SourceFiles::withAlias(std::string_view alias) const {
    const auto found = std::ranges::find(m_files, alias, &File::alias);
    return found == m_files.end() ? nullptr : &*found;
}

std::vector<Word> SourceFiles::restoreIn(const std::vector<Word>& module) const {
    std::vector<Word> restored(module.begin(), module.begin() + spirv::headerWords);
    std::unordered_map<Word, const File*> byId;
    for (Words rest = Words(module).subspan(spirv::headerWords); !rest.empty();) {
        const Words words = rest.first(rest[0] >> spv::WordCountShift);
        rest = rest.subspan(words.size());
        const Word opcode = words[0] & spv::OpCodeMask;
        const File* named =
            opcode == spv::OpString ? withAlias(spirv::stringIn(words.subspan(2))) : nullptr;
        if (named != nullptr) {
            byId[words[1]] = named;
            appendWithText(restored, opcode, words.subspan(1, 1), named->path);
        } else if (opcode == spv::OpSource && words.size() > 3 && byId.contains(words[3])) {
            std::string_view text = byId[words[3]]->text;
            for (text = appendWithText(restored, opcode, words.subspan(1, 3), text);
                 !text.empty();) {
                text = appendWithText(restored, spv::OpSourceContinued, {}, text);
            }
        } else if (opcode != spv::OpSourceContinued) {
            restored.insert(restored.end(), words.begin(), words.end());
        }
    }
    return restored;
}

} // namespace fixscope::shader

#include "core/formats/shader/read.h"
#include "core/formats/spirv/module.h"
#include "core/formats/spirv/read.h"

#include <cstring>

namespace fixscope::spirv {

bool isBinary(std::string_view bytes) {
    return bytes.starts_with("\x03\x02\x23\x07") || bytes.starts_with("\x07\x23\x02\x03");
}

std::vector<Word> wordsIn(std::string_view bytes) {
    const InputError::Place end{1, bytes.size() + 1};
    if (bytes.size() < headerWords * sizeof(Word)) {
        throw InputError(end, "the file ends in the middle of the SPIR-V header");
    }
    if (bytes.size() % sizeof(Word) != 0) {
        throw InputError(end, "the file ends in the middle of a SPIR-V word");
    }
    std::vector<Word> words(bytes.size() / sizeof(Word));
    std::memcpy(words.data(), bytes.data(), bytes.size());
    if (words.front() != spv::MagicNumber) {
        for (Word& word : words) {
            word = __builtin_bswap32(word);
        }
    }
    return words;
}

std::unique_ptr<Program> readBinary(Input&& input) {
    std::vector<Word> words = wordsIn(std::exchange(input.bytes, {}));
    return shader::prepared(std::make_unique<Module>(std::move(words)), input);
}

} // namespace fixscope::spirv

// Assembly text to words. SPIRV-Tools has an assembler, but it refuses any name newer than
// itself, and it tells neither the line of an instruction nor the name that an id was typed with.

#include "core/formats/shader/read.h"
#include "core/formats/spirv/lexer.h"
#include "core/formats/spirv/module.h"
#include "core/formats/spirv/read.h"
#include "core/formats/spirv/scalar.h"
#include "core/support/text_table.h"

#include <charconv>
#include <cstring>
#include <fmt/format.h>
#include <ranges>

namespace fixscope::spirv {
namespace {

using NamedId = Index<struct NamedIdTag>;

constexpr Word unknownOpcode = spv::OpCodeMask;
constexpr Word unknownTerm = 1U << 31U;
constexpr Word newestVersion = 0x00010600;

/// The number of an id such as `%12`, or else 0.
Word numberOf(std::string_view id) {
    Word number = 0;
    const char* end = id.data() + id.size();
    const bool isNumber = std::from_chars(id.data() + 1, end, number).ptr == end;
    return isNumber && number != 0 && number <= maxId / 2 && id[1] != '0' ? number : 0;
}

/// The version that a disassembler left in the opening comment, as in `; Version: 1.3`.
Word versionOf(std::string_view text) {
    constexpr std::string_view mark = "; Version: 1.";
    const std::size_t found = text.substr(0, 200).find(mark);
    Word minor = 0;
    if (found == std::string_view::npos ||
        std::from_chars(&text[found] + mark.size(), text.end(), minor).ec != std::errc()) {
        return newestVersion;
    }
    return 0x00010000 | (minor & 0xFFU) << 8U;
}

class Assembler {
public:
    explicit Assembler(std::string_view text)
        : m_lexer(text), m_words{spv::MagicNumber, versionOf(text), 0, 0, 0} {
        // Ids typed as numbers keep them, so the names are numbered from above the highest.
        for (Lexer lexer(text); !lexer.peek().text.empty(); lexer.take()) {
            if (lexer.peek().isId()) {
                m_lastId = std::max(m_lastId, numberOf(lexer.peek().text));
            }
        }
        m_spelling.firstNamedId = m_lastId + 1;
    }

    std::unique_ptr<Module> assemble() && {
        while (!m_lexer.peek().text.empty()) {
            addInstruction();
        }
        m_words[3] = m_lastId + 1;
        return std::make_unique<Module>(std::move(m_words), std::move(m_spelling));
    }

private:
    void addInstruction() {
        const Lexeme first = m_lexer.take();
        const bool hasResult = first.isId() && m_lexer.peek().text == "=";
        if (hasResult) {
            m_lexer.take();
        }
        const Lexeme opcode = hasResult ? m_lexer.take() : first;
        if (!opcode.isOpcode()) {
            fail(opcode, "an opcode");
        }
        const Term* term = findOpcode(opcode.text);
        if (term != nullptr && hasResult != (term->resultWords != 0)) {
            throw InputError(first.place, fmt::format("{} {}", opcode.text,
                                                      hasResult ? "has no result to name"
                                                                : "needs a result, as in `%x = `"));
        }
        m_start = m_words.size();
        m_spelling.places.push_back(first.place);
        addTerm(term, opcode, unknownOpcode);
        const bool hasType = term == nullptr ? hasResult && !opcode.text.starts_with("OpType") &&
                                                   m_lexer.peek().isId()
                                             : term->resultWords == 2;
        if (hasType) {
            addId(takeOperand(opcode));
        }
        if (hasResult) {
            addId(first);
            m_definitions.resize(m_lastId + std::size_t{1});
            m_definitions[m_words.back()] = static_cast<Word>(m_start);
        }
        m_expectation.start(term);
        while (!m_lexer.isBetweenInstructions() || !m_expectation.isSatisfied()) {
            addOperand(opcode);
        }
        const std::size_t length = m_words.size() - m_start;
        if (length > spv::OpCodeMask) {
            throw InputError(first.place, "an instruction cannot be longer than 65,535 words");
        }
        m_words[m_start] |= static_cast<Word>(length << spv::WordCountShift);
    }

    Lexeme takeOperand(const Lexeme& opcode) {
        if (m_lexer.isBetweenInstructions()) {
            throw InputError(opcode.place,
                             fmt::format("{} ends before its last operand", opcode.text));
        }
        return m_lexer.take();
    }

    void addOperand(const Lexeme& opcode) {
        const OperandForm form = m_expectation.next();
        const Lexeme lexeme = takeOperand(opcode);
        switch (form.shape) {
        case Shape::Id:
            return addId(lexeme);
        case Shape::Number:
            return addNumber(lexeme, wordType);
        case Shape::Float:
            return addNumber(lexeme, {ScalarType::Float, 32});
        case Shape::String:
            return addString(lexeme);
        case Shape::Literal:
            return addLiteral(lexeme, m_words[m_start + 1]);
        case Shape::Case: {
            const Words selector = definition(m_words[m_start + 1]);
            addLiteral(lexeme, selector.size() > 1 ? selector[1] : 0);
            return addId(takeOperand(opcode));
        }
        case Shape::IdAndNumber:
            addId(lexeme);
            return addNumber(takeOperand(opcode), wordType);
        case Shape::Choice:
            return m_expectation.choose(addFrom(&Vocabulary::of(form), lexeme));
        case Shape::Mask:
            return addMask(Vocabulary::of(form), lexeme);
        case Shape::ExtendedOpcode: {
            const Words imported = definition(m_words.back());
            const auto set = imported.size() > 2 ? stringIn(imported.subspan(2)) : "";
            return m_expectation.chooseOpcode(addFrom(Vocabulary::named(set), lexeme));
        }
        case Shape::NestedOpcode: {
            const Term* nested = findOpcode("Op" + std::string(lexeme.text));
            addTerm(nested, lexeme, unknownTerm);
            return m_expectation.chooseOpcode(nested);
        }
        case Shape::Unknown:
            if (!m_expectation.isOpenEnded()) {
                fail(lexeme, "the end of " + std::string(opcode.text));
            }
            return addUnknown(lexeme);
        }
    }

    void addId(const Lexeme& lexeme) {
        if (!lexeme.isId() || lexeme.text.size() == 1) {
            fail(lexeme, "an id such as %x");
        }
        Word id = numberOf(lexeme.text);
        if (id == 0) {
            NamedId named = m_ids.find(lexeme.text);
            if (!named) {
                named = NamedId(++m_lastId);
                m_ids.insert(lexeme.text, named);
                m_spelling.ids.emplace_back(lexeme.text.substr(1));
            }
            id = named.value;
        }
        m_words.push_back(id);
    }

    void addNumber(const Lexeme& lexeme, ScalarType type) {
        const std::optional<Scalar> number = Scalar::parse(lexeme.text, type);
        if (!number) {
            fail(lexeme, fmt::format("{} of {} bits",
                                     type.kind == ScalarType::Float ? "a float" : "an integer",
                                     type.width));
        }
        number->appendTo(m_words);
    }

    void addLiteral(const Lexeme& lexeme, Word typeId) {
        const Words type = definition(typeId);
        const auto scalar = type.size() > 2
                                ? ScalarType::declaredBy(type[0] & spv::OpCodeMask, type.subspan(2))
                                : std::nullopt;
        if (scalar) {
            addNumber(lexeme, *scalar);
        } else if ((m_words[m_start] & spv::OpCodeMask) == spv::OpSwitch) {
            addNumber(lexeme, wordType);
        } else {
            addTerm(nullptr, lexeme, 0);
        }
    }

    void addString(const Lexeme& lexeme) {
        if (!lexeme.isString()) {
            fail(lexeme, "a quoted string");
        }
        std::string bytes;
        for (std::size_t position = 1; position + 1 < lexeme.text.size(); ++position) {
            if (!lexeme.text.substr(position).starts_with("\r\n")) {
                position += lexeme.text[position] == '\\' ? 1U : 0U;
                bytes += lexeme.text[position];
            }
        }
        const std::size_t first = m_words.size();
        m_words.resize(first + bytes.size() / sizeof(Word) + 1);
        std::memcpy(&m_words[first], bytes.data(), bytes.size());
    }

    /// Adds a term that is given by name or by number.
    const Term* addFrom(const Vocabulary* vocabulary, const Lexeme& lexeme) {
        const Term* term = vocabulary == nullptr ? nullptr : vocabulary->find(lexeme.text);
        const auto number = Scalar::parse(lexeme.text, wordType);
        if (term == nullptr && number) {
            m_words.push_back(static_cast<Word>(number->bits));
            return vocabulary == nullptr ? nullptr : vocabulary->find(m_words.back());
        }
        if (lexeme.isId() || lexeme.isString()) {
            fail(lexeme, vocabulary == nullptr ? "the name of an instruction"
                                               : "a " + std::string(vocabulary->name));
        }
        addTerm(term, lexeme, unknownTerm);
        return term;
    }

    void addMask(const Vocabulary& vocabulary, const Lexeme& lexeme) {
        Word mask = 0;
        for (const auto part : std::views::split(lexeme.text, '|')) {
            addFrom(&vocabulary, {{part.begin(), part.end()}, lexeme.place});
            mask |= m_words.back();
            m_words.pop_back();
        }
        m_words.push_back(mask);
        m_expectation.chooseMask(vocabulary, mask);
    }

    void addUnknown(const Lexeme& lexeme) {
        if (lexeme.isId()) {
            addId(lexeme);
        } else {
            // As 0 it cannot be mistaken for an id.
            addTerm(nullptr, lexeme, 0);
        }
    }

    void addTerm(const Term* term, const Lexeme& lexeme, Word standIn) {
        if (term == nullptr) {
            m_spelling.unknownWords[static_cast<Word>(m_words.size())] = lexeme.text;
        }
        m_words.push_back(term == nullptr ? standIn : term->value);
    }

    /// The words of the finished instruction that defines `id`, if there is one.
    Words definition(Word id) const {
        const Word start = id < m_definitions.size() ? m_definitions[id] : 0;
        return start == 0 ? Words()
                          : Words(m_words).subspan(start, m_words[start] >> spv::WordCountShift);
    }

    [[noreturn]] static void fail(const Lexeme& lexeme, const std::string& expected) {
        throw InputError(lexeme.place,
                         lexeme.text.empty()
                             ? fmt::format("expected {}, but the file ends", expected)
                             : fmt::format("expected {}, not `{:.40}`", expected, lexeme.text));
    }

    static constexpr ScalarType wordType{ScalarType::Integer, 32};

    Lexer m_lexer;
    std::vector<Word> m_words;
    Spelling m_spelling;
    Expectation m_expectation;
    TextTable<NamedId> m_ids;
    /// By id: the offset of its instruction, or 0.
    std::vector<Word> m_definitions;
    Word m_lastId = 0;
    /// The offset of the instruction that is being added.
    std::size_t m_start = 0;
};

} // namespace

bool isAssembly(std::string_view text) {
    try {
        Lexer lexer(text);
        if (lexer.peek().isId() && lexer.isBetweenInstructions()) {
            lexer.take();
            lexer.take();
        }
        return lexer.peek().isOpcode();
    } catch (const InputError&) {
        return false;
    }
}

std::unique_ptr<Program> readAssembly(Input&& input) {
    return shader::prepared(Assembler(input.bytes).assemble(), input);
}

} // namespace fixscope::spirv

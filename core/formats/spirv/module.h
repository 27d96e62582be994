#pragma once

#include "core/formats/spirv/grammar.h"
#include "core/ir/arithmetic.h"
#include "core/ir/described.h"
#include "core/ir/execution_model.h"
#include "core/ir/folder.h"
#include "core/ir/source_names.h"
#include "core/ir/storage.h"
#include "core/support/error.h"

#include <mutex>
#include <optional>
#include <unordered_map>

namespace fixscope::spirv {

class Names;
class Sources;

constexpr std::size_t headerWords = 5;
/// Four times the largest id that the specification obliges anyone to accept.
constexpr Word maxId = 1U << 24U;

/// What assembly text says beyond its words. Empty for a binary module.
struct Spelling {
    /// The names that ids were typed with, from this id on. Those below were typed as numbers.
    Word firstNamedId = 0;
    std::vector<std::string> ids;
    /// By instruction.
    std::vector<InputError::Place> places;
    /// By word offset: text that we could not encode, because it is newer than the table.
    std::unordered_map<Word, std::string> unknownWords;
};

struct Instruction {
    Word opcode = 0;
    Word type = 0;
    Word result = 0;
    /// The words that follow the result.
    Words arguments;
};

/// An OpExtInst's set and number. Both are empty for any other instruction.
struct Extended {
    std::string_view set;
    const Term* term = nullptr;

    bool is(std::string_view name) const { return term != nullptr && term->name == name; }
    bool isDebugInfo() const {
        return set.starts_with("NonSemantic.") || set == "OpenCL.DebugInfo.100" ||
               set == "DebugInfo";
    }
};

/// The characters of a literal string, without its terminator.
std::string_view stringIn(Words words);

/// The words of a binary module in either byte order. Throws InputError.
std::vector<Word> wordsIn(std::string_view bytes);
inline std::string_view bytesOf(Words words) {
    return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
}

/// A SPIR-V module. Its nth operation is its nth instruction. After those comes one opaque
/// operation for each id that is used but never defined.
class Module final : public Program,
                     public Foldable,
                     public Arithmetic,
                     public Storage,
                     public Parallel,
                     public SourceNames,
                     public Described {
public:
    static constexpr Word wholeObject = ~Word{0};

    /// `words` are in this machine's byte order, header included. Throws InputError.
    explicit Module(std::vector<Word> words, Spelling spelling = {});
    ~Module() override;

    static constexpr FormatInfo formatInfo{"spirv", "SPIR-V", ";", "fixscope-spirv"};
    const FormatInfo& format() const override { return formatInfo; }
    std::string id(OperationId operation) const override;
    std::string name(OperationId operation) const override;
    std::string mnemonic(OperationId operation) const override;
    std::vector<Token> tokens(OperationId operation, Verbosity verbosity) const override;
    std::string edgeLabel(EdgeId edge) const override;
    std::uint32_t line(OperationId operation) const override;
    SourcePosition source(OperationId operation) const override;
    std::string_view sourceText(std::string_view file) const override;
    std::vector<std::string> sourceFiles() const override;
    std::vector<FunctionId> callees(OperationId operation) const override;
    Category category(OperationId operation) const override;
    bool isCommutative(OperationId operation) const override;
    std::unique_ptr<Folder> makeFolder(bool upstream) const override;
    IntegerOperation integerOperation(OperationId operation) const override;
    bool isComputation(OperationId operation) const override;
    std::unique_ptr<ExecutionModel> makeExecutionModel(bool upstream) const override;

    Role role(OperationId operation) const override;
    OperationId contentType(OperationId variable) const override;
    std::uint32_t memberCount(OperationId type) const override;
    OperationId memberType(OperationId type, std::uint32_t member) const override;
    std::string memberName(OperationId type, std::uint32_t member) const override;
    std::optional<std::uint32_t> literalIndex(OperationId index) const override;
    bool isExported(FunctionId function) const override;

    std::optional<Mention> mention(OperationId operation) const override;
    std::vector<Property> properties(OperationId operation) const override;

    Words words() const { return m_words; }
    const Spelling& spelling() const { return m_spelling; }
    /// The operations that come before the first function.
    IndexRange<OperationId> globals() const { return {0, functions.begin()->header.value}; }
    Word opcode(OperationId operation) const { return operations[operation].opcode; }
    Instruction instruction(OperationId operation) const;
    /// The offset of an instruction's first word.
    Word offset(OperationId operation) const { return m_locations[operation].offset; }
    InputError::Place place(OperationId operation) const;
    OperationId definition(Word id) const {
        return id < m_definitions.size() ? m_definitions[id] : OperationId();
    }
    /// The instruction that defines `id`, or one with opcode 0 and no arguments.
    Instruction definingInstruction(Word id) const;
    std::string idText(Word id) const;
    Extended extended(OperationId operation) const;
    /// The operands of a decoration on `target` or on one of its members, if it has it.
    std::optional<Words> decoration(OperationId target, Word decoration,
                                    Word member = wholeObject) const;
    /// The instruction that declares the type of an operation's result.
    Instruction typeOf(OperationId operation) const {
        return definingInstruction(instruction(operation).type);
    }
    const Names& names() const;
    const Sources& sources() const;

private:
    friend class Reader;

    struct Location {
        Word offset = 0;
        Word resultWords = 0;
    };
    struct Decoration {
        Word target = 0;
        Word member = wholeObject;
        /// The id of the decoration group that it applies, or else 0.
        Word group = 0;
        /// The decoration, then its operands.
        Words words;
    };

    std::span<const Decoration> decorationsOf(Word target) const;

    std::vector<Word> m_words;
    Spelling m_spelling;
    Table<OperationId, Location> m_locations;
    std::vector<OperationId> m_definitions;
    /// By operation, counting from the first that is not an instruction.
    std::vector<Word> m_undefinedIds;
    std::vector<Decoration> m_decorations;
    /// Only text needs names, so they wait until some is asked for.
    mutable std::once_flag m_namesMade;
    mutable std::unique_ptr<Names> m_names;
    mutable std::once_flag m_sourcesMade;
    mutable std::unique_ptr<Sources> m_sources;
};

} // namespace fixscope::spirv

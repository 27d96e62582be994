#include "core/formats/spirv/module.h"

#include "core/formats/spirv/names.h"
#include "core/formats/spirv/reader.h"
#include "core/formats/spirv/sources.h"

#include <algorithm>

namespace fixscope::spirv {

std::string_view stringIn(Words words) {
    const std::string_view bytes = bytesOf(words);
    return bytes.substr(0, bytes.find('\0'));
}

Module::Module(std::vector<Word> words, Spelling spelling)
    : m_words(std::move(words)), m_spelling(std::move(spelling)) {
    Reader(*this).read();
}

Module::~Module() = default;

Instruction Module::instruction(OperationId operation) const {
    if (operation.value >= m_locations.size()) {
        return {spv::OpUndef, 0, m_undefinedIds[operation.value - m_locations.size()], {}};
    }
    const auto [offset, resultWords] = m_locations[operation];
    const Words all = words().subspan(offset, m_words[offset] >> spv::WordCountShift);
    return {all[0] & spv::OpCodeMask, resultWords == 2 ? all[1] : 0,
            resultWords == 0 ? 0 : all[resultWords], all.subspan(1 + resultWords)};
}

Instruction Module::definingInstruction(Word id) const {
    const OperationId operation = definition(id);
    return operation ? instruction(operation) : Instruction();
}

InputError::Place Module::place(OperationId operation) const {
    if (operation.value < m_spelling.places.size()) {
        return m_spelling.places[operation.value];
    }
    const std::size_t word =
        operation.value < m_locations.size() ? offset(operation) : m_words.size();
    return {1, word * sizeof(Word) + 1};
}

std::uint32_t Module::line(OperationId operation) const {
    return operation.value < m_spelling.places.size()
               ? static_cast<std::uint32_t>(m_spelling.places[operation.value].line)
               : Program::line(operation);
}

std::string Module::idText(Word id) const {
    const Word named = id - m_spelling.firstNamedId;
    return '%' + (named < m_spelling.ids.size() ? m_spelling.ids[named] : std::to_string(id));
}

std::string Module::id(OperationId operation) const {
    return operations[operation].hasResult ? idText(instruction(operation).result) : std::string();
}

std::string Module::name(OperationId operation) const {
    return names().of(operation);
}

const Names& Module::names() const {
    std::call_once(m_namesMade, [this] { m_names = std::make_unique<Names>(*this); });
    return *m_names;
}

const Sources& Module::sources() const {
    std::call_once(m_sourcesMade, [this] { m_sources = std::make_unique<Sources>(*this); });
    return *m_sources;
}

SourcePosition Module::source(OperationId operation) const {
    return sources().position(operation);
}

std::string_view Module::sourceText(std::string_view file) const {
    return sources().text(file);
}

std::vector<std::string> Module::sourceFiles() const {
    return sources().files();
}

std::vector<FunctionId> Module::callees(OperationId operation) const {
    if (operations[operation].kind != OperationKind::Call ||
        opcode(operands(operation).front()) != spv::OpFunction) {
        return {};
    }
    return {functionOf(operands(operation).front())};
}

Extended Module::extended(OperationId operation) const {
    if (opcode(operation) != spv::OpExtInst &&
        opcode(operation) != newer::opExtInstWithForwardRefs) {
        return {};
    }
    const Words arguments = instruction(operation).arguments;
    if (arguments.size() < 2) {
        return {};
    }
    const Instruction imported = definingInstruction(arguments[0]);
    if (imported.opcode != spv::OpExtInstImport) {
        return {};
    }
    const std::string_view set = stringIn(imported.arguments);
    const Vocabulary* vocabulary = Vocabulary::named(set);
    return {set, vocabulary == nullptr ? nullptr : vocabulary->find(arguments[1])};
}

std::span<const Module::Decoration> Module::decorationsOf(Word target) const {
    return std::ranges::equal_range(m_decorations, target, {}, &Decoration::target);
}

std::optional<Words> Module::decoration(OperationId target, Word decoration, Word member) const {
    for (const Decoration& applied : decorationsOf(instruction(target).result)) {
        if (applied.member != member) {
            continue;
        }
        const auto candidates =
            applied.group == 0 ? std::span(&applied, 1) : decorationsOf(applied.group);
        for (const Decoration& candidate : candidates) {
            if (!candidate.words.empty() && candidate.words.front() == decoration) {
                return candidate.words.subspan(1);
            }
        }
    }
    return std::nullopt;
}

} // namespace fixscope::spirv

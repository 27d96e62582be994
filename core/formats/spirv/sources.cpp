#include "core/formats/spirv/sources.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace fixscope::spirv {
namespace {

/// The operands of a debug instruction. One that is missing reads as 0, which is no id.
class DebugOperands {
public:
    DebugOperands(const Module& module, OperationId operation) {
        if (operation && module.extended(operation).term != nullptr) {
            m_words = module.instruction(operation).arguments.subspan(2);
        }
    }

    Word operator[](std::size_t position) const {
        return position < m_words.size() ? m_words[position] : 0;
    }

private:
    Words m_words;
};

std::string_view stringNamed(const Module& module, Word id) {
    const Instruction string = module.definingInstruction(id);
    return string.opcode == spv::OpString ? stringIn(string.arguments) : std::string_view();
}

/// For SPIR-V 1.0, glslang puts its options before the text and then starts the lines again.
void dropCompilerNotes(std::string& text) {
    constexpr std::string_view restart = "\n#line 1\n";
    const std::size_t found = text.find(restart);
    if (text.starts_with("// OpModuleProcessed") && found != std::string::npos) {
        text.erase(0, found + restart.size());
    }
}

std::vector<std::uint32_t> linesWithSwitch(std::string_view text) {
    constexpr std::string_view keyword = "switch";
    std::vector<std::uint32_t> lines;
    for (std::uint32_t number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find('\n'));
        const std::string_view code = line.substr(0, line.find("//"));
        const std::size_t at = code.find(keyword);
        const std::size_t after =
            at == code.npos ? at : code.find_first_not_of(" \t", at + keyword.size());
        if (after != code.npos && code[after] == '(') {
            lines.push_back(number);
        }
        text.remove_prefix(std::min(line.size() + 1, text.size()));
    }
    return lines;
}

} // namespace

DebugBinding debugBinding(const Module& module, OperationId operation) {
    const Extended extended = module.extended(operation);
    const DebugOperands operands(module, operation);
    if (extended.is("DebugGlobalVariable")) {
        return {stringNamed(module, operands[0]), module.definition(operands[7])};
    }
    // With indices, a DebugValue is only a member of what it names.
    if (extended.is("DebugDeclare") || extended.is("DebugFunctionDefinition") ||
        (extended.is("DebugValue") && operands[3] == 0)) {
        const DebugOperands described(module, module.definition(operands[0]));
        return {stringNamed(module, described[0]), module.definition(operands[1])};
    }
    return {};
}

Sources::Sources(const Module& module) : m_module(module) {
    readTexts();
    readPositions();
}

std::size_t Sources::addFile(std::string_view name) {
    const auto [entry, isNew] = m_fileNumbers.try_emplace(name, m_files.size());
    if (isNew) {
        m_files.push_back({name, {}});
    }
    return entry->second;
}

void Sources::readTexts() {
    // The file that a continuation adds to. A text that is given twice is taken once.
    std::optional<std::size_t> open;
    const auto begin = [&](Word name, std::string_view text) {
        const std::size_t file = addFile(stringNamed(m_module, name));
        open = m_files[file].text.empty() ? std::optional(file) : std::nullopt;
        return text;
    };
    for (const OperationId operation : m_module.globals()) {
        const auto [opcode, type, result, arguments] = m_module.instruction(operation);
        const DebugOperands debug(m_module, operation);
        std::string_view text;
        if (opcode == spv::OpSource && arguments.size() > 2) {
            text = begin(arguments[2], stringIn(arguments.subspan(3)));
        } else if (opcode == spv::OpSourceContinued) {
            text = stringIn(arguments);
        } else if (m_module.extended(operation).is("DebugSource")) {
            text = begin(debug[0], stringNamed(m_module, debug[1]));
        } else if (m_module.extended(operation).is("DebugSourceContinued")) {
            text = stringNamed(m_module, debug[0]);
        }
        if (open) {
            m_files[*open].text += text;
        }
    }
    for (File& file : m_files) {
        dropCompilerNotes(file.text);
    }
}

std::optional<SourcePosition> Sources::positionSetBy(OperationId operation) const {
    if (m_module.opcode(operation) == spv::OpLine) {
        const Words arguments = m_module.instruction(operation).arguments;
        return SourcePosition{stringNamed(m_module, arguments[0]), arguments[1], arguments[2]};
    }
    const Extended extended = m_module.extended(operation);
    if (extended.is("DebugLine")) {
        const DebugOperands line(m_module, operation);
        const auto number = [&](Word id) {
            const OperationId constant = m_module.definition(id);
            return constant ? m_module.literalIndex(constant).value_or(0) : 0;
        };
        const DebugOperands source(m_module, m_module.definition(line[0]));
        return SourcePosition{stringNamed(m_module, source[0]), number(line[1]), number(line[3])};
    }
    if (m_module.opcode(operation) == spv::OpNoLine || extended.is("DebugNoLine")) {
        return SourcePosition();
    }
    return std::nullopt;
}

/// By the specification a position ends with its block. But glslang writes one only when the line
/// changes, so here it lasts to the end of the function.
void Sources::readPositions() {
    PositionId current;
    OperationId unplacedLabel;
    for (const OperationId operation : m_module.operations.ids()) {
        if (const auto position = positionSetBy(operation)) {
            current = *position ? m_positions.add(*position) : PositionId();
            if (current && m_positionOf.empty()) {
                m_positionOf = Table<OperationId, PositionId>(m_module.operations.size());
            }
            if (current) {
                addFile(position->file);
            }
        }
        const OperationKind kind = m_module.operations[operation].kind;
        unplacedLabel = kind == OperationKind::Label ? operation : unplacedLabel;
        if (current) {
            m_positionOf[operation] = current;
        }
        if (current && m_module.opcode(operation) == spv::OpSwitch && operation.value >= 2 &&
            !m_module.operands(operation).empty()) {
            placeSwitch(operation);
        }
        // A block is where its first real instruction is.
        if (current && unplacedLabel && kind != OperationKind::Label &&
            kind != OperationKind::Annotation && kind != OperationKind::Variable) {
            m_positionOf[std::exchange(unplacedLabel, {})] = current;
        }
        if (kind == OperationKind::Terminator) {
            unplacedLabel = {};
        } else if (m_module.opcode(operation) == spv::OpFunctionEnd) {
            current = {};
        }
    }
}

/// glslang gives a switch no line, so it would seem to be on that of the statement before it. It is
/// on the last line with the keyword that comes no later than its first case.
void Sources::placeSwitch(OperationId operation) {
    constexpr std::uint32_t farthestCase = 32;
    const SourcePosition inherited = m_positions[m_positionOf[operation]];
    File& file = m_files[addFile(inherited.file)];
    if (!file.switchLines) {
        file.switchLines = linesWithSwitch(file.text);
    }
    std::optional<SourcePosition> firstCase;
    for (std::uint32_t next = operation.value + 1;
         !firstCase && next < std::min(operation.value + farthestCase, m_module.operations.size());
         ++next) {
        firstCase = positionSetBy(OperationId(next));
    }
    const auto after = std::ranges::upper_bound(*file.switchLines, firstCase ? firstCase->line : 0);
    if (after == file.switchLines->begin() || firstCase->file != inherited.file ||
        after[-1] <= inherited.line ||
        std::ranges::binary_search(*file.switchLines, inherited.line)) {
        return;
    }
    // Its merge instruction and the load of its selector come just before it.
    const OperationId load(operation.value - 2);
    const bool loadsSelector =
        m_module.opcode(load) == spv::OpLoad && m_module.operands(operation).front() == load;
    const PositionId own = m_positions.add({inherited.file, after[-1]});
    for (const OperationId each :
         IndexRange<OperationId>{operation.value - (loadsSelector ? 2 : 1), operation.value + 1}) {
        m_positionOf[each] = own;
    }
}

SourcePosition Sources::position(OperationId operation) const {
    const PositionId position = m_positionOf.empty() ? PositionId() : m_positionOf[operation];
    return position ? m_positions[position] : SourcePosition();
}

std::string_view Sources::text(std::string_view file) const {
    const auto found = m_fileNumbers.find(file);
    return found == m_fileNumbers.end() ? std::string_view() : m_files[found->second].text;
}

std::vector<std::string> Sources::files() const {
    std::vector<std::string> names;
    names.reserve(m_files.size());
    for (const File& file : m_files) {
        names.emplace_back(file.name);
    }
    return names;
}

} // namespace fixscope::spirv

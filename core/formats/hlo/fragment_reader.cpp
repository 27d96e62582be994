// The part of the Reader that makes a module of a few lines or computations cut out of one.

#include "core/formats/hlo/reader.h"
#include "core/support/text.h"

#include <algorithm>
#include <fmt/format.h>

namespace fixscope::hlo {

bool Reader::beginsInstruction(Scanner ahead) {
    ahead.takeWord("ROOT");
    return !ahead.word().empty() && ahead.take('=') && skipShape(ahead) &&
           opcodeNamed(ahead.word()) != Opcode::Unknown && ahead.current() == '(';
}

void Reader::readBareInstructions() {
    m_lastNamed = FunctionId(m_module.functions.size());
    m_isBare = true;
    beginComputation(m_module.invent("fragment"), m_scanner.offset());
    const bool hasRoot = readInstructions(m_scanner.position());
    m_module.computations.back().isCutShort = !hasRoot;
    m_isBare = false;
    buildDeferred();
}

/// In a text that is meant to be whole, an undefined name is a mistake. A dump's names have a `%`,
/// and a dump that has its header but nothing before its entry was cut down to that.
bool Reader::mayBeLeftOut(std::string_view name, bool isComputation) const {
    const bool isFromDump = m_module.fileText()[m_scanner.offsetOf(name.data()) - 1] == '%';
    if (m_hasHeader) {
        return isComputation && isFromDump && m_entry == FunctionId(0);
    }
    return m_isBare || isComputation || isFromDump;
}

/// An operand that is left out may be anything. `shape` is where its shape would be written.
OperationId Reader::standInFor(std::string_view name, const char* shape) {
    Scanner before = m_scanner;
    before.seek(shape);
    Scanner ahead = before;
    const Instruction instruction{.name = sliceOf(name),
                                  .mnemonic = m_module.invent("left-out"),
                                  .offset = m_scanner.offsetOf(name.data()),
                                  .shape = skipShape(ahead) ? m_module.shapes.parse(before)
                                                            : Shapes::someArray,
                                  .hasSideEffect = true};
    const OperationId standIn = append(instruction, Opcode::Unknown, m_operands.size());
    m_instructionNames.insert(name, standIn);
    m_leftOut.push_back(name);
    return standIn;
}

/// The analyses look into the callees of these, and into the tuples that they are given. Where that
/// is not possible, the instruction is treated as one whose opcode is unknown.
void Reader::makeOpaqueIfIncomplete(Unfinished& unfinished) {
    using enum Opcode;
    const Opcode opcode = unfinished.opcode;
    const bool looksInside =
        opcode == While || opcode == Conditional || opcode == Call || opcode == AsyncStart;
    const bool lacksShape = std::ranges::any_of(
        std::span(m_operands).subspan(unfinished.firstOperand), [&](OperationId operand) {
            return m_module.opcode(operand) == Unknown &&
                   m_module.instructions[operand].shape == Shapes::someArray;
        });
    if ((std::exchange(m_lacksCallee, false) && (looksInside || opcode == Fusion)) ||
        (lacksShape && (looksInside || opcode == GetTupleElement || opcode == Tuple) &&
         unfinished.instruction.shape)) {
        unfinished.opcode = Unknown;
    }
}

void Reader::noteWhatIsLeftOut() {
    constexpr std::size_t longestName = 80;
    for (const std::string_view name : m_leftOut) {
        if (m_computationNames.find(name)) {
            m_scanner.fail(name.data(), fmt::format("no computation `{}` is defined above", name));
        }
    }
    if (!m_leftOut.empty()) {
        const std::size_t others = m_leftOut.size() - 1;
        m_module.notes.push_back(fmt::format(
            "this is a fragment: `{}`{} not defined in it, and may be or do anything",
            oneLine(m_leftOut.front(), longestName),
            others == 0
                ? " is"
                : fmt::format(" and {} more {}", others, others == 1 ? "name are" : "names are")));
    }
}

} // namespace fixscope::hlo

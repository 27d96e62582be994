#include "core/formats/hlo/reader.h"

#include <algorithm>
#include <fmt/format.h>

namespace fixscope::hlo {
namespace {

/// Few instructions are shorter. Room that is never used is never touched, and so costs nothing.
constexpr std::size_t shortInstruction = 48;

} // namespace

void Reader::read() {
    const std::size_t expected = m_module.fileText().size() / shortInstruction;
    m_module.operations.reserve(expected);
    m_module.instructions.reserve(expected);
    m_module.operandPool.reserve(2 * expected);

    readHeader();
    m_module.readStackFrames(m_scanner);
    if (!m_hasHeader && beginsInstruction(m_scanner)) {
        readBareInstructions();
    } else {
        readComputation();
    }
    while (!m_scanner.atEnd()) {
        readComputation();
    }
    noteWhatIsLeftOut();
    chooseEntry();
    m_module.link();
}

void Reader::readHeader() {
    if (!m_scanner.takeWord("HloModule")) {
        return;
    }
    m_hasHeader = true;
    m_module.moduleName = m_scanner.value();
    while (m_scanner.take(',')) {
        const std::string_view key = m_scanner.expectWord("the name of an attribute");
        m_scanner.expect('=', "after the name of an attribute");
        const std::string_view value = m_scanner.value();
        if (key == "num_partitions") {
            m_isPartitioned = value != "1";
        } else if (key == "entry_computation_layout") {
            m_entryLayout = value;
        } else if (key == "is_scheduled") {
            m_module.isScheduled = value == "true";
        } else if (key == "input_output_alias") {
            m_module.outputAliases = value;
        } else if (key == "buffer_donor") {
            m_module.bufferDonors = value;
        }
    }
}

void Reader::readComputation() {
    m_scanner.peek();
    const char* start = m_scanner.position();
    if (m_scanner.takeWord("HloModule")) {
        m_scanner.fail(start, "a second module begins here; save each in a file of its own");
    }
    const FunctionId function(m_module.functions.size());
    if (m_scanner.takeWord("ENTRY") && std::exchange(m_entry, function)) {
        m_scanner.fail(start, "this is the second ENTRY computation");
    }
    const std::string_view name = m_scanner.expectWord("the name of a computation");
    if (m_scanner.peek() == '(') {
        m_scanner.skipBrackets();
        m_scanner.expect('-', "to begin the `->` of a signature");
        m_scanner.expect('>', "to end the `->` of a signature");
        if (!skipShape(m_scanner)) {
            m_scanner.failExpecting("the shape of the computation's result");
        }
    }
    readBody(sliceOf(name), start);
    while (m_scanner.take(',')) {
        m_scanner.expectWord("the name of an attribute");
        m_scanner.expect('=', "after the name of an attribute");
        m_scanner.value();
    }

    buildDeferred();
    m_lastNamed = function;
    // Its name is entered last, so that nothing inside it can call it.
    if (!m_computationNames.insert(name, function)) {
        m_scanner.fail(name.data(), fmt::format("there is already a computation `{}`", name));
    }
}

void Reader::buildDeferred() {
    const char* end = m_scanner.position();
    while (!m_deferred.empty()) {
        const Deferred deferred = m_deferred.front();
        m_deferred.pop_front();
        if (deferred.brace == nullptr) {
            buildWrapper(deferred);
        } else {
            m_scanner.seek(deferred.brace);
            readBody(freshName("computation.anon"), deferred.brace);
        }
    }
    m_scanner.seek(end);
}

void Reader::readBody(Slice name, const char* start) {
    m_scanner.expect('{', "to begin the computation");
    beginComputation(name, m_scanner.offsetOf(start));
    readInstructions(start);
}

bool Reader::readInstructions(const char* start) {
    OperationId root;
    OperationId last;
    while (!m_scanner.take('}') && !(m_isBare && m_scanner.atEnd())) {
        if (!m_hasHeader && m_scanner.takeWord("...")) {
            continue;
        }
        const char* line = m_scanner.position();
        std::string_view word = m_scanner.expectWord("an instruction, or `}`");
        const bool isRoot = word == "ROOT" && m_scanner.peek() != '=';
        if (isRoot) {
            word = m_scanner.expectWord("the name of the root");
        }
        last = readInstruction(word, line);
        if (isRoot && std::exchange(root, last)) {
            m_scanner.fail(line, "this is the second ROOT of its computation");
        }
    }
    if (!last) {
        m_scanner.fail(start, "this computation has no instructions");
    }
    endComputation(root ? root : last);
    return bool(root);
}

/// `x = OP-start(a, b)` is short for an async-start that calls { ROOT OP(a, b) }.
void Reader::buildWrapper(const Deferred& deferred) {
    const std::uint32_t offset = m_module.instructions[deferred.start].offset;
    beginComputation(freshName("async_wrapped"), offset);
    const Slice mnemonic = m_module.invent("parameter");
    const AsyncCall call = *m_module.asyncCallOf(deferred.start);
    for (std::uint32_t number = 0; number < call.arguments.size(); ++number) {
        const OperationId argument = call.arguments[number];
        const Instruction parameter{.name = freshName("async_param"),
                                    .mnemonic = mnemonic,
                                    .offset = offset,
                                    .shape = m_module.instructions[argument].shape,
                                    .number = number};
        m_operands.push_back(append(parameter, Opcode::Parameter, m_operands.size()));
    }
    Unfinished root = deferred.wrapped;
    if (!call.result) {
        m_module.fail(deferred.start, "the shape of an asynchronous start must be a tuple of its "
                                      "operands, its result and its context");
    }
    root.instruction.shape = call.result;
    root.instruction.name = freshName(std::string(m_module.textOf(root.instruction.mnemonic)));
    endComputation(finish(root));
}

void Reader::beginComputation(Slice name, std::uint32_t offset) {
    m_instructionNames.clear();
    m_parameters.clear();
    m_prefetchesAcrossRuns = false;
    const BlockId block = m_module.blocks.add({.function = FunctionId(m_module.functions.size())});
    const OperationId header =
        append({.name = name, .offset = offset, .shape = Shapes::token}, Opcode::Header, 0);
    m_module.functions.add({.header = header, .blocks = {block.value, block.value + 1}});
}

void Reader::endComputation(OperationId root) {
    Function& function = m_module.functions.back();
    function.operations = {function.header.value, m_module.operations.size()};
    m_module.blocks.back().operations = function.operations;

    std::vector<OperationId> parameters(m_parameters.size());
    for (std::uint32_t count = 0; const OperationId parameter : m_parameters) {
        if (m_isBare) {
            m_module.instructions[parameter].number = count++; // Others may have been left out.
        }
        const std::uint32_t number = m_module.instructions[parameter].number;
        if (number >= parameters.size() || parameters[number]) {
            m_module.fail(parameter,
                          fmt::format("the parameters of `{}` must have the numbers 0 "
                                      "to {}, each once",
                                      m_module.id(function.header), parameters.size() - 1));
        }
        parameters[number] = parameter;
    }
    m_module.computations.add({root, std::move(parameters)});
}

FunctionId Reader::defer(const Deferred& deferred) {
    m_deferred.push_back(deferred);
    return FunctionId(m_module.functions.size() + m_deferred.size() - 1);
}

/// With no ENTRY, the last computation is the entry. But that is also what a dump looks like when
/// it is cut off between two computations, and then the header tells.
void Reader::chooseEntry() {
    if (!m_entry) {
        m_entry = m_lastNamed;
        Scanner layout = m_scanner;
        layout.seek(m_entryLayout.empty() ? m_scanner.position() : m_entryLayout.data());
        if (layout.take('{')) {
            const std::size_t parameters =
                m_module.shapes[m_module.shapes.parse(layout)].elements.size();
            layout.take('-');
            layout.take('>');
            const ShapeId result = m_module.shapes.parse(layout);
            const Computation& last = m_module.computations[m_entry];
            const Shape& root = m_module.shapeOf(last.root);
            if (parameters != last.parameters.size() ||
                root.structure != m_module.shapes[result].structure ||
                (root.bytes != 0 && root.bytes != m_module.shapes[result].bytes)) {
                m_scanner.failExpecting("the ENTRY computation");
            }
            m_module.notes.push_back(
                fmt::format("there is no ENTRY, so `{}` is taken for it; the file may be cut off",
                            m_module.functionName(m_entry)));
        }
    }
    m_module.functions[m_entry].isEntryPoint = true;
}

Slice Reader::sliceOf(std::string_view text) const {
    return {m_scanner.offsetOf(text.data()), static_cast<std::uint32_t>(text.size())};
}

Slice Reader::freshName(const std::string& stem) {
    std::string name;
    do {
        const std::uint32_t uses = m_stemUses[stem]++;
        name = uses == 0 ? stem : fmt::format("{}.{}", stem, uses);
    } while (m_instructionNames.find(name) || m_computationNames.find(name));
    return m_module.invent(name);
}

} // namespace fixscope::hlo

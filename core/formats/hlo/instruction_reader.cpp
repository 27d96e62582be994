// The part of the Reader that reads one instruction.

#include "core/formats/hlo/inference.h"
#include "core/formats/hlo/reader.h"

#include <algorithm>
#include <fmt/format.h>

namespace fixscope::hlo {
namespace {

OperationKind kindOf(Opcode opcode, bool hasCallees) {
    switch (opcode) {
    case Opcode::Header:
        return OperationKind::Label;
    case Opcode::Unknown:
        return OperationKind::Opaque;
    case Opcode::Constant:
        return OperationKind::Constant;
    case Opcode::Parameter:
        return OperationKind::Parameter;
    default:
        return hasCallees ? OperationKind::Call : OperationKind::Ordinary;
    }
}

/// Whether the analyses rely on its having an operand.
bool needsOperand(Opcode opcode) {
    using enum Opcode;
    return opcode == Alias || opcode == AllReduceDone || opcode == AsyncDone ||
           opcode == AsyncUpdate || opcode == Conditional || opcode == Copy || opcode == CopyDone ||
           opcode == CopyStart || opcode == GetTupleElement || opcode == RecvDone ||
           opcode == Send || opcode == TransferDone || opcode == While;
}

/// Anything but an opcode is left to the parser of shapes, which says what is wrong with it.
bool startsShape(Scanner ahead) {
    const std::string_view word = ahead.word();
    return word.empty() || ahead.current() == '[' || (word == "b" && ahead.current() == '(');
}

/// Whether `{a="1",b="2"}` sets `key` to `value`, which has its quotes.
bool setsFlag(std::string_view attributes, std::string_view key, std::string_view value) {
    const std::size_t at = attributes.find(key);
    if (at == std::string_view::npos) {
        return false;
    }
    attributes.remove_prefix(at + key.size());
    attributes.remove_prefix(std::min(attributes.find_first_not_of("= \t\r\n"), attributes.size()));
    return attributes.starts_with(value);
}

} // namespace

OperationId Reader::readInstruction(std::string_view name, const char* start) {
    m_scanner.expect('=', "after the name of an instruction");
    Unfinished unfinished = beginExpression();
    unfinished.instruction.name = sliceOf(name);
    unfinished.instruction.offset = m_scanner.offsetOf(start);
    readOperands(unfinished);
    readAttributes(unfinished);
    makeOpaqueIfIncomplete(unfinished);
    const std::string_view wrapped =
        unfinished.opcode == Opcode::AsyncStart
            ? wrappedName(m_module.textOf(unfinished.instruction.mnemonic))
            : std::string_view();
    if (!wrapped.empty()) {
        Unfinished inner = unfinished;
        inner.opcode = opcodeNamed(wrapped);
        inner.instruction.mnemonic = sliceOf(wrapped);
        unfinished.instruction.hasSideEffect = false;
        unfinished.instruction.firstCallee = static_cast<std::uint32_t>(m_module.calleePool.size());
        unfinished.instruction.calleeCount = 1;
        m_module.calleePool.push_back(
            defer({.start = OperationId(m_module.operations.size()), .wrapped = inner}));
    }
    const OperationId operation = finish(unfinished);
    if (!m_instructionNames.insert(name, operation)) {
        m_scanner.fail(name.data(), fmt::format("`{}` is already defined", name));
    }
    return operation;
}

/// Reads up to the first operand, or for an opcode that has none, up to the closing parenthesis.
Reader::Unfinished Reader::beginExpression() {
    Unfinished unfinished{.firstOperand = m_operands.size()};
    m_scanner.peek();
    unfinished.instruction.offset = m_scanner.offset();
    if (startsShape(m_scanner)) {
        unfinished.instruction.shape = m_module.shapes.parse(m_scanner);
    }
    const std::string_view mnemonic = m_scanner.expectWord("an opcode");
    unfinished.instruction.mnemonic = sliceOf(mnemonic);
    unfinished.opcode = opcodeNamed(mnemonic);
    if (unfinished.opcode == Opcode::Constant && m_scanner.peek() == '(') {
        const char* first = m_scanner.position() + 1;
        m_scanner.skipBrackets();
        m_scanner.seek(m_scanner.position() - 1);
        unfinished.instruction.literal = sliceOf({first, m_scanner.position()});
        return unfinished;
    }
    m_scanner.expect('(', "after the opcode");
    if (unfinished.opcode == Opcode::Parameter) {
        unfinished.instruction.number = m_scanner.number("the number of the parameter");
        if (m_scanner.peek() != ')') {
            m_scanner.failExpecting("`)` after the number of the parameter");
        }
    }
    return unfinished;
}

/// An operand may be an expression of its own: `add(x, negate(y))`.
void Reader::readOperands(Unfinished& outermost) {
    std::vector<Unfinished> nested;
    while (true) {
        const Unfinished& innermost = nested.empty() ? outermost : nested.back();
        if (m_scanner.take(')')) {
            if (nested.empty()) {
                return;
            }
            const std::string stem(m_module.textOf(innermost.instruction.mnemonic));
            nested.back().instruction.name = freshName(stem + ".anon");
            const OperationId finished = finish(nested.back());
            m_operands.push_back(finished);
            nested.pop_back();
            continue;
        }
        if (m_operands.size() != innermost.firstOperand) {
            m_scanner.expect(',', "or `)` after an operand");
        }
        const char* start = m_scanner.position();
        skipShape(m_scanner);
        const std::string_view name = m_scanner.expectWord("an operand");
        if (m_scanner.peek() == '(') {
            m_scanner.seek(start);
            nested.push_back(beginExpression());
        } else if (const OperationId operand = m_instructionNames.find(name)) {
            m_operands.push_back(operand);
        } else if (mayBeLeftOut(name, false) && !m_scanner.atEnd()) {
            const OperationId standIn = standInFor(name, start);
            m_operands.push_back(standIn);
        } else if (m_scanner.atEnd()) {
            m_scanner.failExpecting("the rest of the operands");
        } else {
            m_scanner.fail(name.data(),
                           fmt::format("`{}` is not defined above in this computation", name));
        }
    }
}

void Reader::readAttributes(Unfinished& unfinished) {
    const char* first = m_scanner.position();
    const char* last = first;
    m_callees.clear();
    while (m_scanner.take(',')) {
        const std::string_view key = m_scanner.expectWord("the name of an attribute");
        m_scanner.expect('=', "after the name of an attribute");
        readAttribute(unfinished, key);
        m_scanner.skipRestOfValue();
        last = m_scanner.position();
    }
    unfinished.instruction.attributes = sliceOf({first, last});
    // Older files repeat the callee on these, but only the start runs it.
    if (unfinished.opcode != Opcode::AsyncUpdate && unfinished.opcode != Opcode::AsyncDone) {
        std::erase(m_callees, FunctionId());
        unfinished.instruction.firstCallee = static_cast<std::uint32_t>(m_module.calleePool.size());
        unfinished.instruction.calleeCount = static_cast<std::uint32_t>(m_callees.size());
        m_module.calleePool.insert(m_module.calleePool.end(), m_callees.begin(), m_callees.end());
    } else {
        unfinished.instruction.hasSideEffect = false;
    }
}

void Reader::readAttribute(Unfinished& unfinished, std::string_view key) {
    Instruction& instruction = unfinished.instruction;
    if (key == "metadata") {
        instruction.metadata = m_scanner.offsetOf(m_scanner.value().data());
    } else if (key == "index" && unfinished.opcode == Opcode::GetTupleElement) {
        instruction.number = m_scanner.number("the number of an element");
        unfinished.hasNumber = true;
    } else if (key == "calls" || key == "to_apply" || key == "condition" || key == "select" ||
               key == "true_computation") {
        readCallee(0);
    } else if (key == "body" || key == "scatter" || key == "false_computation") {
        readCallee(1);
    } else if (key == "branch_computations" || key == "called_computations") {
        readCallees();
    } else if (const std::string_view value = m_scanner.value(); key == "frontend_attributes") {
        instruction.isExemptFromDce =
            setsFlag(value, "xla_disable_while_loop_dce", "\"true\"") ||
            setsFlag(value, "xla_allow_dce_side_effecting_op", "\"false\"");
    } else if (key == "output_to_operand_aliasing") {
        instruction.declaresAliases = true;
    } else if (key == "custom_call_has_side_effect" || key == "constrain_layout") {
        instruction.hasSideEffect |= value == "true";
    } else if (key == "channel_id" || key == "all_reduce_id") {
        const std::string_view wrapped = wrappedName(m_module.textOf(instruction.mnemonic));
        const Opcode opcode = wrapped.empty() ? unfinished.opcode : opcodeNamed(wrapped);
        instruction.hasSideEffect |= opcode == Opcode::Collective && !m_isPartitioned;
    } else if (key == "cross_program_prefetch_index" || key == "is_cross_program_prefetch") {
        m_prefetchesAcrossRuns |= value != "false";
    } else if (key != "control-predecessors" &&
               (unfinished.opcode == Opcode::Unknown || value.starts_with('%') ||
                value.starts_with("{%"))) {
        adoptNamedComputations(value);
    }
}

void Reader::readCallees() {
    m_scanner.expect('{', "to begin a list of computations");
    for (bool isFirst = true; !m_scanner.take('}'); isFirst = false) {
        if (!isFirst) {
            m_scanner.expect(',', "or `}` in a list of computations");
        }
        readCallee(m_callees.size());
    }
}

void Reader::readCallee(std::size_t slot) {
    FunctionId callee;
    if (m_scanner.peek() == '{') {
        callee = defer({.brace = m_scanner.position()});
        m_scanner.skipBrackets();
    } else {
        const std::string_view name = m_scanner.expectWord("the name of a computation");
        callee = m_computationNames.find(name);
        if (!callee && mayBeLeftOut(name, true) && (m_isBare || !m_scanner.atEnd())) {
            m_leftOut.push_back(name);
            m_lacksCallee = true;
            return;
        }
        if (!callee && m_scanner.atEnd()) {
            m_scanner.failExpecting("the rest of the instruction");
        }
        if (!callee) {
            m_scanner.fail(name.data(), fmt::format("no computation `{}` is defined above", name));
        }
    }
    m_callees.resize(std::max(m_callees.size(), slot + 1));
    if (m_callees[slot]) {
        m_callees.push_back(callee);
    } else {
        m_callees[slot] = callee;
    }
}

/// An attribute that we do not know may name computations. They must not be taken for unused.
void Reader::adoptNamedComputations(std::string_view value) {
    Scanner names = m_scanner;
    names.seek(value.data());
    const bool isList = names.take('{');
    do {
        if (const FunctionId callee = m_computationNames.find(names.word())) {
            m_callees.push_back(callee);
        }
    } while (isList && names.take(','));
}

OperationId Reader::finish(Unfinished& unfinished) {
    unfinished.instruction.hasSideEffect |= alwaysHasSideEffect(unfinished.opcode);
    unfinished.instruction.mayServeNextRun =
        m_prefetchesAcrossRuns && unfinished.opcode == Opcode::CopyDone;
    const OperationId operation =
        append(unfinished.instruction, unfinished.opcode, unfinished.firstOperand);
    checkCounts(operation, unfinished);
    const ShapeId shape = resultShape(m_module, operation, unfinished.instruction.shape);
    m_module.instructions[operation].shape = shape;
    if (unfinished.opcode == Opcode::Unknown &&
        opcodeNamed(m_module.mnemonic(operation)) == Opcode::Unknown) {
        noteUnknown(operation);
    } else if (unfinished.opcode == Opcode::AsyncStart) {
        beginAsyncCall(operation);
    } else if (unfinished.opcode == Opcode::AsyncUpdate || unfinished.opcode == Opcode::AsyncDone) {
        continueAsyncCall(operation);
    }
    return operation;
}

/// The shape of a start or an update is a tuple: the operands so far, the result, and a context.
void Reader::beginAsyncCall(OperationId start) {
    const auto operands = m_module.operands(start);
    const auto& state = m_module.shapeOf(start).elements;
    m_module.instructions[start].number = static_cast<std::uint32_t>(m_module.asyncCalls.size());
    m_module.asyncCalls.push_back({start,
                                   start,
                                   {operands.begin(), operands.end()},
                                   state.size() < 2 ? ShapeId() : state[1].shape});
}

void Reader::continueAsyncCall(OperationId stage) {
    const auto operands = m_module.operands(stage);
    const Opcode earlier = m_module.opcode(operands.front());
    const std::uint32_t number = earlier == Opcode::AsyncStart || earlier == Opcode::AsyncUpdate
                                     ? m_module.instructions[operands.front()].number
                                     : AsyncCall::unseen;
    m_module.instructions[stage].number = number;
    const bool isUpdate = m_module.opcode(stage) == Opcode::AsyncUpdate;
    const auto& state = m_module.shapeOf(stage).elements;
    if (number == AsyncCall::unseen || (isUpdate && state.size() < 2)) {
        return;
    }
    AsyncCall& call = m_module.asyncCalls[number];
    // An operand that the state has no place for is a buffer for the result.
    const std::size_t places = isUpdate ? m_module.shapes[state[0].shape].elements.size() : 0;
    for (const OperationId operand : operands.subspan(1)) {
        if (call.arguments.size() < places) {
            call.arguments.push_back(operand);
            call.lastBinding = stage;
        }
    }
    const auto isUnbound = [&](ShapeId shape) {
        return shape && m_module.shapes[shape].isTuple() && m_module.shapes[shape].elements.empty();
    };
    const ShapeId result = isUpdate ? state[1].shape : m_module.instructions[stage].shape;
    if (isUnbound(call.result) && !isUnbound(result)) {
        call.result = result;
        call.lastBinding = stage;
    }
}

void Reader::checkCounts(OperationId operation, const Unfinished& unfinished) {
    const std::size_t operands = m_module.operands(operation).size();
    const std::size_t callees = unfinished.instruction.calleeCount;
    const auto require = [&](bool holds, std::string_view what) {
        if (!holds && m_scanner.atEnd()) {
            m_scanner.failExpecting(what);
        }
        if (!holds) {
            m_module.fail(operation,
                          fmt::format("the {} `{}` needs {}", m_module.mnemonic(operation),
                                      m_module.id(operation), what));
        }
    };
    require(operands != 0 || !needsOperand(unfinished.opcode), "an operand");
    switch (unfinished.opcode) {
    case Opcode::GetTupleElement:
        return require(operands == 1 && unfinished.hasNumber, "one operand and `index=`");
    case Opcode::While:
        return require(operands == 1 && callees == 2, "one operand, `condition=` and `body=`");
    case Opcode::Conditional:
        return require(callees != 0 && operands == callees + 1,
                       "a selector, and a computation and an operand for each branch");
    case Opcode::Call:
        return require(callees == 1, "one computation in `to_apply=`");
    case Opcode::AsyncStart:
    case Opcode::Fusion:
        return require(callees == 1, "one computation in `calls=`");
    default:
        return;
    }
}

void Reader::noteUnknown(OperationId operation) {
    const std::string_view mnemonic = m_module.textOf(m_module.instructions[operation].mnemonic);
    if (m_unknownOpcodes.insert(mnemonic, operation)) {
        m_module.notes.push_back(fmt::format(
            "the opcode `{}` is unknown, so it is taken to use all its operands and to have a side "
            "effect",
            mnemonic));
    }
}

OperationId Reader::append(const Instruction& instruction, Opcode opcode,
                           std::size_t firstOperand) {
    const OperationId operation = m_module.operations.add(
        {static_cast<std::uint32_t>(m_module.operandPool.size()),
         BlockId(m_module.blocks.size() - 1), static_cast<std::uint16_t>(opcode),
         kindOf(opcode, instruction.calleeCount != 0), opcode != Opcode::Header});
    m_module.instructions.add(instruction);
    for (const OperationId operand : std::span(m_operands).subspan(firstOperand)) {
        m_module.operandPool.push_back(operand);
    }
    m_operands.resize(firstOperand);
    if (opcode == Opcode::Parameter) {
        m_parameters.push_back(operation);
    }
    return operation;
}

} // namespace fixscope::hlo

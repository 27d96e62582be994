#include "core/formats/spirv/reader.h"

#include <algorithm>
#include <fmt/format.h>

namespace fixscope::spirv {
namespace {

using Kind = OperationKind;

/// More notes than this say nothing new.
constexpr std::size_t maxNotes = 20;

Kind kindOf(Word opcode, bool isInFunction) {
    switch (opcode) {
    case spv::OpConstantTrue:
    case spv::OpConstantFalse:
    case spv::OpConstant:
    case spv::OpConstantComposite:
    case spv::OpConstantNull:
    case newer::opConstantCompositeReplicate:
        return Kind::Constant;
    case spv::OpVariable:
    case newer::opUntypedVariable:
        return Kind::Variable;
    case spv::OpFunction:
    case spv::OpFunctionEnd:
        return Kind::Declaration;
    case spv::OpFunctionParameter:
        return Kind::Parameter;
    case spv::OpLabel:
        return Kind::Label;
    case spv::OpPhi:
        return Kind::Phi;
    case spv::OpFunctionCall:
        return Kind::Call;
    case spv::OpLine:
    case spv::OpNoLine:
    case spv::OpNop:
    case spv::OpLoopMerge:
    case spv::OpSelectionMerge:
        return isInFunction ? Kind::Annotation : Kind::Declaration;
    case spv::OpBranch:
    case spv::OpBranchConditional:
    case spv::OpSwitch:
    case spv::OpReturn:
    case spv::OpReturnValue:
    case spv::OpKill:
    case spv::OpUnreachable:
    case spv::OpTerminateInvocation:
    case spv::OpIgnoreIntersectionKHR:
    case spv::OpTerminateRayKHR:
    case spv::OpEmitMeshTasksEXT:
    case newer::opAbort:
        return Kind::Terminator;
    default:
        return isInFunction ? Kind::Ordinary : Kind::Declaration;
    }
}

bool isType(Word opcode) {
    const Term* term = findOpcode(opcode);
    return term != nullptr && term->name.starts_with("OpType");
}

} // namespace

void Reader::read() {
    splitInstructions();
    for (const OperationId operation : m_unknownOpcodes) {
        guessResult(operation);
    }
    findBlocks();
    m_module.operandPool.reserve(m_module.m_words.size() / 2);
    for (const OperationId operation : m_module.m_locations.ids()) {
        linkOperands(operation);
    }
    for (auto count = m_module.m_undefinedIds.size(); count > 0; --count) {
        const auto end = static_cast<std::uint32_t>(m_module.operandPool.size());
        m_module.operations.add({end, {}, spv::OpUndef, Kind::Opaque, true});
    }
    for (const OperationId operation : m_module.globals()) {
        readDeclaration(operation);
    }
    std::ranges::stable_sort(m_module.m_decorations, {}, &Module::Decoration::target);
    m_lastSource = Table<BlockId, BlockId>(m_module.blocks.size());
    for (const BlockId block : m_module.blocks.ids()) {
        linkBlock(block);
    }
    m_module.linkPredecessors();
    if (m_module.notes.size() > maxNotes) {
        const std::size_t more = m_module.notes.size() - maxNotes;
        m_module.notes.resize(maxNotes);
        m_module.notes.push_back(fmt::format("There are {} more notes like these.", more));
    }
}

void Reader::splitInstructions() {
    const Words words = m_module.words();
    m_module.operations.reserve(words.size() / 3);
    m_module.m_locations.reserve(words.size() / 3);
    bool isInFunction = false;
    for (Word offset = headerWords; offset < words.size();) {
        const Word length = words[offset] >> spv::WordCountShift;
        const auto opcode = static_cast<std::uint16_t>(words[offset] & spv::OpCodeMask);
        const Term* term = findOpcode(opcode);
        const Word resultWords = term == nullptr ? 0 : term->resultWords;
        const OperationId operation = m_module.m_locations.add({offset, resultWords});
        if (length <= resultWords || length > words.size() - offset) {
            const auto what = term == nullptr ? "an instruction" : term->name;
            fail(operation, length <= resultWords
                                ? fmt::format("{} cannot be {} words long", what, length)
                                : fmt::format("the file ends in the middle of {}", what));
        }
        isInFunction = opcode == spv::OpFunction || (isInFunction && opcode != spv::OpFunctionEnd);
        const Kind kind = term == nullptr ? Kind::Opaque : kindOf(opcode, isInFunction);
        m_module.operations.add({0, {}, opcode, kind, false});
        if (term == nullptr) {
            m_unknownOpcodes.push_back(operation);
        } else if (resultWords != 0) {
            define(operation);
        }
        offset += length;
    }
}

void Reader::define(OperationId operation) {
    const Word id = m_module.instruction(operation).result;
    if (id == 0 || id > maxId) {
        fail(operation, fmt::format("the id {} is not between 1 and the limit, {}", id, maxId));
    }
    auto& definitions = m_module.m_definitions;
    if (id >= definitions.size()) {
        definitions.resize(id + std::size_t{1});
    }
    if (definitions[id]) {
        fail(operation, m_module.idText(id) + " is defined twice");
    }
    definitions[id] = operation;
    m_module.operations[operation].hasResult = true;
}

/// Every instruction puts its type and result first, and only a result can be an id that
/// nothing else defines.
void Reader::guessResult(OperationId operation) {
    const Words words = m_module.instruction(operation).arguments;
    const Word bound = std::min(m_module.words()[3], maxId);
    const auto isFresh = [&](Word id) { return id != 0 && id < bound && !m_module.definition(id); };
    const auto mayBeType = [&](Word id) {
        const Instruction definition = m_module.definingInstruction(id);
        return isType(definition.opcode) ||
               (findOpcode(definition.opcode) == nullptr && definition.type == 0);
    };
    Word& resultWords = m_module.m_locations[operation].resultWords;
    if (words.size() >= 2 && mayBeType(words[0]) && isFresh(words[1])) {
        resultWords = 2;
    } else if (!words.empty() && isFresh(words[0])) {
        resultWords = 1;
    }
    if (resultWords != 0) {
        define(operation);
    }
    noteOpaque(operation);
}

void Reader::findBlocks() {
    auto& functions = m_module.functions;
    bool isInFunction = false;
    BlockId open;
    for (const OperationId id : m_module.operations.ids()) {
        Operation& operation = m_module.operations[id];
        const bool endsFunction = operation.opcode == spv::OpFunctionEnd;
        if (operation.opcode == spv::OpFunction) {
            if (std::exchange(isInFunction, true)) {
                fail(id, "a function starts before the one above has its OpFunctionEnd");
            }
            const std::uint32_t firstBlock = m_module.blocks.size();
            functions.add({id, {id.value, id.value}, {firstBlock, firstBlock}});
        } else if (endsFunction || operation.kind == Kind::Label) {
            if (!isInFunction) {
                fail(id, "Op" + m_module.mnemonic(id) + " is outside any function");
            }
            closeBlock(std::exchange(open, {}), id);
            if (endsFunction) {
                isInFunction = false;
                functions.back().operations.last = id.value + 1;
                functions.back().blocks.last = m_module.blocks.size();
            } else {
                open = m_module.blocks.add({functions.ids().back(), {id.value, id.value}, {}, {}});
            }
        }
        operation.block = open;
        if (open && operation.kind == Kind::Terminator) {
            m_module.blocks[std::exchange(open, {})].operations.last = id.value + 1;
        }
    }
    const bool isText = !m_module.spelling().places.empty();
    const OperationId end(m_module.operations.size() - (isText ? 1 : 0));
    if (isInFunction) {
        fail(end,
             "the file ends in the middle of the function " + m_module.id(functions.back().header));
    }
    if (functions.empty()) {
        fail(end, "the module ends before its first function");
    }
}

/// A block that is still open must end in an opcode that we do not know to be a terminator.
void Reader::closeBlock(BlockId block, OperationId next) {
    if (!block) {
        return;
    }
    Operation& last = m_module.operations[OperationId(next.value - 1)];
    if (last.kind != Kind::Opaque || last.hasResult) {
        fail(next, "the block " + m_module.id(m_module.label(block)) +
                       " does not end with a branch or a return");
    }
    last.kind = Kind::Terminator;
    m_module.blocks[block].operations.last = next.value;
}

void Reader::linkOperands(OperationId id) {
    Operation& operation = m_module.operations[id];
    auto& pool = m_module.operandPool;
    operation.firstOperand = static_cast<std::uint32_t>(pool.size());
    auto operands = m_decoder.decode(id);
    if (operation.kind == Kind::Declaration) {
        return;
    }
    if (operands.size() >= 2 && operands[1].shape == Shape::ExtendedOpcode) {
        operands = operands.subspan(2);
        const Extended extended = m_module.extended(id);
        if (extended.isDebugInfo()) {
            operation.kind = Kind::Annotation;
        } else if (extended.term == nullptr) {
            operation.kind = Kind::Opaque;
            noteOpaque(id);
        }
    }
    for (const Operand& operand : operands) {
        const Word word = operand.words.front();
        const OperationId definition = m_module.definition(word);
        if (operand.shape == Shape::Id) {
            pool.push_back(definition ? definition : undefinedId(word, id));
        } else if (operand.shape == Shape::Unknown && definition &&
                   definition.value >= m_module.operations.size()) {
            pool.push_back(definition); // It stands in for an undefined id, and is added later.
        } else if (operand.shape == Shape::Unknown && definition) {
            const bool isLabel = m_module.opcode(definition) == spv::OpLabel;
            const bool isInScope = !m_module.functionOf(definition) ||
                                   m_module.functionOf(definition) == m_module.functionOf(id);
            if (isInScope && (!isLabel || operation.kind == Kind::Terminator)) {
                pool.push_back(definition);
            }
        }
    }
}

OperationId Reader::undefinedId(Word id, OperationId user) {
    const bool isCallee = m_module.operations[user].kind == Kind::Call &&
                          m_module.instruction(user).arguments.front() == id;
    if (id == 0 || id > maxId || isCallee) {
        fail(user, m_module.idText(id) + " is never defined; the file may be cut off");
    }
    m_module.notes.push_back(m_module.idText(id) +
                             " is used but never defined, so it may be anything.");
    const OperationId added(m_module.m_locations.size() + m_module.m_undefinedIds.size());
    m_module.m_undefinedIds.push_back(id);
    auto& definitions = m_module.m_definitions;
    definitions.resize(std::max(definitions.size(), id + std::size_t{1}));
    definitions[id] = added;
    return added;
}

void Reader::readDeclaration(OperationId operation) {
    const auto [opcode, type, result, words] = m_module.instruction(operation);
    auto& decorations = m_module.m_decorations;
    switch (opcode) {
    case spv::OpEntryPoint:
        if (m_module.definingInstruction(words[1]).opcode != spv::OpFunction) {
            fail(operation, "the entry point " + m_module.idText(words[1]) +
                                " is never defined; the file may be cut off");
        }
        m_module.functions[m_module.functionOf(m_module.definition(words[1]))].isEntryPoint = true;
        break;
    case spv::OpDecorate:
    case spv::OpDecorateId:
        decorations.push_back({words[0], Module::wholeObject, 0, words.subspan(1)});
        break;
    case spv::OpMemberDecorate:
        decorations.push_back({words[0], words[1], 0, words.subspan(2)});
        break;
    case spv::OpGroupDecorate:
        for (const Word target : words.subspan(1)) {
            decorations.push_back({target, Module::wholeObject, words[0], {}});
        }
        break;
    case spv::OpGroupMemberDecorate:
        for (std::size_t pair = 1; pair < words.size(); pair += 2) {
            decorations.push_back({words[pair], words[pair + 1], words[0], {}});
        }
        break;
    default:
        break;
    }
}

void Reader::linkBlock(BlockId id) {
    Block& block = m_module.blocks[id];
    for (const OperationId operation : block.operations) {
        const Word opcode = m_module.opcode(operation);
        const auto operands = m_module.operands(operation);
        if (opcode == spv::OpLoopMerge || opcode == spv::OpSelectionMerge) {
            block.merge = blockNamed(operands.front(), operation);
        } else if (opcode == spv::OpPhi) {
            if (operands.size() % 2 != 0) {
                fail(operation, "the last value of this OpPhi has no block");
            }
            for (std::size_t label = 1; label < operands.size(); label += 2) {
                blockNamed(operands[label], operation);
            }
        }
    }
    const OperationId terminator = m_module.terminator(id);
    const Word opcode = m_module.opcode(terminator);
    const bool isConditional = opcode == spv::OpBranchConditional || opcode == spv::OpSwitch;
    block.successors.first = m_module.edges.size();
    for (const OperationId operand : m_module.operands(terminator).subspan(isConditional ? 1 : 0)) {
        if (isConditional || opcode == spv::OpBranch ||
            (findOpcode(opcode) == nullptr && m_module.operations[operand].kind == Kind::Label)) {
            const BlockId target = blockNamed(operand, terminator);
            if (std::exchange(m_lastSource[target], id) != id) {
                m_module.edges.add({id, target});
            }
        }
    }
    block.successors.last = m_module.edges.size();
}

BlockId Reader::blockNamed(OperationId label, OperationId user) const {
    if (m_module.operations[label].kind != Kind::Label ||
        m_module.functionOf(label) != m_module.functionOf(user)) {
        fail(user, m_module.id(label) + " is not a block of this function");
    }
    return m_module.operations[label].block;
}

void Reader::noteOpaque(OperationId operation) {
    const std::string name = m_module.mnemonic(operation);
    if (m_opaqueNames.insert(name).second) {
        m_module.notes.push_back(name + " is not a known instruction, so it may do anything.");
    }
}

void Reader::fail(OperationId operation, const std::string& cause) const {
    throw InputError(m_module.place(operation), cause);
}

} // namespace fixscope::spirv

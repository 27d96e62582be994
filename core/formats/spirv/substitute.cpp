#include "core/formats/spirv/substitute.h"

#include "core/formats/spirv/decoder.h"
#include "core/formats/spirv/rewriting.h"

#include <algorithm>
#include <set>

namespace fixscope::spirv {
namespace {

class Substitution {
public:
    Substitution(const Module& module, const Constants& constants,
                 const Table<OperationId, ConstantId>& values)
        : m_module(module), m_constants(constants), m_values(values), m_decoder(module),
          m_words(module.words().begin(), module.words().end()), m_bound(m_words[3]),
          m_isRemoved(module.operations.size()) {
        for (std::size_t offset = headerWords; offset < m_words.size(); ++m_instructions.last) {
            offset += m_words[offset] >> spv::WordCountShift;
        }
    }

    Substituted run() && {
        survey();
        std::vector<bool> isReplaced(m_module.operations.size());
        for (const OperationId operation : m_instructions) {
            if (m_values[operation] && canDeclare(operation)) {
                isReplaced[operation.value] = true;
                m_isRemoved[operation.value] = onlyComputes(operation);
            }
        }
        // A word of an instruction that we do not know may or may not be a use.
        forEachUse(Shape::Unknown,
                   [&](OperationId used, Word& /*word*/) { m_isRemoved[used.value] = false; });
        std::vector<bool> hasChanged = m_isRemoved;
        forEachUse(Shape::Id, [&](OperationId used, Word& word) {
            if (isReplaced[used.value]) {
                word = declare(m_module.instruction(used).type, m_values[used]);
                hasChanged[used.value] = true;
            }
        });
        m_result.count = static_cast<std::size_t>(std::ranges::count(hasChanged, true));
        write();
        return std::move(m_result);
    }

private:
    using Key = std::pair<Word, ConstantId>;

    void survey() {
        std::set<Word> decorated;
        for (const OperationId operation : m_instructions) {
            const auto [opcode, type, result, arguments] = m_module.instruction(operation);
            if (opcode == spv::OpCapability) {
                m_capabilities.insert(arguments[0]);
            } else if (describes(opcode) && opcode != spv::OpName) {
                decorated.insert(arguments[0]);
            } else if (opcode == spv::OpGroupDecorate) {
                decorated.insert(arguments.begin(), arguments.end());
            } else if (m_module.operations[operation].kind == OperationKind::Constant &&
                       m_constants.declaredBy(operation) && !decorated.contains(result)) {
                m_declared.try_emplace({type, m_constants.declaredBy(operation)}, result);
            }
            m_nextId = std::max({m_nextId, m_bound, result + 1});
        }
    }

    template <typename Visit>
    void forEachUse(Shape shape, Visit visit) {
        for (const OperationId user : m_instructions) {
            if (m_module.globals().contains(user) ||
                (shape == Shape::Id && m_isRemoved[user.value])) {
                continue;
            }
            for (const Operand& operand : m_decoder.decode(user)) {
                const OperationId used = m_module.definition(operand.words.front());
                if (operand.shape == shape && used) {
                    visit(used, m_words[static_cast<std::size_t>(operand.words.data() -
                                                                 m_module.words().data())]);
                }
            }
        }
    }

    bool onlyComputes(OperationId operation) const {
        const auto [opcode, type, result, arguments] = m_module.instruction(operation);
        const bool isVolatile = opcode == spv::OpLoad && arguments.size() > 1 &&
                                (arguments[1] & spv::MemoryAccessVolatileMask) != 0;
        return opcode != spv::OpFunctionCall && opcode != spv::OpFunctionParameter && !isVolatile;
    }

    /// A module may have narrow types only to load and store them, and then no such constants.
    bool allowsConstants(ScalarType type) const {
        const bool isFloat = type.kind == ScalarType::Float;
        if (type.width == 16) {
            return m_capabilities.contains(isFloat ? spv::CapabilityFloat16 : spv::CapabilityInt16);
        }
        return type.width != 8 || m_capabilities.contains(spv::CapabilityInt8);
    }

    /// The type and value of each member. Empty for a scalar, and for a value that misfits its
    /// type.
    std::vector<Key> membersOf(const Key& key) const {
        const OperationId type = m_module.definition(key.first);
        const auto values = m_constants.members(key.second);
        std::vector<Key> members;
        if (type && m_module.memberCount(type) == values.size() &&
            values.size() < spv::OpCodeMask - 2) {
            for (std::uint32_t member = 0; member < values.size(); ++member) {
                const OperationId memberType = m_module.memberType(type, member);
                members.emplace_back(memberType ? m_module.instruction(memberType).result : 0,
                                     values[member]);
            }
        }
        return members;
    }

    std::optional<ScalarType> scalarType(Word type) const {
        const Instruction declaration = m_module.definingInstruction(type);
        return ScalarType::declaredBy(declaration.opcode, declaration.arguments);
    }

    bool canDeclare(OperationId operation) {
        const Key whole{m_module.instruction(operation).type, m_values[operation]};
        const auto [verdict, isNew] = m_canDeclare.try_emplace(whole, true);
        for (std::vector pending{whole}; isNew && verdict->second && !pending.empty();) {
            const Key key = pending.back();
            pending.pop_back();
            const std::vector<Key> members = membersOf(key);
            const auto type = scalarType(key.first);
            verdict->second = !members.empty() || (m_constants.scalar(key.second) != nullptr &&
                                                   type && allowsConstants(*type));
            pending.insert(pending.end(), members.begin(), members.end());
        }
        return verdict->second;
    }

    /// The id of a constant, which is added after its members unless the module has it.
    Word declare(Word type, ConstantId value) {
        for (std::vector<Key> pending{{type, value}}; !pending.empty();) {
            const Key key = pending.back();
            if (m_declared.contains(key)) {
                pending.pop_back();
                continue;
            }
            std::vector<Word> operands{key.first, m_nextId};
            for (const Key& member : membersOf(key)) {
                const auto found = m_declared.find(member);
                found == m_declared.end() ? pending.push_back(member)
                                          : operands.push_back(found->second);
            }
            if (pending.back() == key) {
                appendConstant(m_added, std::move(operands), key.second);
                m_declared[key] = m_nextId++;
                ++m_addedCount;
            }
        }
        return m_declared[{type, value}];
    }

    /// `operands` are the type, the id and any members.
    void appendConstant(std::vector<Word>& words, std::vector<Word> operands,
                        ConstantId value) const {
        if (m_constants.scalar(value) == nullptr) {
            return append(words, spv::OpConstantComposite, operands);
        }
        const Scalar scalar =
            Scalar::fromBits(*scalarType(operands[0]), m_constants.scalar(value)->bits);
        if (scalar.type.kind == ScalarType::Boolean) {
            return append(words, scalar.bits != 0 ? spv::OpConstantTrue : spv::OpConstantFalse,
                          operands);
        }
        scalar.appendTo(operands);
        append(words, spv::OpConstant, operands);
    }

    bool isFrozen(OperationId operation) const {
        return operation &&
               isIn(m_module.opcode(operation), spv::OpSpecConstantTrue, spv::OpSpecConstant) &&
               m_constants.declaredBy(operation);
    }

    bool isGone(Word id) const {
        const OperationId operation = m_module.definition(id);
        return operation && m_isRemoved[operation.value];
    }

    void write() {
        // A line marker just before the first function belongs to it.
        std::uint32_t constantsEnd = m_module.globals().last;
        while (constantsEnd > 0 && m_module.opcode(OperationId(constantsEnd - 1)) == spv::OpLine) {
            --constantsEnd;
        }
        auto& [words, origins, count] = m_result;
        words.assign(m_words.begin(), m_words.begin() + headerWords);
        words[3] = m_addedCount == 0 ? m_bound : m_nextId;
        for (const OperationId operation : m_instructions) {
            if (operation.value == constantsEnd) {
                words.insert(words.end(), m_added.begin(), m_added.end());
                origins.resize(origins.size() + m_addedCount);
            }
            const auto [opcode, type, result, arguments] = m_module.instruction(operation);
            const bool setsFrozen = opcode == spv::OpDecorate &&
                                    arguments[1] == spv::DecorationSpecId &&
                                    isFrozen(m_module.definition(arguments[0]));
            if (m_isRemoved[operation.value] || setsFrozen ||
                (describes(opcode) && isGone(arguments[0]))) {
                continue;
            }
            origins.push_back(operation);
            const Words all = Words(m_words).subspan(m_module.offset(operation));
            const Words operands = all.subspan(1, (all[0] >> spv::WordCountShift) - 1);
            if (isFrozen(operation)) {
                appendConstant(words, {type, result}, m_constants.declaredBy(operation));
                ++count;
            } else if (opcode == spv::OpGroupDecorate) {
                std::vector<Word> kept(operands.begin(), operands.end());
                std::erase_if(kept, [&](Word id) { return isGone(id); });
                append(words, opcode, kept);
            } else {
                append(words, opcode, operands);
            }
        }
    }

    const Module& m_module;
    const Constants& m_constants;
    const Table<OperationId, ConstantId>& m_values;
    Decoder m_decoder;
    /// The module's words, with the uses replaced in place.
    std::vector<Word> m_words;
    Word m_bound;
    Word m_nextId = 1;
    IndexRange<OperationId> m_instructions;
    std::vector<bool> m_isRemoved;
    std::set<Word> m_capabilities;
    std::map<Key, bool> m_canDeclare;
    std::map<Key, Word> m_declared;
    std::vector<Word> m_added;
    std::size_t m_addedCount = 0;
    Substituted m_result;
};

} // namespace

Substituted substitute(const Module& module, const Constants& constants,
                       const Table<OperationId, ConstantId>& values) {
    if (!module.spelling().unknownWords.empty()) {
        throw InputError("the text has names that are too new to be written as a binary module");
    }
    return Substitution(module, constants, values).run();
}

} // namespace fixscope::spirv

#include "core/formats/spirv/constants.h"

#include <algorithm>
#include <tuple>

namespace fixscope::spirv {
namespace {

/// Specializing replaces only scalars, so a composite is fixed if all of its members are.
bool mayBeFixed(const Module& module, OperationId operation) {
    return module.operations[operation].kind == OperationKind::Constant ||
           module.opcode(operation) == spv::OpSpecConstantComposite;
}

} // namespace

bool Constants::Constant::operator<(const Constant& other) const {
    const auto key = [](const Constant& constant) {
        const auto& [type, bits] = constant.scalar;
        return std::tie(bits, type.kind, type.width, type.isSigned, constant.isNull,
                        constant.members);
    };
    return key(*this) < key(other);
}

Constants::Constants(const Module& module, bool keepNullsApart)
    : m_module(module), m_globals(module.globals().size()), m_hasTriedZero(m_globals.size()) {
    for (const OperationId operation : module.globals()) {
        if (mayBeFixed(module, operation)) {
            m_globals[operation] = evaluate(operation, keepNullsApart);
        }
    }
}

ConstantId Constants::declaredBy(OperationId operation) const {
    const bool isConstant =
        m_module.globals().contains(operation) &&
        (mayBeFixed(m_module, operation) || isSpecializable(m_module.opcode(operation)));
    return isConstant ? m_globals[operation] : ConstantId();
}

ConstantId Constants::parse(Word type, std::string_view text) {
    const auto lane = laneType(type);
    std::vector<ConstantId> lanes;
    constexpr std::string_view punctuation = "{}, ";
    for (std::size_t start = text.find_first_not_of(punctuation); lane && start < text.size();) {
        const std::size_t end = text.find_first_of(punctuation, start);
        const std::string_view word = text.substr(start, end - start);
        std::optional<Scalar> scalar = Scalar::parse(word, *lane);
        if (lane->kind == ScalarType::Boolean && (word == "true" || word == "false")) {
            scalar = Scalar::fromBoolean(word == "true");
        }
        lanes.push_back(scalar ? add(*scalar) : ConstantId());
        start = text.find_first_not_of(punctuation, end);
    }
    const std::size_t count = memberCount(m_module.definingInstruction(type));
    if (lanes.size() != std::max<std::size_t>(count, 1)) {
        return {};
    }
    return count == 0 ? lanes.front() : add(std::move(lanes));
}

std::optional<ScalarType> Constants::laneType(Word type) const {
    Instruction declaration = m_module.definingInstruction(type);
    if (declaration.opcode == spv::OpTypeVector) {
        declaration = m_module.definingInstruction(declaration.arguments.front());
    }
    return ScalarType::declaredBy(declaration.opcode, declaration.arguments);
}

ConstantId Constants::evaluate(OperationId operation, bool keepNullsApart) {
    const auto [opcode, type, result, arguments] = m_module.instruction(operation);
    switch (opcode) {
    case spv::OpConstantTrue:
    case spv::OpConstantFalse:
        return add(Scalar::fromBoolean(opcode == spv::OpConstantTrue));
    case spv::OpConstant: {
        const auto scalarType = laneType(type);
        return scalarType ? add(Scalar::fromWords(*scalarType, arguments)) : ConstantId();
    }
    case spv::OpConstantNull: {
        const ConstantId zero = zeroOf(type);
        if (!zero || !keepNullsApart) {
            return zero;
        }
        Constant null = *m_constants[zero];
        null.isNull = true;
        return intern(std::move(null));
    }
    case newer::opConstantCompositeReplicate:
        return addRepeated(type, declaredBy(m_module.definition(arguments.front())));
    default: {
        // A cooperative matrix is written with one member, which stands for all of them.
        if (memberCount(m_module.definingInstruction(type)) != arguments.size()) {
            return {};
        }
        std::vector<ConstantId> members;
        for (const Word member : arguments) {
            members.push_back(declaredBy(m_module.definition(member)));
        }
        return add(std::move(members));
    }
    }
}

/// 0 for a type that is not a composite of known length.
std::size_t Constants::memberCount(const Instruction& type) const {
    switch (type.opcode) {
    case spv::OpTypeVector:
    case spv::OpTypeMatrix:
        return type.arguments[1];
    case spv::OpTypeArray: {
        const Scalar* length = scalar(declaredBy(m_module.definition(type.arguments[1])));
        return length == nullptr ? 0 : length->bits;
    }
    case spv::OpTypeStruct:
        return type.arguments.size();
    default:
        return 0;
    }
}

ConstantId Constants::zeroOf(Word type) {
    const OperationId root = m_module.definition(type);
    if (!m_module.globals().contains(root)) {
        return {};
    }
    for (std::vector<OperationId> pending{root}; !pending.empty();) {
        const OperationId next = pending.back();
        if (m_hasTriedZero[next.value]) {
            pending.pop_back();
            continue;
        }
        const Instruction declaration = m_module.instruction(next);
        const bool isStruct = declaration.opcode == spv::OpTypeStruct;
        const std::size_t memberTypes = memberCount(declaration) == 0 ? 0
                                        : isStruct                    ? declaration.arguments.size()
                                                                      : 1;
        std::vector<ConstantId> members;
        for (const Word memberType : declaration.arguments.first(memberTypes)) {
            // A member's type is declared before it is used, so this cannot go round in circles.
            const OperationId member = m_module.definition(memberType);
            members.push_back(member < next ? m_globals[member] : ConstantId());
            if (member < next && !m_hasTriedZero[member.value]) {
                pending.push_back(member);
            }
        }
        if (pending.back() != next) {
            continue;
        }
        if (const auto scalar = ScalarType::declaredBy(declaration.opcode, declaration.arguments)) {
            m_globals[next] = add(Scalar{*scalar, 0});
        } else if (!members.empty()) {
            m_globals[next] = isStruct ? add(members) : addRepeated(declaration.result, members[0]);
        }
        m_hasTriedZero[next.value] = true;
    }
    return m_globals[root];
}

bool Constants::hasRoomFor(std::size_t memberCount) const {
    constexpr std::size_t longestVector = 16;
    return memberCount <= longestVector ||
           (memberCount <= maxScalars && m_memberCount < maxMembers);
}

ConstantId Constants::add(std::vector<ConstantId> members) {
    if (!hasRoomFor(members.size())) {
        return {};
    }
    std::size_t scalarCount = 0;
    for (const ConstantId member : members) {
        if (!member) {
            return {};
        }
        scalarCount += m_constants[member]->scalarCount;
    }
    const bool fits = scalarCount != 0 && scalarCount <= maxScalars;
    return fits ? intern({{}, std::move(members), scalarCount}) : ConstantId();
}

ConstantId Constants::addRepeated(Word type, ConstantId member) {
    const std::size_t count = memberCount(m_module.definingInstruction(type));
    return hasRoomFor(count) ? add(std::vector(count, member)) : ConstantId();
}

ConstantId Constants::intern(Constant constant) {
    const auto [entry, isNew] = m_ids.try_emplace(std::move(constant));
    if (isNew) {
        m_memberCount += entry->first.members.size();
        entry->second = m_constants.add(&entry->first);
    }
    return entry->second;
}

const Scalar* Constants::scalar(ConstantId constant) const {
    return constant && members(constant).empty() ? &m_constants[constant]->scalar : nullptr;
}

std::span<const ConstantId> Constants::members(ConstantId constant) const {
    return constant ? m_constants[constant]->members : std::span<const ConstantId>();
}

std::string Constants::text(ConstantId constant, std::size_t limit) const {
    std::string text;
    // For each composite that is open, the members that are still to print.
    std::vector<std::span<const ConstantId>> open{{&constant, 1}};
    while (!open.empty()) {
        if (open.back().empty()) {
            open.pop_back();
            text += open.empty() ? "" : "}";
            continue;
        }
        text += text.empty() || text.back() == '{' ? "" : ", ";
        if (text.size() > limit) {
            return text + "…}";
        }
        const ConstantId next = open.back().front();
        open.back() = open.back().subspan(1);
        if (const Scalar* leaf = scalar(next)) {
            text += leaf->text();
        } else {
            text += '{';
            open.push_back(members(next));
        }
    }
    return text;
}

} // namespace fixscope::spirv

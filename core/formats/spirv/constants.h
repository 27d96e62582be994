#pragma once

#include "core/formats/spirv/module.h"
#include "core/formats/spirv/scalar.h"

#include <map>

namespace fixscope::spirv {

constexpr bool isSpecializable(Word opcode) {
    return isIn(opcode, spv::OpSpecConstantTrue, spv::OpSpecConstantOp);
}

/// Interns constants by value, starting with those that a module declares.
class Constants {
public:
    /// A constant with more scalars than this is treated as varying.
    static constexpr std::size_t maxScalars = 1U << 16U;
    /// So are further long ones, once all together have this many members. One short instruction
    /// can make the longest, so without this a small module could fill the memory.
    static constexpr std::size_t maxMembers = 1U << 24U;

    /// With `keepNullsApart`, an OpConstantNull differs from a zero that is written out.
    Constants(const Module& module, bool keepNullsApart);

    /// None unless `operation` is a constant whose value is fixed, and that we can represent.
    ConstantId declaredBy(OperationId operation) const;
    /// Fixes the value of a specialization constant.
    void specialize(OperationId operation, ConstantId value) { m_globals[operation] = value; }
    /// Reads a scalar or a vector of `type`, as text() writes it. None if it is not one.
    ConstantId parse(Word type, std::string_view text);
    /// The type of a scalar, or of a vector's components.
    std::optional<ScalarType> laneType(Word type) const;

    ConstantId add(Scalar scalar) { return intern({scalar, {}, 1}); }
    /// None if any member is.
    ConstantId add(std::vector<ConstantId> members);
    /// A vector, matrix, array or struct of `type` with every member the same.
    ConstantId addRepeated(Word type, ConstantId member);

    /// Null for a composite, and for none.
    const Scalar* scalar(ConstantId constant) const;
    /// Empty for a scalar, and for none. Valid for as long as this object.
    std::span<const ConstantId> members(ConstantId constant) const;
    /// Stops with an ellipsis once the text is longer than `limit`.
    std::string text(ConstantId constant, std::size_t limit) const;

private:
    struct Constant {
        Scalar scalar;
        std::vector<ConstantId> members;
        std::size_t scalarCount = 0;
        bool isNull = false;

        bool operator<(const Constant& other) const;
    };

    bool hasRoomFor(std::size_t memberCount) const;
    ConstantId intern(Constant constant);
    ConstantId evaluate(OperationId operation, bool keepNullsApart);
    ConstantId zeroOf(Word type);
    std::size_t memberCount(const Instruction& type) const;

    const Module& m_module;
    std::map<Constant, ConstantId> m_ids;
    Table<ConstantId, const Constant*> m_constants;
    /// By global operation: the value of a constant, or the zero of a type once it is needed.
    Table<OperationId, ConstantId> m_globals;
    /// The types whose zero has been looked for.
    std::vector<bool> m_hasTriedZero;
    std::size_t m_memberCount = 0;
};

/// The constants of a Folder that a Module made.
const Constants& constantsOf(const Folder& folder);

} // namespace fixscope::spirv

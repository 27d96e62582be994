#pragma once

#include "core/ir/program.h"
#include "core/support/error.h"

#include <memory>
#include <optional>

namespace fixscope {

/// A constant that a Folder has interned: equal constants have equal ids.
using ConstantId = Index<struct ConstantTag>;

/// What a format's operations compute. It is all that constant propagation asks of a format.
class Folder {
public:
    struct Result {
        /// None unless the result is one constant for all that the varying operands may be.
        ConstantId constant = {};
        /// The format gives these operands no defined result, as for a division by zero.
        bool undefined = false;
    };

    /// Whether an operation's result can be computed from its operands at all, or why not.
    enum class Nature : std::uint8_t {
        Computed,
        ReadsMemory,
        Address,
        Undefined,
        Specializable, ///< A constant that the application may still replace.
        Unfoldable,
    };

    Folder() = default;
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    virtual ~Folder() = default;

    virtual Nature nature(OperationId operation) const = 0;
    /// The value of an operation of kind Constant, or of a Specializable one that has been set.
    /// None if we cannot represent it.
    virtual ConstantId literal(OperationId operation) = 0;
    /// `operands` runs parallel to the operation's operands, with none for each that varies.
    virtual Result fold(OperationId operation, std::span<const ConstantId> operands) = 0;
    /// The edge that `block` leaves by when its condition is `condition`. None if we cannot tell.
    virtual EdgeId takenEdge(BlockId block, ConstantId condition) const = 0;
    /// Stops with an ellipsis once the text is longer than `limit`.
    virtual std::string text(ConstantId constant, std::size_t limit) const = 0;

    /// Whether an operand is an undef that may be taken for whatever suits, as LLVM's sccp takes
    /// it.
    virtual bool isWildcard(OperationId /*operand*/) const { return false; }

    /// Reads what text() writes, as a value for the result of `operation`. None if it is not one.
    virtual ConstantId parse(OperationId /*operation*/, std::string_view /*text*/) { return {}; }
    /// Sets Specializable constants, each by ID=VALUE. Throws InputError.
    virtual void specialize(std::span<const std::string> /*settings*/) {
        throw InputError("this format has no specialization constants to set");
    }

    // Only a format that is a Storage needs these, for variables that are cut into members.

    /// None if there is no such member.
    virtual ConstantId member(ConstantId /*composite*/, std::uint32_t /*index*/) const {
        return {};
    }
    virtual ConstantId compose(std::span<const ConstantId> /*members*/) { return {}; }
    virtual std::optional<std::uint32_t> asIndex(ConstantId /*constant*/) const { return {}; }
};

/// Implemented by the Programs on which constant propagation can run.
class Foldable {
public:
    /// With `upstream`, the folder leaves alone what the format's own compiler never folds.
    virtual std::unique_ptr<Folder> makeFolder(bool upstream) const = 0;

protected:
    ~Foldable() = default;
};

} // namespace fixscope

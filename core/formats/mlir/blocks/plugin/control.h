#pragma once

// What MLIR's interfaces say of control flow.

#include <llvm/ADT/PointerUnion.h>
#include <mlir/IR/Operation.h>

namespace fixscope::mlir::blocks {

/// Where control goes: to a block, or on after the operation that owns the region.
using Target = llvm::PointerUnion<::mlir::Block*, ::mlir::Operation*>;

struct Jump {
    Target target;
    /// Each argument or result there that gets a value, and the operand that gives it.
    llvm::SmallVector<std::pair<::mlir::Value, ::mlir::OpOperand*>> passed = {};
};

/// Whether the interfaces tell how control enters its regions and leaves every one of their blocks.
bool hasKnownRegions(::mlir::Operation& operation);

/// The ways on from a terminator, or from an operation with regions. Unless it has successors, the
/// regions that it enters or leaves must be known.
llvm::SmallVector<Jump> jumpsOf(::mlir::Operation& operation, bool isTrusted);
/// The one target that it takes when one of its operands is a constant. Null if we cannot tell.
Target targetFor(::mlir::Operation& operation, unsigned operand, ::mlir::Attribute constant);

} // namespace fixscope::mlir::blocks

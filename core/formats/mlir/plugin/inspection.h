#pragma once

// Questions about MLIR's objects that are safe to ask of a module that was never verified.

#include <mlir/IR/Operation.h>

namespace fixscope::mlir {

/// It may be a property or an attribute. Null if there is none.
::mlir::Attribute findAttribute(::mlir::Operation& operation, llvm::StringRef name);
/// Whether it is registered and meets its own rules, without which its interfaces are not safe to
/// ask. It does not look at the operations in its regions.
bool isValid(::mlir::Operation& operation);
/// As the file writes it, but for a tensor's encoding. A vast type gives only its kind.
std::string typeText(::mlir::Type type);

} // namespace fixscope::mlir

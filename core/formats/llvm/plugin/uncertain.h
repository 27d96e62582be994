#pragma once

#include <llvm/ADT/ArrayRef.h>

namespace llvm {
class Constant;
class Instruction;
} // namespace llvm

namespace fixscope::llvm_ir {

/// LLVM's folder may give any value that the program is allowed to have, and so overlooks flags
/// such as `nsw`. This tells whether its `result` is one choice among several: the operands break
/// what a flag promises, which makes poison, or the function's mode may flush a denormal.
bool isUncertain(const ::llvm::Instruction& instruction,
                 ::llvm::ArrayRef<::llvm::Constant*> operands, const ::llvm::Constant& result);

/// Whether it calls a floating-point intrinsic whose result for these operands is the same on every
/// machine. LLVM's folder counts none as such.
bool isExactIntrinsic(const ::llvm::Instruction& instruction,
                      ::llvm::ArrayRef<::llvm::Constant*> operands);

} // namespace fixscope::llvm_ir

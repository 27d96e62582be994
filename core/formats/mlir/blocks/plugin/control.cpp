#include "core/formats/mlir/blocks/plugin/control.h"

#include "core/formats/mlir/plugin/inspection.h"

#include <mlir/Interfaces/ControlFlowInterfaces.h>

namespace fixscope::mlir::blocks {
namespace {

using RegionBranch = ::mlir::RegionBranchOpInterface;
using RegionTerminator = ::mlir::RegionBranchTerminatorOpInterface;

llvm::SmallVector<::mlir::RegionSuccessor>
regionSuccessors(::mlir::Operation& operation, llvm::ArrayRef<::mlir::Attribute> constants) {
    llvm::SmallVector<::mlir::RegionSuccessor> successors;
    if (operation.getNumRegions() != 0) {
        llvm::cast<RegionBranch>(operation).getEntrySuccessorRegions(constants, successors);
    } else {
        llvm::cast<RegionTerminator>(operation).getSuccessorRegions(constants, successors);
    }
    return successors;
}

Target targetOf(::mlir::Operation& from, const ::mlir::RegionSuccessor& successor) {
    if (::mlir::Region* region = successor.getSuccessor(); region != nullptr && !region->empty()) {
        return &region->front();
    }
    return from.getNumRegions() != 0 ? &from : from.getParentOp();
}

void pass(Jump& jump, ::mlir::ValueRange inputs, ::mlir::OperandRange operands) {
    for (unsigned at = 0; inputs.size() == operands.size() && at < inputs.size(); ++at) {
        // An operation such as async.execute wraps what it passes on.
        if (inputs[at].getType() == operands[at].getType()) {
            jump.passed.emplace_back(inputs[at], operands.getBase() + at);
        }
    }
}

} // namespace

bool hasKnownRegions(::mlir::Operation& operation) {
    if (!llvm::isa<RegionBranch>(operation)) {
        return false;
    }
    for (::mlir::Region& region : operation.getRegions()) {
        for (::mlir::Block& block : region) {
            ::mlir::Operation* last = block.empty() ? nullptr : &block.back();
            if (last == nullptr || last->getNumRegions() != 0 ||
                (last->getNumSuccessors() == 0 &&
                 (!llvm::isa<RegionTerminator>(last) || !isValid(*last)))) {
                return false;
            }
        }
    }
    return isValid(operation);
}

llvm::SmallVector<Jump> jumpsOf(::mlir::Operation& operation, bool isTrusted) {
    llvm::SmallVector<Jump> jumps;
    if (operation.getNumSuccessors() != 0) {
        auto branch = isTrusted ? llvm::dyn_cast<::mlir::BranchOpInterface>(operation) : nullptr;
        for (unsigned number = 0; number < operation.getNumSuccessors(); ++number) {
            ::mlir::Block* block = operation.getSuccessor(number);
            jumps.push_back({block});
            if (branch) {
                const ::mlir::SuccessorOperands operands = branch.getSuccessorOperands(number);
                pass(jumps.back(),
                     block->getArguments().drop_front(
                         std::min(operands.getProducedOperandCount(), block->getNumArguments())),
                     operands.getForwardedOperands());
            }
        }
        return jumps;
    }
    const llvm::SmallVector<::mlir::Attribute> unknown(operation.getNumOperands());
    for (const ::mlir::RegionSuccessor& successor : regionSuccessors(operation, unknown)) {
        jumps.push_back({targetOf(operation, successor)});
        const bool enters = operation.getNumRegions() != 0;
        pass(jumps.back(), successor.getSuccessorInputs(),
             enters ? llvm::cast<RegionBranch>(operation).getEntrySuccessorOperands(successor)
                    : llvm::cast<RegionTerminator>(operation).getSuccessorOperands(successor));
    }
    return jumps;
}

Target targetFor(::mlir::Operation& operation, unsigned operand, ::mlir::Attribute constant) {
    llvm::SmallVector<::mlir::Attribute> constants(operation.getNumOperands());
    constants[operand] = constant;
    if (operation.getNumSuccessors() != 0) {
        auto branch = llvm::dyn_cast<::mlir::BranchOpInterface>(operation);
        return branch ? branch.getSuccessorForOperands(constants) : nullptr;
    }
    const auto successors = regionSuccessors(operation, constants);
    return successors.size() == 1 ? targetOf(operation, successors.front()) : nullptr;
}

} // namespace fixscope::mlir::blocks

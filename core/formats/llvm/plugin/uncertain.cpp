#include "core/formats/llvm/plugin/uncertain.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

namespace fixscope::llvm_ir {
namespace {

using ::llvm::APInt;

/// For an instruction of one operand, `x` and `y` are the same.
bool breaksIntegerFlag(const ::llvm::Instruction& instruction, const APInt& x, const APInt& y) {
    using ::llvm::Instruction;
    using Checked = APInt (APInt::*)(const APInt&, bool&) const;
    const auto wraps = [&](Checked asSigned, Checked asUnsigned) {
        bool wrapsSigned = false;
        bool wrapsUnsigned = false;
        std::ignore = (x.*asSigned)(y, wrapsSigned);
        std::ignore = (x.*asUnsigned)(y, wrapsUnsigned);
        return (wrapsSigned && instruction.hasNoSignedWrap()) ||
               (wrapsUnsigned && instruction.hasNoUnsignedWrap());
    };
    const unsigned width = instruction.getType()->getScalarSizeInBits();
    switch (instruction.getOpcode()) {
    case Instruction::Add:
        return wraps(&APInt::sadd_ov, &APInt::uadd_ov);
    case Instruction::Sub:
        return wraps(&APInt::ssub_ov, &APInt::usub_ov);
    case Instruction::Mul:
        return wraps(&APInt::smul_ov, &APInt::umul_ov);
    case Instruction::Shl:
        return wraps(&APInt::sshl_ov, &APInt::ushl_ov);
    case Instruction::Trunc:
        return (instruction.hasNoSignedWrap() && !x.isSignedIntN(width)) ||
               (instruction.hasNoUnsignedWrap() && !x.isIntN(width));
    // Each of the rest can have but one flag: exact, disjoint, samesign or nneg.
    case Instruction::UDiv:
        return y.isZero() || !x.urem(y).isZero();
    case Instruction::SDiv:
        return y.isZero() || !x.srem(y).isZero();
    case Instruction::LShr:
    case Instruction::AShr:
        return y.ugt(x.countr_zero());
    case Instruction::Or:
        return x.intersects(y);
    case Instruction::ICmp:
        return x.isNegative() != y.isNegative();
    case Instruction::ZExt:
    case Instruction::UIToFP:
        return x.isNegative();
    default:
        return false;
    }
}

bool isUncertainFloat(const ::llvm::Instruction& instruction, const ::llvm::APFloat& number) {
    // Which NaN an intrinsic gives is up to the machine.
    if (number.isNaN() && ::llvm::isa<::llvm::CallBase>(instruction) &&
        instruction.getType()->isFPOrFPVectorTy()) {
        return true;
    }
    const bool hasFlags = ::llvm::isa<::llvm::FPMathOperator>(instruction);
    if (hasFlags && ((number.isNaN() && instruction.hasNoNaNs()) ||
                     (number.isInfinity() && instruction.hasNoInfs()))) {
        return true;
    }
    // The folder heeds the mode itself for arithmetic and comparisons.
    return number.isDenormal() &&
           ::llvm::isa<::llvm::FPExtInst, ::llvm::FPTruncInst, ::llvm::CallBase>(instruction) &&
           instruction.getFunction()->getDenormalMode(number.getSemantics()) !=
               ::llvm::DenormalMode::getIEEE();
}

/// A scalar is its own lane. Null if there is no such lane, or it is not a `Number`.
template <typename Number>
const Number* laneOf(const ::llvm::Constant& constant, unsigned lane) {
    const ::llvm::Type& type = *constant.getType();
    return ::llvm::dyn_cast_or_null<Number>(::llvm::isa<::llvm::FixedVectorType>(type)
                                                ? constant.getAggregateElement(lane)
                                            : type.isVectorTy() ? constant.getSplatValue()
                                                                : &constant);
}

unsigned laneCount(const ::llvm::Constant& constant) {
    const auto* vector = ::llvm::dyn_cast<::llvm::FixedVectorType>(constant.getType());
    return vector == nullptr ? 1 : vector->getNumElements();
}

} // namespace

bool isUncertain(const ::llvm::Instruction& instruction,
                 ::llvm::ArrayRef<::llvm::Constant*> operands, const ::llvm::Constant& result) {
    const bool hasFlags = instruction.hasPoisonGeneratingFlags();
    if (!hasFlags && !::llvm::isa<::llvm::CastInst, ::llvm::CallBase>(instruction)) {
        return false;
    }
    for (unsigned lane = 0; hasFlags && lane < laneCount(result); ++lane) {
        const auto* x = laneOf<::llvm::ConstantInt>(*operands.front(), lane);
        const auto* y = laneOf<::llvm::ConstantInt>(*operands.back(), lane);
        if (x != nullptr && y != nullptr &&
            breaksIntegerFlag(instruction, x->getValue(), y->getValue())) {
            return true;
        }
    }
    const auto* call = ::llvm::dyn_cast<::llvm::CallBase>(&instruction);
    const auto promised = call == nullptr ? std::nullopt : call->getRange();
    for (unsigned lane = 0; promised && lane < laneCount(result); ++lane) {
        const auto* number = laneOf<::llvm::ConstantInt>(result, lane);
        if (number != nullptr && !promised->contains(number->getValue())) {
            return true;
        }
    }
    const auto holdsUncertainFloat = [&](const ::llvm::Constant* constant) {
        for (unsigned lane = 0; lane < laneCount(*constant); ++lane) {
            const auto* number = laneOf<::llvm::ConstantFP>(*constant, lane);
            if (number != nullptr && isUncertainFloat(instruction, number->getValueAPF())) {
                return true;
            }
        }
        return false;
    };
    return holdsUncertainFloat(&result) || ::llvm::any_of(operands, holdsUncertainFloat);
}

bool isExactIntrinsic(const ::llvm::Instruction& instruction,
                      ::llvm::ArrayRef<::llvm::Constant*> operands) {
    namespace intrinsic = ::llvm::Intrinsic;
    const auto* call = ::llvm::dyn_cast<::llvm::IntrinsicInst>(&instruction);
    if (call == nullptr || !::llvm::isa<::llvm::FPMathOperator>(call) || call->hasApproxFunc() ||
        call->hasAllowReassoc() || call->hasAllowContract() || call->hasAllowReciprocal() ||
        call->hasNoSignedZeros() || call->hasMetadata(::llvm::LLVMContext::MD_fpmath)) {
        return false;
    }
    const intrinsic::ID id = call->getIntrinsicID();
    if (id == intrinsic::minnum || id == intrinsic::maxnum) {
        // Of two zeros with different signs, these may give either.
        for (unsigned lane = 0; lane < laneCount(*operands[0]); ++lane) {
            const auto* x = laneOf<::llvm::ConstantFP>(*operands[0], lane);
            const auto* y = laneOf<::llvm::ConstantFP>(*operands[1], lane);
            if (x == nullptr || y == nullptr || (x != y && x->isZero() && y->isZero())) {
                return false;
            }
        }
        return true;
    }
    return ::llvm::is_contained(
        {intrinsic::fabs, intrinsic::copysign, intrinsic::sqrt, intrinsic::fma, intrinsic::floor,
         intrinsic::ceil, intrinsic::trunc, intrinsic::round, intrinsic::roundeven, intrinsic::rint,
         intrinsic::nearbyint, intrinsic::minimum, intrinsic::maximum, intrinsic::ldexp},
        id);
}

} // namespace fixscope::llvm_ir

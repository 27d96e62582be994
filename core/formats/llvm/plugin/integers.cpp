// What LLVM's instructions do to integers and booleans.

#include "core/formats/llvm/plugin/module.h"

#include <llvm/IR/ConstantRange.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

namespace fixscope::llvm_ir {
namespace {

IntegerOperation::Kind integerKind(const ::llvm::Instruction& instruction) {
    using enum IntegerOperation::Kind;
    using ::llvm::Instruction;
    if (const auto* test = ::llvm::dyn_cast<::llvm::ICmpInst>(&instruction)) {
        // These are in the order of LLVM's predicates, whose signed ones repeat the unsigned ones.
        constexpr std::array tests{Equal, NotEqual, Greater, GreaterOrEqual, Less, LessOrEqual};
        return tests[test->getUnsignedPredicate() - ::llvm::CmpInst::ICMP_EQ];
    }
    constexpr auto kinds = std::to_array<std::pair<unsigned, IntegerOperation::Kind>>({
        // clang-format off
        {Instruction::SExt, Resize}, {Instruction::Trunc, Resize}, {Instruction::ZExt, ZeroExtend},
        {Instruction::Select, Select}, {Instruction::Add, Add}, {Instruction::Sub, Subtract},
        {Instruction::Mul, Multiply}, {Instruction::SDiv, Divide}, {Instruction::UDiv, Divide},
        {Instruction::SRem, Remainder}, {Instruction::URem, Remainder},
        {Instruction::And, And}, {Instruction::Or, Or}, {Instruction::Xor, Xor},
        // clang-format on
    });
    const auto* known =
        std::ranges::find_if(kinds, [&](auto row) { return row.first == instruction.getOpcode(); });
    return known == kinds.end() ? Unknown : known->second;
}

/// What `!range` or a `range` attribute promises.
std::optional<::llvm::ConstantRange> promisedRange(const ::llvm::Value& value) {
    if (const auto* argument = ::llvm::dyn_cast<::llvm::Argument>(&value)) {
        return argument->getRange();
    }
    const auto* instruction = ::llvm::dyn_cast<::llvm::Instruction>(&value);
    if (const ::llvm::MDNode* range =
            instruction == nullptr ? nullptr
                                   : instruction->getMetadata(::llvm::LLVMContext::MD_range)) {
        return ::llvm::getConstantRangeFromMetadata(*range);
    }
    const auto* call = ::llvm::dyn_cast<::llvm::CallBase>(&value);
    return call == nullptr ? std::nullopt : call->getRange();
}

} // namespace

IntegerOperation Module::integerOperation(OperationId operation) const {
    const ::llvm::Value& result = value(operation);
    const auto* type = ::llvm::dyn_cast<::llvm::IntegerType>(result.getType());
    if (type == nullptr || type->getBitWidth() > 64) {
        return {};
    }
    IntegerOperation meaning{.width = static_cast<std::uint8_t>(type->getBitWidth())};
    if (const auto* number = ::llvm::dyn_cast<::llvm::ConstantInt>(&result)) {
        meaning.kind = IntegerOperation::Kind::Literal;
        meaning.literal = number->isOne() ? 1 : number->getSExtValue();
    } else if (const auto* instruction = ::llvm::dyn_cast<::llvm::Instruction>(&result)) {
        const auto* test = ::llvm::dyn_cast<::llvm::ICmpInst>(instruction);
        meaning.kind = integerKind(*instruction);
        meaning.isUnsigned = test != nullptr
                                 ? test->isUnsigned()
                                 : instruction->getOpcode() == ::llvm::Instruction::UDiv ||
                                       instruction->getOpcode() == ::llvm::Instruction::URem;
    }
    const auto* flagged = ::llvm::dyn_cast<::llvm::OverflowingBinaryOperator>(&result);
    const auto* truncation = ::llvm::dyn_cast<::llvm::TruncInst>(&result);
    meaning.neverWraps =
        meaning.width > 1 && ((flagged != nullptr && flagged->hasNoSignedWrap()) ||
                              (truncation != nullptr && truncation->hasNoSignedWrap()));
    if (const auto range = promisedRange(result);
        range && meaning.width > 1 && !range->isEmptySet()) {
        meaning.least = range->getSignedMin().getSExtValue();
        meaning.greatest = range->getSignedMax().getSExtValue();
    }
    return meaning;
}

} // namespace fixscope::llvm_ir

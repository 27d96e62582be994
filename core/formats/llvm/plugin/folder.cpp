// What LLVM's instructions compute, by LLVM's own constant folder.

#include "core/formats/llvm/plugin/module.h"
#include "core/formats/llvm/plugin/uncertain.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace fixscope::llvm_ir {
namespace {

/// Whether a constant is one value. An undef may be another at each use, so it is not.
bool isDefinite(const ::llvm::Constant& whole) {
    if (::llvm::isa<::llvm::ConstantInt, ::llvm::GlobalValue>(whole)) {
        return true;
    }
    ::llvm::SmallPtrSet<const ::llvm::Constant*, 8> seen;
    for (std::vector<const ::llvm::Constant*> pending{&whole}; !pending.empty();) {
        const ::llvm::Constant* constant = pending.back();
        pending.pop_back();
        if (::llvm::isa<::llvm::UndefValue>(constant)) {
            return false;
        }
        if (::llvm::isa<::llvm::ConstantAggregate, ::llvm::ConstantExpr>(constant) &&
            seen.insert(constant).second) {
            for (const ::llvm::Value* part : constant->operand_values()) {
                pending.push_back(::llvm::cast<::llvm::Constant>(part));
            }
        }
    }
    return true;
}

/// A few bytes can name a type of gigabytes, and the folder would build a constant of it.
bool isSmall(::llvm::Type* type, const ::llvm::DataLayout& layout) {
    constexpr std::uint64_t widestInteger = 4096;
    constexpr std::uint64_t mostElements = 4096;
    if (type->isIntegerTy() || !type->isSized()) {
        return type->getScalarSizeInBits() <= widestInteger;
    }
    const auto* vector = ::llvm::dyn_cast<::llvm::FixedVectorType>(type);
    return layout.getTypeSizeInBits(type).getKnownMinValue() <= 64 * mostElements &&
           type->getScalarSizeInBits() <= widestInteger &&
           (vector == nullptr || vector->getNumElements() <= mostElements);
}

bool readsConstantGlobal(const ::llvm::LoadInst& load) {
    const auto* global = ::llvm::dyn_cast<::llvm::GlobalVariable>(
        ::llvm::getUnderlyingObject(load.getPointerOperand()));
    return !load.isVolatile() && global != nullptr && global->isConstant();
}

class InstructionFolder final : public Folder {
public:
    InstructionFolder(const Module& module, bool isUpstream)
        : m_module(module), m_isUpstream(isUpstream) {}

    Nature nature(OperationId operation) const override {
        using namespace ::llvm;
        const ::llvm::Value& value = m_module.value(operation);
        if (const auto* load = dyn_cast<LoadInst>(&value)) {
            return readsConstantGlobal(*load) ? Nature::Computed : Nature::ReadsMemory;
        }
        if (isa<AllocaInst, GlobalValue>(value)) {
            return Nature::Address;
        }
        if (isa<Constant>(value)) {
            return Nature::Undefined;
        }
        if (isa<AtomicRMWInst, AtomicCmpXchgInst, VAArgInst>(value)) {
            return Nature::ReadsMemory;
        }
        const bool computes =
            isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, FreezeInst,
                GetElementPtrInst, ExtractElementInst, InsertElementInst, ShuffleVectorInst,
                ExtractValueInst, InsertValueInst>(value);
        return computes || isArithmeticCall(value) ? Nature::Computed : Nature::Unfoldable;
    }

    bool isWildcard(OperationId operand) const override {
        return m_isUpstream && ::llvm::isa<::llvm::UndefValue>(m_module.value(operand));
    }

    ConstantId literal(OperationId operation) override {
        return intern(::llvm::dyn_cast<::llvm::Constant>(&m_module.value(operation)));
    }

    Result fold(OperationId operation, std::span<const ConstantId> operands) override {
        auto& instruction = ::llvm::cast<::llvm::Instruction>(m_module.value(operation));
        const auto held = m_module.lock();
        if ((m_module.hasInventedTypes &&
             ::llvm::isa<::llvm::GetElementPtrInst, ::llvm::LoadInst>(instruction)) ||
            !isSmall(instruction.getType(), instruction.getDataLayout()) ||
            (!operands.empty() && ::llvm::isa<::llvm::CastInst, ::llvm::CallBase>(instruction) &&
             !isSmall(instruction.getOperand(0)->getType(), instruction.getDataLayout()))) {
            return {};
        }
        if (::llvm::is_contained(operands, ConstantId())) {
            return {absorb(instruction, operands)};
        }
        ::llvm::SmallVector<::llvm::Constant*> constants;
        for (const ConstantId operand : operands) {
            constants.push_back(m_constants[operand]);
        }
        if (const auto* call = ::llvm::dyn_cast<::llvm::CallBase>(&instruction)) {
            if (constants.size() != call->arg_size()) {
                return {};
            }
            constants.push_back(call->getCalledFunction());
        }
        ::llvm::Constant* result = ::llvm::ConstantFoldInstOperands(
            &instruction, constants, instruction.getDataLayout(), nullptr,
            /*AllowNonDeterministic=*/m_isUpstream || isExactIntrinsic(instruction, constants));
        // A number that only the linker will know is of no use, and a chain of them grows without
        // end.
        if (::llvm::isa_and_nonnull<::llvm::ConstantExpr>(result) &&
            !result->getType()->isPointerTy()) {
            return {};
        }
        if (!m_isUpstream && result != nullptr && isUncertain(instruction, constants, *result)) {
            return {{}, true};
        }
        return {intern(result), ::llvm::isa_and_nonnull<::llvm::UndefValue>(result)};
    }

    EdgeId takenEdge(BlockId block, ConstantId condition) const override {
        const ::llvm::Value& last = m_module.value(m_module.terminator(block));
        const auto* number = ::llvm::dyn_cast<::llvm::ConstantInt>(m_constants[condition]);
        const auto* address = ::llvm::dyn_cast<::llvm::BlockAddress>(m_constants[condition]);
        const ::llvm::BasicBlock* target = nullptr;
        if (const auto* branch = ::llvm::dyn_cast<::llvm::BranchInst>(&last); branch && number) {
            target = branch->getSuccessor(number->isOne() ? 0 : 1);
        } else if (const auto* choice = ::llvm::dyn_cast<::llvm::SwitchInst>(&last);
                   choice && number) {
            target = choice->findCaseValue(number)->getCaseSuccessor();
        } else if (address != nullptr) {
            target = address->getBasicBlock();
        }
        return target == nullptr
                   ? EdgeId()
                   : m_module.edgeBetween(block,
                                          m_module.operations[m_module.operationOf(*target)].block);
    }

    std::string text(ConstantId constant, std::size_t limit) const override {
        return m_module.constantText(*m_constants[constant], limit);
    }

private:
    /// The result where it is the same for all that the varying operands may be.
    ConstantId absorb(const ::llvm::Instruction& instruction,
                      std::span<const ConstantId> operands) {
        if (::llvm::isa<::llvm::SelectInst>(instruction)) {
            const ::llvm::Constant* condition = operands[0] ? m_constants[operands[0]] : nullptr;
            if (condition != nullptr && (condition->isAllOnesValue() || condition->isNullValue())) {
                return operands[condition->isNullValue() ? 2 : 1];
            }
            // LLVM's sccp takes an undef for whatever the other arm is.
            for (const unsigned arm : {1U, 2U}) {
                if (m_isUpstream && ::llvm::isa<::llvm::UndefValue>(instruction.getOperand(arm))) {
                    return operands[3 - arm];
                }
            }
            return operands[1] == operands[2] ? operands[1] : ConstantId();
        }
        if (!instruction.isBinaryOp() || (!operands[0] && !operands[1])) {
            return {};
        }
        const ConstantId known = operands[0] ? operands[0] : operands[1];
        const ::llvm::Constant* absorber =
            ::llvm::ConstantExpr::getBinOpAbsorber(instruction.getOpcode(), instruction.getType());
        const bool startsFromZero = (instruction.isShift() || instruction.isIntDivRem()) &&
                                    operands[0] && m_constants[known]->isNullValue();
        return m_constants[known] == absorber || startsFromZero ? known : ConstantId();
    }

    ConstantId intern(::llvm::Constant* constant) {
        if (constant == nullptr ||
            (m_module.hasInventedTypes && ::llvm::isa<::llvm::ConstantExpr>(constant))) {
            return {};
        }
        const auto [known, isNew] = m_ids.try_emplace(constant);
        if (isNew && isDefinite(*constant)) {
            known->second = m_constants.add(constant);
        }
        return known->second;
    }

    const Module& m_module;
    bool m_isUpstream;
    Table<ConstantId, ::llvm::Constant*> m_constants;
    ::llvm::DenseMap<::llvm::Constant*, ConstantId> m_ids;
};

} // namespace

bool Module::isComputation(OperationId operation) const {
    return InstructionFolder(*this, false).nature(operation) == Folder::Nature::Computed;
}

std::unique_ptr<Folder> Module::makeFolder(bool upstream) const {
    return std::make_unique<InstructionFolder>(*this, upstream);
}

} // namespace fixscope::llvm_ir

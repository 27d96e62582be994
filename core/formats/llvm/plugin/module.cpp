#include "core/formats/llvm/plugin/module.h"

#include <algorithm>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace fixscope::llvm_ir {
namespace {

constexpr std::size_t bytesPerOperation = 48;

OperationKind kindOf(const ::llvm::Instruction& instruction) {
    if (instruction.isTerminator()) {
        return OperationKind::Terminator;
    }
    switch (instruction.getOpcode()) {
    case ::llvm::Instruction::PHI:
        return OperationKind::Phi;
    case ::llvm::Instruction::Alloca:
        return OperationKind::Variable;
    case ::llvm::Instruction::Call:
        if (::llvm::isa<::llvm::DbgInfoIntrinsic>(instruction)) {
            return OperationKind::Annotation;
        }
        return isArithmeticCall(instruction) ? OperationKind::Ordinary : OperationKind::Call;
    default:
        return OperationKind::Ordinary;
    }
}

} // namespace

bool isArithmeticCall(const ::llvm::Value& value) {
    const auto* call = ::llvm::dyn_cast<::llvm::IntrinsicInst>(&value);
    return call != nullptr && call->doesNotAccessMemory() && !call->isConvergent() &&
           !call->hasOperandBundles() && call->getIntrinsicID() != ::llvm::Intrinsic::is_constant &&
           ::llvm::canConstantFoldCallTo(call, call->getCalledFunction());
}

Module::Module(std::unique_ptr<::llvm::LLVMContext> context, std::unique_ptr<::llvm::Module> module,
               std::string text)
    : m_context(std::move(context)), m_module(std::move(module)), m_text(std::move(text)) {
    // Counting the instructions would take longer than a guess that is somewhat off.
    const std::size_t expected = m_text.size() / bytesPerOperation;
    m_operations.reserve(static_cast<unsigned>(expected));
    operations.reserve(expected);
    m_values.reserve(expected);
    for (::llvm::GlobalVariable& global : m_module->globals()) {
        add(global, OperationKind::Constant);
    }
    for (::llvm::Function& function : *m_module) {
        addFunction(function);
    }

    // Every instruction has its id by now, so operands can name those further on.
    m_firstConstant = operations.size();
    for (const OperationId operation : IndexRange<OperationId>{0, m_firstConstant}) {
        operations[operation].firstOperand = static_cast<std::uint32_t>(operandPool.size());
        if (auto* instruction = ::llvm::dyn_cast<::llvm::Instruction>(m_values[operation])) {
            addOperands(*instruction);
        }
    }
    for (const OperationId constant : IndexRange<OperationId>{m_firstConstant, operations.size()}) {
        operations[constant].firstOperand = static_cast<std::uint32_t>(operandPool.size());
    }
    m_lastSource = Table<BlockId, BlockId>(blocks.size());
    for (const BlockId block : blocks.ids()) {
        addEdges(block);
    }
    linkPredecessors();
}

Module::~Module() = default;

OperationId Module::add(::llvm::Value& value, OperationKind kind, BlockId block) {
    m_values.add(&value);
    const bool hasResult = !value.getType()->isVoidTy();
    const OperationId operation =
        operations.add({0, block, static_cast<std::uint16_t>(value.getValueID()), kind, hasResult});
    if (hasResult) {
        m_operations[&value] = operation;
    }
    return operation;
}

void Module::addFunction(::llvm::Function& function) {
    const FunctionId id(functions.size());
    const OperationId header = add(function, OperationKind::Declaration);
    if (!function.isDeclaration()) {
        for (::llvm::Argument& argument : function.args()) {
            add(argument, OperationKind::Parameter);
        }
    }
    const std::uint32_t firstBlock = blocks.size();
    for (::llvm::BasicBlock& code : function) {
        const BlockId block = blocks.add({id});
        const OperationId label = add(code, OperationKind::Label, block);
        for (::llvm::Instruction& instruction : code) {
            add(instruction, kindOf(instruction), block);
        }
        blocks[block].operations = {label.value, operations.size()};
    }
    const auto convention = function.getCallingConv();
    const bool isKernel = convention == ::llvm::CallingConv::AMDGPU_KERNEL ||
                          convention == ::llvm::CallingConv::SPIR_KERNEL ||
                          convention == ::llvm::CallingConv::PTX_Kernel;
    functions.add({.header = header,
                   .operations = {header.value, operations.size()},
                   .blocks = {firstBlock, blocks.size()},
                   .isEntryPoint = isKernel || function.getName() == "main"});
}

void Module::addOperands(::llvm::Instruction& instruction) {
    const auto addOperand = [&](::llvm::Value* operand) {
        if (const OperationId known = operationOf(*operand)) {
            operandPool.push_back(known);
        } else if (!::llvm::isa<::llvm::MetadataAsValue>(operand)) {
            operandPool.push_back(add(*operand, OperationKind::Constant));
        }
    };
    if (const auto* phi = ::llvm::dyn_cast<::llvm::PHINode>(&instruction)) {
        for (const ::llvm::Use& input : phi->incoming_values()) {
            addOperand(input);
            addOperand(phi->getIncomingBlock(input));
        }
        return;
    }
    // From LLVM 22 on, the values of a switch's cases are not among its operands.
    if (auto* choice = ::llvm::dyn_cast<::llvm::SwitchInst>(&instruction)) {
        addOperand(choice->getCondition());
        addOperand(choice->getDefaultDest());
        for (const auto& arm : choice->cases()) {
            addOperand(arm.getCaseValue());
            addOperand(arm.getCaseSuccessor());
        }
        return;
    }
    const auto first = static_cast<std::ptrdiff_t>(operandPool.size());
    const unsigned count = instruction.getNumOperands() - (isArithmeticCall(instruction) ? 1 : 0);
    for (unsigned position = 0; position < count; ++position) {
        addOperand(instruction.getOperand(position));
    }
    // A terminator's first operand is taken for its condition, which an invoke's argument is not.
    if (instruction.isTerminator() &&
        !::llvm::isa<::llvm::BranchInst, ::llvm::IndirectBrInst>(instruction)) {
        std::stable_partition(
            operandPool.begin() + first, operandPool.end(),
            [&](OperationId used) { return operations[used].kind == OperationKind::Label; });
    }
}

void Module::addEdges(BlockId block) {
    const auto& last = ::llvm::cast<::llvm::Instruction>(value(terminator(block)));
    const std::uint32_t first = edges.size();
    for (unsigned position = 0; position < last.getNumSuccessors(); ++position) {
        const BlockId target = operations[operationOf(*last.getSuccessor(position))].block;
        if (std::exchange(m_lastSource[target], block) != block) {
            edges.add({block, target});
        }
    }
    blocks[block].successors = {first, edges.size()};
}

std::vector<FunctionId> Module::callees(OperationId operation) const {
    const auto* call = ::llvm::dyn_cast<::llvm::CallBase>(&value(operation));
    const ::llvm::Function* callee = call == nullptr ? nullptr : call->getCalledFunction();
    if (callee == nullptr) {
        return {};
    }
    return {functionOf(operationOf(*callee))};
}

} // namespace fixscope::llvm_ir

#include "core/formats/llvm/plugin/module.h"
#include "core/support/real_text.h"
#include "core/support/text.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

namespace fixscope::llvm_ir {
namespace {

using ::llvm::dyn_cast;
using ::llvm::isa;

constexpr std::size_t briefOperands = 6;
constexpr std::size_t briefLength = 28;

std::string floatText(const ::llvm::ConstantFP& constant) {
    const ::llvm::APFloat& number = constant.getValueAPF();
    if (constant.getType()->isDoubleTy()) {
        return realText(number.convertToDouble());
    }
    if (constant.getType()->getScalarSizeInBits() <= 32) {
        return realText(number.convertToFloat());
    }
    ::llvm::SmallString<48> digits;
    number.toString(digits);
    return digits.str().lower() +
           (digits.find_first_of(".EnN") == ::llvm::StringRef::npos ? ".0" : "");
}

std::string scalarText(const ::llvm::Constant& constant) {
    if (const auto* integer = dyn_cast<::llvm::ConstantInt>(&constant)) {
        if (integer->getBitWidth() == 1) {
            return integer->isOne() ? "true" : "false";
        }
        return ::llvm::toString(integer->getValue(), 10, true);
    }
    if (const auto* number = dyn_cast<::llvm::ConstantFP>(&constant)) {
        return floatText(*number);
    }
    std::string text;
    ::llvm::raw_string_ostream stream(text);
    constant.printAsOperand(stream, false);
    return text;
}

/// 0 for what is not printed member by member.
std::uint64_t memberCount(const ::llvm::Constant& constant) {
    const ::llvm::Type* type = constant.getType();
    if (isa<::llvm::UndefValue, ::llvm::ConstantExpr>(constant)) {
        return 0;
    }
    if (const auto* vector = dyn_cast<::llvm::FixedVectorType>(type)) {
        return vector->getNumElements();
    }
    // The zeros of a vast array take no room in the file, but would here.
    constexpr std::uint64_t mostZeros = 64;
    const std::uint64_t count = type->isArrayTy()    ? type->getArrayNumElements()
                                : type->isStructTy() ? type->getStructNumElements()
                                                     : 0;
    return constant.isNullValue() && (count > mostZeros || type->isArrayTy()) ? 0 : count;
}

class InstructionPrinter {
public:
    InstructionPrinter(const Module& module, Verbosity verbosity)
        : m_module(module), m_isBrief(verbosity == Verbosity::Brief) {}

    std::vector<Token> print(OperationId operation) && {
        const ::llvm::Value& value = m_module.value(operation);
        if (const auto* function = dyn_cast<::llvm::Function>(&value)) {
            add(TokenKind::Opcode, function->isDeclaration() ? "declare " : "define ");
            addValue(value, false);
        } else if (isa<::llvm::BasicBlock>(value)) {
            addValue(value, false);
            add(TokenKind::Plain, ":");
        } else if (m_module.isImplicit(operation)) {
            addValue(value, true);
        } else {
            if (m_module.operations[operation].hasResult) {
                addValue(value, false);
                add(TokenKind::Plain, " = ");
            }
            add(TokenKind::Opcode, m_module.mnemonic(operation));
            if (const auto* instruction = dyn_cast<::llvm::Instruction>(&value)) {
                addModifiers(*instruction);
                addOperands(*instruction);
            } else if (const auto* global = dyn_cast<::llvm::GlobalVariable>(&value)) {
                addType(*global->getValueType(), true);
            } else {
                addType(*value.getType(), true);
            }
        }
        return std::move(m_tokens);
    }

private:
    void add(TokenKind kind, std::string text, OperationId target = {}) {
        m_tokens.push_back({kind, std::move(text), target});
    }
    void addWord(TokenKind kind, ::llvm::StringRef word) {
        add(TokenKind::Plain, " ");
        add(kind, word.str());
    }
    void addType(const ::llvm::Type& type, bool isTelling) {
        if (isTelling || !m_isBrief) {
            addWord(TokenKind::Faint,
                    oneLine(typeText(type), m_isBrief ? briefLength : std::string::npos));
        }
    }

    void addValue(const ::llvm::Value& value, bool isTyped) {
        const OperationId operation = m_module.operationOf(value);
        if (isTyped && !m_isBrief && !value.getType()->isLabelTy()) {
            add(TokenKind::Faint, oneLine(typeText(*value.getType())) + ' ');
        }
        const auto* constant = dyn_cast<::llvm::Constant>(&value);
        if (constant != nullptr && !isa<::llvm::GlobalValue>(value)) {
            add(TokenKind::Literal,
                m_module.constantText(*constant, m_isBrief ? briefLength : std::string::npos),
                operation);
        } else if (!operation) {
            add(TokenKind::Faint, "metadata");
        } else {
            const bool isFriendly = m_isBrief || isa<::llvm::Function>(value);
            add(TokenKind::Name, isFriendly ? m_module.name(operation) : m_module.id(operation),
                operation);
        }
    }

    /// What stands between the opcode and the operands.
    void addModifiers(const ::llvm::Instruction& instruction) {
        if (!m_isBrief && isa<::llvm::OverflowingBinaryOperator>(instruction)) {
            for (const auto& [flag, isSet] : {std::pair("nuw", instruction.hasNoUnsignedWrap()),
                                              std::pair("nsw", instruction.hasNoSignedWrap())}) {
                if (isSet) {
                    addWord(TokenKind::Faint, flag);
                }
            }
        }
        if (instruction.isVolatile()) {
            addWord(TokenKind::Faint, "volatile");
        }
        if (const auto* comparison = dyn_cast<::llvm::CmpInst>(&instruction)) {
            addWord(TokenKind::Opcode,
                    ::llvm::CmpInst::getPredicateName(comparison->getPredicate()));
        } else if (const auto* update = dyn_cast<::llvm::AtomicRMWInst>(&instruction)) {
            addWord(TokenKind::Opcode,
                    ::llvm::AtomicRMWInst::getOperationName(update->getOperation()));
        } else if (const auto* address = dyn_cast<::llvm::GetElementPtrInst>(&instruction)) {
            addType(*address->getSourceElementType(), true);
            add(TokenKind::Plain, ",");

        } else if (const auto* slot = dyn_cast<::llvm::AllocaInst>(&instruction)) {
            addType(*slot->getAllocatedType(), true);
        } else if (isa<::llvm::LoadInst, ::llvm::PHINode, ::llvm::CallBase>(instruction)) {
            addType(*instruction.getType(), false);
        }
    }

    void addOperands(const ::llvm::Instruction& instruction) {
        if (const auto* phi = dyn_cast<::llvm::PHINode>(&instruction)) {
            addList(phi->incoming_values(), " ", [&](const ::llvm::Use& input) {
                add(TokenKind::Plain, "[");
                addValue(*input, false);
                add(TokenKind::Plain, ", ");
                addValue(*phi->getIncomingBlock(input), false);
                add(TokenKind::Plain, "]");
            });
            return;
        }
        std::vector<const ::llvm::Value*> values(instruction.value_op_begin(),
                                                 instruction.value_op_end());
        const auto addTyped = [&](const ::llvm::Value* value) { addValue(*value, true); };
        if (const auto* call = dyn_cast<::llvm::CallBase>(&instruction)) {
            add(TokenKind::Plain, " ");
            addValue(*call->getCalledOperand(), false);
            add(TokenKind::Plain, "(");
            addList(call->args(), "", addTyped);
            add(TokenKind::Plain, ")");
            std::erase_if(values,
                          [](const auto* value) { return !isa<::llvm::BasicBlock>(value); });
        } else if (isa<::llvm::BranchInst>(instruction) && values.size() == 3) {
            std::swap(values[1], values[2]); // LLVM keeps the targets last first.
        } else if (const auto* choice = dyn_cast<::llvm::SwitchInst>(&instruction)) {
            values = {choice->getCondition(), choice->getDefaultDest()};
            for (const auto& arm : choice->cases()) {
                values.insert(values.end(), {arm.getCaseValue(), arm.getCaseSuccessor()});
            }
        } else if (const auto* slot = dyn_cast<::llvm::AllocaInst>(&instruction)) {
            values.resize(slot->isArrayAllocation() ? 1 : 0);
        } else if (const auto* shuffle = dyn_cast<::llvm::ShuffleVectorInst>(&instruction)) {
            values.push_back(shuffle->getShuffleMaskForBitcode());
        }
        addList(values, " ", addTyped);
        if (isa<::llvm::CastInst>(instruction)) {
            addWord(TokenKind::Faint, "to");
            addType(*instruction.getType(), true);
        }
        const auto* extraction = dyn_cast<::llvm::ExtractValueInst>(&instruction);
        const auto* insertion = dyn_cast<::llvm::InsertValueInst>(&instruction);
        if (extraction != nullptr || insertion != nullptr) {
            addList(extraction != nullptr ? extraction->getIndices() : insertion->getIndices(),
                    ", ", [&](unsigned index) { add(TokenKind::Literal, std::to_string(index)); });
        }
    }

    template <typename Items, typename AddItem>
    void addList(const Items& items, const char* opening, AddItem addItem) {
        std::size_t listed = 0;
        for (const auto& item : items) {
            add(TokenKind::Plain, listed == 0 ? opening : ", ");
            if (m_isBrief && listed == briefOperands) {
                add(TokenKind::Faint, "…");
                return;
            }
            addItem(item);
            ++listed;
        }
    }

    const Module& m_module;
    bool m_isBrief;
    std::vector<Token> m_tokens;
};

} // namespace

std::string typeText(const ::llvm::Type& type) {
    std::string text;
    ::llvm::raw_string_ostream stream(text);
    type.print(stream, false, /*NoDetails=*/true);
    return text;
}

std::string Module::constantText(const ::llvm::Constant& whole, std::size_t limit) const {
    const auto held = lock();
    std::string text;
    // Each aggregate that is open, and its next member.
    std::vector<std::pair<const ::llvm::Constant*, unsigned>> open{{&whole, 0}};
    while (!open.empty() && text.size() <= limit) {
        const ::llvm::Constant& constant = *open.back().first;
        const unsigned member = open.back().second++;
        const std::uint64_t count = memberCount(constant);
        if (member < count) {
            text += member == 0 ? "{" : ", ";
            open.emplace_back(constant.getAggregateElement(member), 0);
        } else {
            text += count == 0 ? scalarText(constant) : "}";
            open.pop_back();
        }
    }
    return oneLine(text, limit);
}

std::string Module::mnemonic(OperationId operation) const {
    const ::llvm::Value& printed = value(operation);
    if (const auto* instruction = dyn_cast<::llvm::Instruction>(&printed)) {
        return instruction->getOpcodeName();
    }
    if (const auto* global = dyn_cast<::llvm::GlobalVariable>(&printed)) {
        return global->isConstant() ? "constant" : "global";
    }
    return isa<::llvm::Argument>(printed)     ? "parameter"
           : isa<::llvm::BasicBlock>(printed) ? "label"
           : isa<::llvm::Function>(printed)   ? "function"
                                              : "literal";
}

std::vector<Token> Module::tokens(OperationId operation, Verbosity verbosity) const {
    return InstructionPrinter(*this, verbosity).print(operation);
}

std::string Module::caption(OperationId operation) const {
    const ::llvm::Type& type = *value(operation).getType();
    return type.isVoidTy() || type.isLabelTy() ? "" : oneLine(typeText(type), 2 * briefLength);
}

} // namespace fixscope::llvm_ir

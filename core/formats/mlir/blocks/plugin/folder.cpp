// MLIR's answers to constant propagation, from each operation's own `fold`.

#include "core/formats/mlir/blocks/plugin/parsed.h"
#include "core/formats/mlir/blocks/plugin/traits.h"
#include "core/support/real_text.h"
#include "core/support/text.h"

#include <llvm/ADT/StringExtras.h>
#include <mlir/IR/BuiltinAttributes.h>
#include <mlir/IR/BuiltinTypes.h>
#include <mlir/IR/OpDefinition.h>

namespace fixscope::mlir::blocks {
namespace {

/// A constant whose elements are all the same is written out only up to this many.
constexpr std::int64_t longestSplat = 16;

std::string scalarText(::mlir::Attribute constant) {
    if (const auto number = llvm::dyn_cast<::mlir::IntegerAttr>(constant)) {
        return number.getType().isSignlessInteger(1)
                   ? (number.getValue().isOne() ? "true" : "false")
                   : llvm::toString(number.getValue(), 10, !number.getType().isUnsignedInteger());
    }
    if (const auto real = llvm::dyn_cast<::mlir::FloatAttr>(constant);
        real && real.getType().getIntOrFloatBitWidth() <= 64) {
        return real.getType().isF64() ? realText(real.getValueAsDouble())
                                      : realText(static_cast<float>(real.getValueAsDouble()));
    }
    std::string text;
    llvm::raw_string_ostream stream(text);
    constant.print(stream, /*elideType=*/true);
    return text;
}

/// Folds an operation as if it had other operands. A fold may rewrite the operation in place, so
/// all that it could change is put back.
::mlir::OpFoldResult foldWith(::mlir::OpResult result, ::mlir::ValueRange operands,
                              llvm::ArrayRef<::mlir::Attribute> constants) {
    ::mlir::Operation& operation = *result.getOwner();
    const llvm::SmallVector<::mlir::Value> own(operation.getOperands());
    const ::mlir::DictionaryAttr attributes = operation.getAttrDictionary();
    operation.setOperands(operands);
    llvm::SmallVector<::mlir::OpFoldResult> folded;
    const bool isFolded = succeeded(operation.fold(constants, folded));
    operation.setOperands(own);
    if (isFolded && folded.empty()) {
        operation.setAttrs(attributes);
    }
    return isFolded && !folded.empty() ? folded[result.getResultNumber()] : nullptr;
}

/// The llvm dialect leaves most folding to LLVM, so its integer operations are computed here. There
/// is no result for a division that is undefined.
std::optional<llvm::APInt> compute(const IntegerOperation& meaning, const llvm::APInt& x,
                                   const llvm::APInt& y) {
    using enum IntegerOperation::Kind;
    const bool isBelow = meaning.isUnsigned ? x.ult(y) : x.slt(y);
    if ((meaning.kind == Divide || meaning.kind == Remainder) &&
        (y.isZero() || (!meaning.isUnsigned && x.isMinSignedValue() && y.isAllOnes()))) {
        return {};
    }
    const auto truth = [](bool holds) { return llvm::APInt(1, holds ? 1 : 0); };
    switch (meaning.kind) {
    case Resize:
        return x.sextOrTrunc(meaning.width);
    case ZeroExtend:
        return x.zextOrTrunc(meaning.width);
    case Add:
        return x + y;
    case Subtract:
        return x - y;
    case Multiply:
        return x * y;
    case Divide:
        return meaning.isUnsigned ? x.udiv(y) : x.sdiv(y);
    case Remainder:
        return meaning.isUnsigned ? x.urem(y) : x.srem(y);
    case And:
        return x & y;
    case Or:
        return x | y;
    case Xor:
        return x ^ y;
    case Equal:
    case NotEqual:
        return truth((x == y) == (meaning.kind == Equal));
    case Less:
    case GreaterOrEqual:
        return truth(isBelow == (meaning.kind == Less));
    case LessOrEqual:
    case Greater:
        return truth((isBelow || x == y) == (meaning.kind == LessOrEqual));
    default:
        return {};
    }
}

/// Null unless the operation has a meaning that we know, and all of its operands are integers.
::mlir::Attribute computeIntegers(const IntegerOperation& meaning, ::mlir::Type type,
                                  llvm::ArrayRef<::mlir::Attribute> constants) {
    const auto isInteger = [](::mlir::Attribute constant) {
        return llvm::isa_and_nonnull<::mlir::IntegerAttr>(constant);
    };
    if (constants.empty() || constants.size() > 2 || !llvm::all_of(constants, isInteger)) {
        return nullptr;
    }
    const llvm::APInt x = llvm::cast<::mlir::IntegerAttr>(constants.front()).getValue();
    const llvm::APInt y = llvm::cast<::mlir::IntegerAttr>(constants.back()).getValue();
    const auto result = x.getBitWidth() == y.getBitWidth() ? compute(meaning, x, y) : std::nullopt;
    return result ? ::mlir::IntegerAttr::get(type, *result) : nullptr;
}

class OperationFolder final : public Folder {
public:
    OperationFolder(const Module& module, Parsed& parsed, bool isUpstream)
        : m_module(module), m_parsed(parsed), m_isUpstream(isUpstream) {}

    Nature nature(OperationId operation) const override { return m_module.rows[operation].nature; }
    /// MLIR's constants are operations, which fold.
    ConstantId literal(OperationId /*operation*/) override { return {}; }

    Result fold(OperationId row, std::span<const ConstantId> operands) override {
        const auto result = llvm::cast<::mlir::OpResult>(m_parsed.values[row]);
        ::mlir::Operation& operation = *result.getOwner();
        const std::scoped_lock held(m_parsed.mutex);
        llvm::SmallVector<::mlir::Attribute> constants;
        for (const ConstantId operand : operands) {
            constants.push_back(operand ? m_constants[operand] : nullptr);
        }
        llvm::SmallVector<::mlir::Value> values(operation.getOperands());
        // Folds expect a constant on the right, where canonicalisation would have put it.
        if (!m_isUpstream && m_module.rows[row].isCommutative && operands.size() == 2 &&
            operands[0] && !operands[1]) {
            std::swap(values[0], values[1]);
            std::swap(constants[0], constants[1]);
        }
        ::mlir::OpFoldResult outcome = foldWith(result, values, constants);
        if (!outcome && !m_isUpstream) {
            return intern(computeIntegers(m_module.rows[row].integer, result.getType(), constants),
                          result.getType());
        }
        // A fold may answer with a value from further back, as for (a + b) - a. We are not told
        // when that changes, so unless it is a literal we ask again, with operands that have no
        // definitions.
        ::mlir::Block standIns;
        if (const auto value = llvm::dyn_cast_if_present<::mlir::Value>(outcome);
            value && !llvm::is_contained(values, value)) {
            if (const ::mlir::Attribute literal = literalOf(value.getDefiningOp())) {
                return intern(literal, result.getType());
            }
            for (::mlir::Value& operand : values) {
                operand = standIns.addArgument(operand.getType(), operand.getLoc());
            }
            outcome = foldWith(result, values, constants);
        }
        const auto* same = llvm::find(values, llvm::dyn_cast_if_present<::mlir::Value>(outcome));
        return intern(same != values.end()
                          ? constants[static_cast<std::size_t>(same - values.begin())]
                          : llvm::dyn_cast_if_present<::mlir::Attribute>(outcome),
                      result.getType());
    }

    EdgeId takenEdge(BlockId block, ConstantId condition) const override {
        const std::scoped_lock held(m_parsed.mutex);
        return m_parsed.edgeFor(m_module, block, m_constants[condition]);
    }

    std::string text(ConstantId id, std::size_t limit) const override {
        const std::scoped_lock held(m_parsed.mutex);
        const auto elements = llvm::dyn_cast<::mlir::DenseIntOrFPElementsAttr>(m_constants[id]);
        if (!elements) {
            return oneLine(scalarText(m_constants[id]), limit);
        }
        if (elements.isSplat() && elements.size() > longestSplat) {
            return "splat " + scalarText(elements.getSplatValue<::mlir::Attribute>());
        }
        std::string text;
        for (const ::mlir::Attribute element : elements.getValues<::mlir::Attribute>()) {
            text += text.empty() ? "" : ", ";
            if (text.size() > limit) {
                return '{' + text + "…}";
            }
            text += scalarText(element);
        }
        return '{' + text + '}';
    }

private:
    Result intern(::mlir::Attribute constant, ::mlir::Type type) {
        // Poison and undef may be another value at each use.
        const llvm::StringRef kind = constant ? constant.getAbstractAttribute().getName() : "";
        if (!constant || kind.ends_with(".poison") || kind.ends_with(".undef")) {
            return {{}, constant != nullptr};
        }
        // The attribute of an llvm.mlir.constant may have another width, which folds do not expect.
        if (const auto number = llvm::dyn_cast<::mlir::IntegerAttr>(constant);
            number && llvm::isa<::mlir::IntegerType>(type) && number.getType() != type) {
            constant = ::mlir::IntegerAttr::get(
                type, number.getValue().sextOrTrunc(type.getIntOrFloatBitWidth()));
        }
        ConstantId& id = m_ids[constant];
        id = id ? id : m_constants.add(constant);
        return {id};
    }

    const Module& m_module;
    Parsed& m_parsed;
    bool m_isUpstream;
    Table<ConstantId, ::mlir::Attribute> m_constants;
    llvm::DenseMap<::mlir::Attribute, ConstantId> m_ids;
};

} // namespace

EdgeId Parsed::edgeFor(const Module& module, BlockId block, ::mlir::Attribute condition) const {
    const auto [branch, operand] = choices[block];
    const Target target = branch == nullptr ? nullptr : targetFor(*branch, operand, condition);
    EdgeId found;
    for (const EdgeId edge : module.blocks[block].successors) {
        // Where two edges lead to the target with different values, the interface does not say
        // which.
        if (target && targets[edge] == target && std::exchange(found, edge)) {
            return {};
        }
    }
    return found;
}

std::unique_ptr<Folder> makeFolder(const Module& module, Parsed& parsed, bool upstream) {
    return std::make_unique<OperationFolder>(module, parsed, upstream);
}

} // namespace fixscope::mlir::blocks

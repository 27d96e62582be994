// What operations compute, in the terms that analyses of any format use.

#include "core/formats/mlir/blocks/plugin/parsed.h"
#include "core/formats/mlir/blocks/plugin/traits.h"

#include <llvm/ADT/StringMap.h>
#include <mlir/Dialect/Arith/IR/Arith.h>
#include <mlir/Interfaces/LoopLikeInterface.h>

namespace fixscope::mlir::blocks {
namespace {

/// The dialects arith, index and llvm have no interface for this, but each has its name for it.
std::pair<IntegerOperation::Kind, bool> integerKind(::mlir::Operation& operation) {
    using enum IntegerOperation::Kind;
    using Meaning = std::pair<IntegerOperation::Kind, bool>;
    static const llvm::StringMap<Meaning> meanings{
        // clang-format off
        {"arith.addi", {Add, false}}, {"index.add", {Add, false}}, {"llvm.add", {Add, false}},
        {"arith.subi", {Subtract, false}}, {"index.sub", {Subtract, false}},
        {"llvm.sub", {Subtract, false}}, {"arith.muli", {Multiply, false}},
        {"index.mul", {Multiply, false}}, {"llvm.mul", {Multiply, false}},
        {"arith.divsi", {Divide, false}}, {"llvm.sdiv", {Divide, false}},
        {"arith.divui", {Divide, true}}, {"llvm.udiv", {Divide, true}},
        {"arith.remsi", {Remainder, false}}, {"llvm.srem", {Remainder, false}},
        {"arith.remui", {Remainder, true}}, {"llvm.urem", {Remainder, true}},
        {"arith.andi", {And, false}}, {"llvm.and", {And, false}}, {"arith.ori", {Or, false}},
        {"llvm.or", {Or, false}}, {"arith.xori", {Xor, false}}, {"llvm.xor", {Xor, false}},
        {"arith.extsi", {Resize, false}}, {"llvm.sext", {Resize, false}},
        {"arith.trunci", {Resize, false}}, {"llvm.trunc", {Resize, false}},
        {"arith.index_cast", {Resize, false}}, {"arith.extui", {ZeroExtend, false}},
        {"llvm.zext", {ZeroExtend, false}}, {"arith.index_castui", {ZeroExtend, false}},
        {"arith.select", {Select, false}}, {"llvm.select", {Select, false}},
        // clang-format on
    };
    const llvm::StringRef name = operation.getName().getStringRef();
    if (name != "arith.cmpi" && name != "llvm.icmp") {
        return meanings.lookup(name);
    }
    // Both number their predicates eq, ne, slt, sle, sgt, sge, ult, ule, ugt, uge.
    constexpr std::array tests{Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual};
    const auto predicate = static_cast<std::size_t>(
        operation.getAttrOfType<::mlir::IntegerAttr>("predicate").getInt());
    const bool isUnsigned = predicate >= tests.size();
    return {tests[isUnsigned ? predicate - 4 : predicate], isUnsigned};
}

void describeLiteral(::mlir::Attribute constant, Row& row) {
    row.literal = nullptr;
    const auto number = llvm::dyn_cast<::mlir::IntegerAttr>(constant);
    // The type of an llvm.mlir.constant may differ from that of its attribute.
    if (number && row.integer.width != 0) {
        const llvm::APInt bits = number.getValue().sextOrTrunc(row.integer.width);
        row.integer.kind = IntegerOperation::Kind::Literal;
        row.integer.literal = bits.isOne() ? 1 : bits.getSExtValue();
        row.literal = row.integer.width == 1 ? Arithmetic::Literal(bits.isOne())
                                             : Arithmetic::Literal(row.integer.literal);
    } else if (const auto real = llvm::dyn_cast<::mlir::FloatAttr>(constant)) {
        row.literal = real.getValueAsDouble();
    }
}

} // namespace

std::uint8_t widthOf(::mlir::Type type) {
    const unsigned width = type.isIndex() ? 64
                           : type.isSignlessInteger() || type.isSignedInteger()
                               ? type.getIntOrFloatBitWidth()
                               : 0;
    return static_cast<std::uint8_t>(width <= 64 ? width : 0);
}

void describeOperation(::mlir::Operation& operation, Row& row) {
    row.isCommutative = hasTrait<::mlir::OpTrait::IsCommutative>(operation, "IsCommutative");
    row.isReturn = hasTrait<::mlir::OpTrait::ReturnLike>(operation, "ReturnLike");
    if (operation.getNumRegions() != 0 || operation.getNumResults() == 0) {
        return;
    }
    if (!::mlir::isMemoryEffectFree(&operation)) {
        auto effects = llvm::dyn_cast<::mlir::MemoryEffectOpInterface>(operation);
        row.nature =
            !effects                                               ? Folder::Nature::Unfoldable
            : effects.hasEffect<::mlir::MemoryEffects::Allocate>() ? Folder::Nature::Address
            : effects.hasEffect<::mlir::MemoryEffects::Read>()     ? Folder::Nature::ReadsMemory
                                                                   : Folder::Nature::Unfoldable;
        return;
    }
    row.nature = Folder::Nature::Computed;
    row.isComputation = operation.getNumResults() == 1;
    if (const ::mlir::Attribute constant = literalOf(&operation)) {
        describeLiteral(constant, row);
    } else if (row.integer.width != 0) {
        std::tie(row.integer.kind, row.integer.isUnsigned) = integerKind(operation);
        auto flagged = llvm::dyn_cast<::mlir::arith::ArithIntegerOverflowFlagsInterface>(operation);
        row.integer.neverWraps = flagged && flagged.hasNoSignedWrap() && row.integer.width > 1 &&
                                 row.integer.kind != IntegerOperation::Kind::Unknown;
    }
}

llvm::SmallVector<::mlir::Value> describeCounter(::mlir::BlockArgument argument, Row& row) {
    auto loop = llvm::dyn_cast<::mlir::LoopLikeOpInterface>(argument.getOwner()->getParentOp());
    const auto counters = loop ? loop.getLoopInductionVars() : std::nullopt;
    if (!counters || !llvm::is_contained(*counters, argument)) {
        return {};
    }
    const auto dimension =
        static_cast<std::size_t>(llvm::find(*counters, argument) - counters->begin());
    const auto boundIn = [&](const auto& bounds) {
        return bounds && dimension < bounds->size() ? (*bounds)[dimension] : ::mlir::OpFoldResult();
    };
    const std::array bounds{boundIn(loop.getLoopLowerBounds()), boundIn(loop.getLoopUpperBounds()),
                            boundIn(loop.getLoopSteps())};
    llvm::SmallVector<::mlir::Value> values;
    std::array<::mlir::IntegerAttr, 3> numbers;
    for (std::size_t at = 0; at < bounds.size(); ++at) {
        if (const auto value = llvm::dyn_cast_if_present<::mlir::Value>(bounds[at])) {
            values.push_back(value);
        }
        numbers[at] = llvm::dyn_cast_if_present<::mlir::IntegerAttr>(
            llvm::dyn_cast_if_present<::mlir::Attribute>(bounds[at]));
    }
    // Other loops may count down, or compare without a sign.
    const llvm::StringRef dialect = loop->getName().getDialectNamespace();
    if ((dialect != "scf" && dialect != "affine") || loop->hasAttr("unsignedCmp") ||
        row.integer.width < 2) {
        return values;
    }
    if (values.size() == bounds.size()) {
        row.integer.kind = IntegerOperation::Kind::Counter;
    } else if (numbers[0]) {
        row.integer.least = numbers[0].getInt();
        row.integer.greatest = numbers[1] && numbers[1].getInt() > row.integer.least
                                   ? numbers[1].getInt() - 1
                                   : row.integer.greatest;
    }
    return values;
}

} // namespace fixscope::mlir::blocks

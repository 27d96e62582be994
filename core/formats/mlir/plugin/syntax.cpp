#include "core/formats/mlir/plugin/syntax.h"

#include <mlir/IR/Builders.h>
#include <mlir/IR/BuiltinTypes.h>
#include <mlir/IR/DialectImplementation.h>
#include <mlir/IR/OpImplementation.h>

namespace fixscope::mlir {
namespace {

using ::mlir::failure;
using ::mlir::OpAsmParser;
using ::mlir::OperationState;
using ::mlir::ParseResult;
using ::mlir::success;
using ::mlir::Type;
using Operands = llvm::SmallVector<OpAsmParser::UnresolvedOperand>;
using Types = llvm::SmallVector<Type>;

/// No graph switches on more ways than this, and each way takes memory.
constexpr std::uint32_t maxFanOut = 1U << 16U;

Type executorType(OpAsmParser& parser, llvm::StringRef name) {
    return ::mlir::OpaqueType::get(parser.getBuilder().getStringAttr("tf_executor"), name);
}

Type control(OpAsmParser& parser) {
    return executorType(parser, "control");
}

Type scalar(OpAsmParser& parser, unsigned bits) {
    return ::mlir::RankedTensorType::get({}, parser.getBuilder().getIntegerType(bits));
}

/// Gives the operands their types and reads the attributes that end an operation. Operands beyond
/// the types are control inputs, whose type is never written.
ParseResult finishOperation(OpAsmParser& parser, OperationState& state, const Operands& operands,
                            Types types) {
    types.resize(std::max(types.size(), operands.size()), control(parser));
    return failure(parser.resolveOperands(operands, types, parser.getNameLoc(), state.operands) ||
                   parser.parseOptionalAttrDict(state.attributes));
}

/// Reads `: (INPUTS) -> RESULTS`, or the short `: TYPE`. In `inputs` and `results`, which say what
/// the short form means, a null type stands for TYPE.
ParseResult parseSignature(OpAsmParser& parser, OperationState& state, const Operands& operands,
                           Types inputs, Types results) {
    Type type;
    if (parser.parseColonType(type)) {
        return failure();
    }
    results.push_back(control(parser));
    if (const auto whole = llvm::dyn_cast<::mlir::FunctionType>(type)) {
        inputs = Types(whole.getInputs());
        results = Types(whole.getResults());
    }
    std::ranges::replace(inputs, Type(), type);
    std::ranges::replace(results, Type(), type);
    state.addTypes(results);
    return finishOperation(parser, state, operands, inputs);
}

/// The terminator of a region, which the text may leave out if it has no operands.
::mlir::Operation& ensureTerminator(::mlir::Region& region, const OperationState& owner,
                                    llvm::StringRef name, ::mlir::ValueRange operands = {}) {
    ::mlir::Block& block = region.empty() ? region.emplaceBlock() : region.back();
    if (block.empty() || block.back().getName().getStringRef() != name) {
        OperationState terminator(owner.location, name);
        terminator.addOperands(operands);
        block.push_back(::mlir::Operation::create(terminator));
    }
    return block.back();
}

ParseResult parseGraph(OpAsmParser& parser, OperationState& state) {
    ::mlir::Region& body = *state.addRegion();
    if (parser.parseRegion(body)) {
        return failure();
    }
    for (const Type type : ensureTerminator(body, state, "tf_executor.fetch").getOperandTypes()) {
        if (type != control(parser)) {
            state.types.push_back(type);
        }
    }
    return parser.parseOptionalAttrDict(state.attributes);
}

ParseResult parseIsland(OpAsmParser& parser, OperationState& state) {
    Operands operands;
    if (parser.parseOperandList(operands, OpAsmParser::Delimiter::OptionalParen)) {
        return failure();
    }
    ::mlir::Region& body = *state.addRegion();
    ::mlir::ValueRange forwarded;
    if (succeeded(parser.parseOptionalKeyword("wraps"))) {
        ::mlir::Block& block = body.emplaceBlock();
        // MLIR's parser takes the opening quote for granted.
        if (*parser.getCurrentLocation().getPointer() != '"') {
            return parser.emitError(parser.getCurrentLocation(), "expected a generic operation");
        }
        ::mlir::Operation* wrapped = parser.parseGenericOperation(&block, block.begin());
        if (wrapped == nullptr) {
            return failure();
        }
        forwarded = wrapped->getResults();
    } else if (parser.parseRegion(body)) {
        return failure();
    }
    state.addTypes(ensureTerminator(body, state, "tf_executor.yield", forwarded).getOperandTypes());
    state.types.push_back(control(parser));
    return finishOperation(parser, state, operands, {});
}

ParseResult parseTerminator(OpAsmParser& parser, OperationState& state) {
    Operands operands;
    Types types;
    return failure(parser.parseOptionalAttrDict(state.attributes) ||
                   parser.parseOperandList(operands) ||
                   (!operands.empty() && parser.parseColonTypeList(types)) ||
                   parser.resolveOperands(operands, types, parser.getNameLoc(), state.operands) ||
                   parser.parseOptionalAttrDict(state.attributes));
}

ParseResult parseSwitch(OpAsmParser& parser, OperationState& state) {
    Operands operands;
    return failure(
        parser.parseOperandList(operands) ||
        parseSignature(parser, state, operands, {Type(), scalar(parser, 1)}, {Type(), Type()}));
}

ParseResult parseSwitchN(OpAsmParser& parser, OperationState& state) {
    Operands operands;
    std::uint32_t count = 0;
    if (parser.parseOperandList(operands) || parser.parseKeyword("of") ||
        parser.parseInteger(count) ||
        parser.parseOperandList(operands, OpAsmParser::Delimiter::OptionalParen)) {
        return failure();
    }
    if (count > maxFanOut) {
        return parser.emitError(parser.getNameLoc(), "has more outputs than ") << maxFanOut;
    }
    return parseSignature(parser, state, operands, {Type(), scalar(parser, 32)}, Types(count));
}

ParseResult parseMerge(OpAsmParser& parser, OperationState& state) {
    Operands operands;
    return failure(
        parser.parseOperandList(operands) ||
        parseSignature(parser, state, operands, {Type(), Type()}, {Type(), scalar(parser, 32)}));
}

ParseResult parseEnter(OpAsmParser& parser, OperationState& state) {
    Operands operands;
    std::string frame;
    std::int64_t iterations = 0;
    if (parser.parseOperandList(operands) || parser.parseKeyword("frame") ||
        parser.parseString(&frame) ||
        (succeeded(parser.parseOptionalKeyword("parallel_iterations")) &&
         parser.parseInteger(iterations))) {
        return failure();
    }
    ::mlir::Builder& builder = parser.getBuilder();
    state.addAttribute("frame_name", builder.getStringAttr(frame));
    state.addAttribute("is_constant",
                       builder.getBoolAttr(succeeded(parser.parseOptionalKeyword("constant"))));
    return parseSignature(parser, state, operands, {Type()}, {Type()});
}

/// Exit and LoopCond.
ParseResult parseForwarding(OpAsmParser& parser, OperationState& state) {
    Operands operands;
    return failure(parser.parseOperandList(operands) ||
                   parseSignature(parser, state, operands, {Type()}, {Type()}));
}

ParseResult parseIterationSource(OpAsmParser& parser, OperationState& state) {
    return parseSignature(parser, state, {}, {}, {Type(), executorType(parser, "token")});
}

ParseResult parseIterationSink(OpAsmParser& parser, OperationState& state) {
    Operands operands;
    Type type;
    return failure(parser.parseOperandList(operands, 1, OpAsmParser::Delimiter::Square) ||
                   parser.parseOperandList(operands) || parser.parseColonType(type) ||
                   finishOperation(parser, state, operands, {executorType(parser, "token"), type}));
}

ParseResult parseControlTrigger(OpAsmParser& parser, OperationState& state) {
    Operands operands;
    state.addTypes(control(parser));
    return failure(parser.parseOperandList(operands) ||
                   finishOperation(parser, state, operands, {}));
}

/// `([%a, %b] as %each: TYPE, %c as %packed: TYPE) {n = 2} { ... }`
ParseResult parseReplicate(OpAsmParser& parser, OperationState& state) {
    llvm::SmallVector<OpAsmParser::Argument> arguments;
    std::size_t replicated = 0;
    const auto parseInput = [&] {
        Operands operands;
        OpAsmParser::Argument argument;
        if (parser.parseOperandList(operands, OpAsmParser::Delimiter::OptionalSquare)) {
            return failure();
        }
        const bool isPacked = operands.empty();
        if ((isPacked && parser.parseOperand(operands.emplace_back())) ||
            parser.parseKeyword("as") || parser.parseArgument(argument, true)) {
            return failure();
        }
        // The packed arguments come last, wherever the text has them.
        arguments.insert(isPacked ? arguments.end() : arguments.begin() + replicated++, argument);
        return failure(failed(parser.resolveOperands(operands, argument.type, state.operands)));
    };
    ::mlir::Region& body = *state.addRegion();
    if (parser.parseCommaSeparatedList(OpAsmParser::Delimiter::OptionalParen, parseInput) ||
        parser.parseOptionalAttrDict(state.attributes) || parser.parseRegion(body, arguments)) {
        return failure();
    }
    const auto replicas = llvm::dyn_cast_or_null<::mlir::IntegerAttr>(state.attributes.get("n"));
    if (!replicas || replicas.getValue().ugt(maxFanOut)) {
        return parser.emitError(parser.getNameLoc(), "needs an `n` of at most ") << maxFanOut;
    }
    for (const Type type : ensureTerminator(body, state, "tf_device.return").getOperandTypes()) {
        state.types.append(replicas.getValue().getZExtValue(), type);
    }
    return success();
}

ParseResult parseConstant(OpAsmParser& parser, OperationState& state) {
    ::mlir::TypedAttr value;
    if (parser.parseOptionalAttrDict(state.attributes) ||
        parser.parseAttribute(value, "value", state.attributes)) {
        return failure();
    }
    state.addTypes(value.getType());
    return success();
}

struct CustomForm {
    std::string_view name;
    ParseResult (*parse)(OpAsmParser& parser, OperationState& state);
};

constexpr std::array<CustomForm, 16> customForms{{
    {"tf_executor.island", parseIsland},
    {"tf_executor.graph", parseGraph},
    {"tf_executor.yield", parseTerminator},
    {"tf_executor.fetch", parseTerminator},
    {"tf_executor.Switch", parseSwitch},
    {"tf_executor._SwitchN", parseSwitchN},
    {"tf_executor.Merge", parseMerge},
    {"tf_executor.Enter", parseEnter},
    {"tf_executor.Exit", parseForwarding},
    {"tf_executor.LoopCond", parseForwarding},
    {"tf_executor.NextIteration.Source", parseIterationSource},
    {"tf_executor.NextIteration.Sink", parseIterationSink},
    {"tf_executor.ControlTrigger", parseControlTrigger},
    {"tf_device.return", parseTerminator},
    {"tf_device.replicate", parseReplicate},
    {"arith.constant", parseConstant},
}};

constexpr std::array<llvm::StringLiteral, 3> standInNames{"tf_executor", "tf_device", "arith"};

/// A dialect that has only syntax. MLIR tells dialects apart by their class, hence the template.
template <std::size_t Number>
class StandIn final : public ::mlir::Dialect {
public:
    MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(StandIn)

    explicit StandIn(::mlir::MLIRContext* context)
        : Dialect(getDialectNamespace(), context, resolveTypeID()) {
        allowUnknownOperations();
        allowUnknownTypes();
    }

    static constexpr llvm::StringLiteral getDialectNamespace() { return standInNames[Number]; }

    std::optional<ParseOpHook> getParseOperationHook(llvm::StringRef name) const override {
        const auto* form =
            std::ranges::find(customForms, std::string_view(name), &CustomForm::name);
        return form == customForms.end() ? std::nullopt : std::optional(ParseOpHook(*form->parse));
    }

    ::mlir::Attribute parseAttribute(::mlir::DialectAsmParser& parser, Type type) const override {
        ::mlir::Builder& builder = parser.getBuilder();
        return ::mlir::OpaqueAttr::get(builder.getStringAttr(getNamespace()),
                                       parser.getFullSymbolSpec(),
                                       type ? type : builder.getNoneType());
    }
};

} // namespace

void addCustomSyntax(::mlir::MLIRContext& context) {
    context.allowUnregisteredDialects();
    context.loadDialect<StandIn<0>, StandIn<1>, StandIn<2>>();
}

} // namespace fixscope::mlir

#include "core/formats/mlir/plugin/syntax.h"

#include "core/formats/mlir/plugin/rewriting.h"

#include <mlir/IR/Builders.h>
#include <mlir/IR/BuiltinTypes.h>
#include <mlir/IR/Diagnostics.h>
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

/// No program has more replicas than this, and each takes memory.
constexpr std::uint32_t maxReplicas = 1U << 16U;
constexpr unsigned maxPlaceholders = 1U << 24U;

Type control(OpAsmParser& parser) {
    return ::mlir::OpaqueType::get(parser.getBuilder().getStringAttr("tf_executor"), "control");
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
    return failure(parser.resolveOperands(operands, control(parser), state.operands) ||
                   parser.parseOptionalAttrDict(state.attributes));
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
    if (!replicas || replicas.getValue().ugt(maxReplicas)) {
        return parser.emitError(parser.getNameLoc(), "needs an `n` of at most ") << maxReplicas;
    }
    for (const Type type : ensureTerminator(body, state, "tf_device.return").getOperandTypes()) {
        state.types.append(replicas.getValue().getZExtValue(), type);
    }
    return success();
}

/// Gives each placeholder the type that its use stated. MLIR tells that only in its complaint about
/// a use with another type.
ParseResult parsePlaceholders(OpAsmParser& parser, OperationState& state) {
    unsigned count = 0;
    if (parser.parseInteger(count)) {
        return failure();
    }
    const Type none = parser.getBuilder().getNoneType();
    const ::mlir::ScopedDiagnosticHandler listen(
        parser.getContext(), [&](::mlir::Diagnostic& complaint) {
            for (const ::mlir::DiagnosticArgument& argument : complaint.getArguments()) {
                if (argument.getKind() ==
                    ::mlir::DiagnosticArgument::DiagnosticArgumentKind::Type) {
                    state.types.back() = argument.getAsType();
                }
            }
        });
    llvm::SmallVector<::mlir::Value> unused;
    for (unsigned number = 0; number < std::min(count, maxPlaceholders); ++number) {
        state.types.push_back(none);
        std::ignore =
            parser.resolveOperand({parser.getNameLoc(), placeholderName, number}, none, unused);
    }
    return success();
}

struct CustomForm {
    std::string_view name;
    ParseResult (*parse)(OpAsmParser& parser, OperationState& state);
};

/// These have terminators, results or arguments that their text leaves out, or are in every graph.
/// All other custom syntax is rewritten.
constexpr auto customForms = std::to_array<CustomForm>({
    {"tf_executor.island", parseIsland},
    {"tf_executor.graph", parseGraph},
    {"tf_executor.yield", parseTerminator},
    {"tf_executor.fetch", parseTerminator},
    {"tf_device.return", parseTerminator},
    {"tf_device.replicate", parseReplicate},
    {placeholderOperation, parsePlaceholders},
});

constexpr std::array<llvm::StringLiteral, 3> standInNames{"tf_executor", "tf_device", "fixscope"};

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

#pragma once

#include "core/formats/hlo/metadata.h"
#include "core/formats/hlo/opcode.h"
#include "core/formats/hlo/shapes.h"
#include "core/formats/input.h"
#include "core/ir/described.h"
#include "core/ir/program.h"
#include "core/ir/scope_titles.h"
#include "core/support/error.h"

namespace fixscope::hlo {

using PositionId = Index<struct PositionTag>;
using ShapeIndexId = Index<struct ShapeIndexTag>;

/// A stretch of the module's text. Names that the reader made up lie beyond the end of the file.
struct Slice {
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
};

struct Instruction {
    Slice name;
    Slice mnemonic;
    /// What a constant has between its parentheses.
    Slice literal;
    /// The text after the operands, from its first comma on.
    Slice attributes;
    /// Where its `metadata={` has its brace, or 0.
    std::uint32_t metadata = 0;
    /// Where it is written, or for one that the reader made up, what it was made for.
    std::uint32_t offset = 0;
    ShapeId shape;
    /// The number of a parameter, of the element that a get-tuple-element takes, or of the
    /// AsyncCall that the instruction is a stage of.
    std::uint32_t number = 0;
    std::uint32_t firstCallee = 0;
    std::uint32_t calleeCount = 0;
    /// Only its own effects count here, and not those of what it calls.
    bool hasSideEffect = false;
    /// It is the update or the end of an asynchronous computation that has one.
    bool awaitsSideEffect = false;
    /// A frontend attribute forbids XLA to remove it.
    bool isExemptFromDce = false;
    /// It has the attribute `output_to_operand_aliasing`.
    bool declaresAliases = false;
    /// It is a copy-done in a computation that keeps a buffer in fast memory between runs. The
    /// copy that puts it back for the next run has no reader, and no mark.
    bool mayServeNextRun = false;
};

/// A `key=value` after the operands, as the file writes it.
struct Attribute {
    std::string_view key;
    std::string_view value;
};

/// One node of the shape of an instruction's result, such as `loop{1,0}`. Those of an instruction
/// are consecutive and in preorder, so two results that nest alike correspond by offset.
struct Position {
    OperationId operation;
    ShapeId shape;
    ShapeIndexId index;
};

struct Computation {
    OperationId root;
    std::vector<OperationId> parameters;
    /// XLA's two call contexts. One that is called through while, conditional, call and
    /// async-start alone is in control flow. One that runs inside a fusion, a reduce or the like is
    /// embedded. It may be both.
    bool isInControlFlow = false;
    bool isEmbedded = false;
    /// An instruction in it, or in something that it calls, has or awaits a side effect.
    bool hasSideEffect = false;
    /// It is called from several places, or something that calls it is.
    bool isShared = false;
    /// It is a fragment that stops before its root, so what is left out may read anything in it.
    bool isCutShort = false;
};

/// An async-start, with the updates and the done that follow it directly. These may bring further
/// operands, and the result's shape.
struct AsyncCall {
    /// The `number` of an update or a done whose start comes through a tuple or a loop.
    static constexpr std::uint32_t unseen = UINT32_MAX;

    OperationId start;
    /// The last stage that brings anything.
    OperationId lastBinding;
    std::vector<OperationId> arguments;
    ShapeId result;
};

/// One use of a computation: it is `caller`'s callee number `slot`.
struct CallSite {
    OperationId caller;
    std::uint32_t slot = 0;
};

/// One use of a result: it is `user`'s operand number `slot`.
struct Use {
    OperationId user;
    std::uint32_t slot = 0;
};

/// An HLO module. Each computation is a Function of one Block, whose label is its header.
class Module : public Program, public Described, public ScopeTitles {
public:
    /// The slots of a while's callees. Those of a conditional are its branches, true first.
    static constexpr std::uint32_t conditionSlot = 0;
    static constexpr std::uint32_t bodySlot = 1;

    explicit Module(std::string text) : m_text(std::move(text)), m_metadata(m_text) {}

    std::string_view moduleName;
    /// What it was read from, without the bytes. Its sources and XLA's reports may lie beside that.
    Input origin;
    /// Each computation is written in the order in which it runs, and XLA has added the copies that
    /// make its aliasing safe.
    bool isScheduled = false;
    /// The header's `input_output_alias` and `buffer_donor`, as they are written.
    std::string_view outputAliases;
    std::string_view bufferDonors;
    Shapes shapes;
    Table<OperationId, Instruction> instructions;
    Table<FunctionId, Computation> computations;
    std::vector<FunctionId> calleePool;
    Lists<FunctionId, CallSite> callSites;
    /// Every computation, each after all those that call it.
    std::vector<FunctionId> callersFirst;
    std::vector<AsyncCall> asyncCalls;
    Table<PositionId, Position> positions;
    /// The text of each shape index, such as "{}" or "{1,0}".
    Table<ShapeIndexId, std::string> shapeIndices;

    static constexpr FormatInfo formatInfo{"hlo", "HLO", "//"};
    const FormatInfo& format() const override { return formatInfo; }
    std::string id(OperationId operation) const override;
    std::string name(OperationId operation) const override;
    std::string mnemonic(OperationId operation) const override;
    std::vector<Token> tokens(OperationId operation, Verbosity verbosity) const override;
    std::string edgeLabel(EdgeId /*edge*/) const override { return {}; }
    std::uint32_t line(OperationId operation) const override;
    SourcePosition source(OperationId operation) const override;
    std::vector<std::string> sourceFiles() const override;
    bool hasControlFlow() const override { return false; }
    std::vector<FunctionId> callees(OperationId operation) const override;
    std::string_view nameScope(OperationId operation) const override;
    std::vector<Property> properties(OperationId operation) const override;
    std::vector<StackFrame> sourceStack(OperationId operation) const override;
    std::string scopeTitle(OperationId operation) const override;
    std::string levelTitle(std::string_view name) const override;
    Category category(OperationId operation) const override;
    bool isCommutative(OperationId operation) const override;
    std::string regionTitle(OperationId operation) const override;
    std::string caption(OperationId operation) const override;
    std::string partCaption(OperationId operation, std::string_view part) const override;

    Opcode opcode(OperationId operation) const {
        return static_cast<Opcode>(operations[operation].opcode);
    }
    const Shape& shapeOf(OperationId operation) const {
        return shapes[instructions[operation].shape];
    }
    const Shape& shapeOf(PositionId position) const { return shapes[positions[position].shape]; }
    FunctionId computationOf(OperationId operation) const {
        return FunctionId(operations[operation].block.value);
    }
    std::span<const FunctionId> calleesOf(OperationId operation) const {
        // Most have none, and this saves the analyses a look into the larger table.
        if (operations[operation].kind == OperationKind::Ordinary) {
            return {};
        }
        const Instruction& instruction = instructions[operation];
        return std::span(calleePool).subspan(instruction.firstCallee, instruction.calleeCount);
    }
    OperationId rootOf(OperationId caller, std::size_t slot) const {
        return computations[calleesOf(caller)[slot]].root;
    }
    /// Whether its callees run as steps of the program, and not inside one of its kernels.
    bool isControlFlow(OperationId caller) const;
    /// Whether it has or awaits a side effect, or something that it calls does.
    bool runsSideEffect(OperationId operation) const;
    /// Whether the callee's parameters and root nest like the operands and result that they stand
    /// for. The reader insists on it for while, conditional and call.
    bool fitsCallee(const CallSite& site) const;
    /// The operands that a call site passes, one for each parameter.
    std::span<const OperationId> arguments(const CallSite& site) const;
    /// What a start, an update or a done is a stage of. Null if the start is out of sight.
    const AsyncCall* asyncCallOf(OperationId stage) const;

    /// The uses of every result. Each call computes them anew.
    Lists<OperationId, Use> findUses() const;

    /// A header has no positions.
    IndexRange<PositionId> positionsOf(OperationId operation) const {
        return {m_firstPosition[operation.value], m_firstPosition[operation.value + 1]};
    }
    /// The position `{}`.
    PositionId top(OperationId operation) const { return positionsOf(operation).front(); }
    /// A position and all those inside it.
    IndexRange<PositionId> subtree(PositionId position) const {
        return {position.value, position.value + shapeOf(position).nodes};
    }
    /// None if the position is no tuple, or a shorter one.
    PositionId element(PositionId tuple, std::size_t number) const;
    /// The position that has an index such as "{1,0}", or none.
    PositionId positionAt(OperationId operation, std::string_view index) const;
    /// As facts print it: "loop{1,0}".
    std::string positionName(PositionId position) const;

    const std::string& fileText() const { return m_text; }
    std::string_view textOf(Slice slice) const;
    /// The same as id(), without a copy.
    std::string_view nameOf(OperationId operation) const {
        return textOf(instructions[operation].name);
    }
    /// The whole `op_name` of its metadata, or nothing.
    std::string_view operationName(OperationId operation) const;
    std::vector<Attribute> attributesOf(OperationId operation) const;
    /// The value of one attribute, or nothing.
    std::string_view attribute(OperationId operation, std::string_view key) const;

    /// The position of an operand that a tuple's element, or a get-tuple-element, stands for. None
    /// for any other position.
    PositionId forwardedFrom(PositionId position) const;
    /// The position of `other` that has the same index, or none if the two results nest
    /// differently.
    PositionId samePartOf(OperationId other, PositionId position) const;
    /// Throws an InputError that points at the instruction.
    [[noreturn]] void fail(OperationId operation, const std::string& cause) const;

    // Only the reader calls these.
    void readStackFrames(Scanner& scanner) { m_metadata.readTables(scanner); }
    Slice invent(std::string_view name);
    /// Derives the call graph and the positions from the instructions, and checks that they fit.
    void link();

private:
    void linkCalls();
    void linkSideEffects();
    void linkPositions();

    std::string m_text;
    std::string m_invented;
    Metadata m_metadata;
    std::vector<std::uint32_t> m_lineStarts;
    std::vector<std::uint32_t> m_firstPosition;
};

} // namespace fixscope::hlo

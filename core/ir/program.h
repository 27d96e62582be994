#pragma once

#include "core/ir/format_info.h"
#include "core/support/index.h"

#include <string>
#include <string_view>

namespace fixscope {

using FunctionId = Index<struct FunctionTag>;
using BlockId = Index<struct BlockTag>;
using EdgeId = Index<struct EdgeTag>;
using OperationId = Index<struct OperationTag>;

/// What an operation means to code that knows no format.
enum class OperationKind : std::uint8_t {
    Declaration, ///< A type, decoration, name or function header: never evaluated.
    Annotation,  ///< Debug or structural information inside a function.
    Constant,    ///< A literal. It is shown in place of its name.
    Parameter,   ///< A value that the caller supplies.
    Variable,    ///< The address of storage.
    Label,       ///< The first operation of a block. Facts about the block hang on it.
    Phi,         ///< Its operands alternate: a value, then the label that it comes from.
    Call,
    Ordinary,
    Terminator, ///< Its first operand is the condition, where that is not a label.
    Opaque,     ///< Not in our tables. Analyses must assume the worst of it.
};

/// The sort of work that an operation does, by which a graph colours it.
enum class Category : std::uint8_t {
    Other,
    Arithmetic,  ///< Works element by element.
    Contraction, ///< A dot product, convolution or texture sample.
    Reduction,
    Communication, ///< A collective or a barrier.
    Memory,        ///< A load, store, gather or scatter, or an access to a variable.
    Rearrangement, ///< A broadcast, reshape, copy, slice or cast.
    Plumbing,      ///< Makes a tuple or takes one apart.
};

/// One line of a program. An operation stands for its result too: operands name operations. So a
/// reader adds an implicit operation for each further result, and a phi for each block argument.
struct Operation {
    std::uint32_t firstOperand = 0;
    BlockId block;
    std::uint16_t opcode = 0; ///< In the format's own numbering.
    OperationKind kind = OperationKind::Declaration;
    bool hasResult = false;
};

struct Block {
    FunctionId function;
    IndexRange<OperationId> operations;
    /// One edge for each distinct target, in the order that the terminator names them.
    IndexRange<EdgeId> successors;
    /// Where the format declares that the control flow which starts here comes together.
    BlockId merge;
};

struct Edge {
    BlockId from;
    BlockId to;
};

struct Function {
    OperationId header;
    IndexRange<OperationId> operations;
    /// The entry block is the first. A declaration has none.
    IndexRange<BlockId> blocks;
    /// Without control flow, each region of an operation is a function that the operation owns.
    /// With control flow, the blocks of a region belong to the function around it.
    OperationId owner;
    bool isEntryPoint = false;
};

enum class TokenKind : std::uint8_t { Plain, Name, Opcode, Literal, Faint };

/// A piece of a printed operation. The pieces of a line join without separators.
struct Token {
    TokenKind kind = TokenKind::Plain;
    std::string text;
    OperationId target = {}; ///< What a name or an inlined literal refers to.
};

enum class Verbosity : std::uint8_t {
    Brief, ///< Friendly names, constants as literals, no types, long lists cut short.
    Full,  ///< The file's own ids, types and every operand.
};

/// A place in the text that a module was compiled from. Lines and columns count from 1.
struct SourcePosition {
    std::string_view file;
    std::uint32_t line = 0;
    std::uint32_t column = 0;

    explicit operator bool() const { return line != 0; }
};

/// A module in any format: flat tables of its structure, and its text on demand. A format's
/// reader fills the tables; after that a Program is immutable and safe to share between threads.
class Program {
public:
    Program() = default;
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    virtual ~Program() = default;

    Table<FunctionId, Function> functions;
    Table<BlockId, Block> blocks;
    Table<EdgeId, Edge> edges;
    Table<OperationId, Operation> operations;
    std::vector<OperationId> operandPool;
    Lists<BlockId, EdgeId> predecessors;
    /// What the reader tolerated but a user should hear of.
    std::vector<std::string> notes;
    /// The files that the reader took in besides its input, as Input::includes would name them.
    std::vector<std::pair<std::string, std::string>> includes;
    /// Where a compiler or an optimiser made the module: what it wrote, which reads as this
    /// Program.
    std::string compiled;

    /// Asks for a capability, such as Foldable, or for a format's own module. Null if it is
    /// neither.
    template <typename Capability>
    const Capability* as() const {
        return dynamic_cast<const Capability*>(this);
    }
    /// The same for a caller that has made sure of it, as AnalysisInfo::appliesTo does.
    template <typename Capability>
    const Capability& require() const {
        return dynamic_cast<const Capability&>(*this);
    }

    virtual const FormatInfo& format() const = 0;
    /// The file's own id for a result, as it appears in printed facts.
    virtual std::string id(OperationId operation) const = 0;
    /// The name that a person would use. Distinct within a function, literals aside.
    virtual std::string name(OperationId operation) const = 0;
    virtual std::string mnemonic(OperationId operation) const = 0;
    virtual std::vector<Token> tokens(OperationId operation, Verbosity verbosity) const = 0;
    /// When an edge is taken, such as "true" or "case 3". Empty for a plain jump.
    virtual std::string edgeLabel(EdgeId edge) const = 0;
    /// The line to show beside an operation: the file's own where the file is text.
    virtual std::uint32_t line(OperationId operation) const { return operation.value + 1; }
    /// Whether the reader supplied an operation that the file has no line for. Views show it only
    /// where the trace has a fact about it.
    virtual bool isImplicit(OperationId /*operation*/) const { return false; }
    virtual SourcePosition source(OperationId /*operation*/) const { return {}; }
    /// The files that source() names, the main one first.
    virtual std::vector<std::string> sourceFiles() const { return {}; }
    /// The text of a file that source() names, where the module carries it.
    virtual std::string_view sourceText(std::string_view /*file*/) const { return {}; }

    /// False where each function is one block, whose operations are ordered by their data alone.
    virtual bool hasControlFlow() const { return true; }
    /// The functions that an operation runs: a callee, a loop's condition and body, its regions.
    virtual std::vector<FunctionId> callees(OperationId /*operation*/) const { return {}; }
    /// Where the author placed an operation, as names between slashes: "encoder/layer_3/dense".
    virtual std::string_view nameScope(OperationId /*operation*/) const { return {}; }
    virtual Category category(OperationId /*operation*/) const { return Category::Other; }
    virtual bool isCommutative(OperationId /*operation*/) const { return false; }
    /// What a loop or a call is to a person, such as "forward scan, 12 turns".
    virtual std::string regionTitle(OperationId /*operation*/) const { return {}; }
    /// A few words on the result, such as its shape and size.
    virtual std::string caption(OperationId /*operation*/) const { return {}; }
    /// The same for one part of it, as Trace::parts names that.
    virtual std::string partCaption(OperationId /*operation*/, std::string_view /*part*/) const {
        return {};
    }

    std::span<const OperationId> operands(OperationId operation) const {
        const OperationId next(operation.value + 1);
        const std::size_t last =
            next.value < operations.size() ? operations[next].firstOperand : operandPool.size();
        return {operandPool.data() + operations[operation].firstOperand, operandPool.data() + last};
    }
    OperationId label(BlockId block) const { return blocks[block].operations.front(); }
    OperationId terminator(BlockId block) const { return blocks[block].operations.back(); }
    /// The value that chooses among a block's successors, if any does.
    OperationId condition(BlockId block) const;
    /// A global belongs to no function.
    FunctionId functionOf(OperationId operation) const;
    /// The function itself or, for a region, the named function around it.
    FunctionId outermost(FunctionId function) const;
    EdgeId edgeBetween(BlockId from, BlockId to) const;
    /// The first entry point, or else the first function with a body, or else none.
    FunctionId entryFunction() const;
    /// The first entry point, or else the largest function, since a library's first is often tiny.
    FunctionId firstShownFunction() const;
    std::string functionName(FunctionId function) const;
    std::string text(OperationId operation, Verbosity verbosity) const;

    /// Fills `predecessors`. A reader calls it once the edges are complete.
    void linkPredecessors();
};

} // namespace fixscope

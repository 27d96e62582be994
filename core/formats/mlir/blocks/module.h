#pragma once

#include "core/formats/mlir/format.h"
#include "core/formats/mlir/location.h"
#include "core/ir/arithmetic.h"
#include "core/ir/folder.h"
#include "core/ir/storage.h"

#include <functional>

namespace fixscope::mlir::blocks {

/// What a row of Program::operations stands for in the file.
struct Row {
    enum class Form : std::uint8_t {
        Header,    ///< A function.
        Label,     ///< A block.
        Argument,  ///< A parameter, or an argument of a block.
        Operation, ///< An operation, with its first result unless it has regions.
        Result,    ///< A further result, or one that comes out of regions.
        Implicit,  ///< An operation or a jump that the text leaves out.
    };

    Form form = Form::Implicit;
    /// Where its text starts in the file. That of an operation starts at its name.
    std::uint32_t offset = 0;
    /// What the file calls it, or else a name that we make up. finish() makes `id` of it.
    std::string spelling = {};
    std::string id = {};
    std::string type = {};
    LocationId location = {};
    /// The values, blocks and functions that its text names.
    std::vector<OperationId> mentions = {};
    Folder::Nature nature = Folder::Nature::Unfoldable;
    IntegerOperation integer = {};
    std::optional<Arithmetic::Literal> literal = {};
    bool isComputation = false;
    bool isCommutative = false;
    /// It hands its operands back to the caller.
    bool isReturn = false;
    /// For a header: code that we cannot see may call the function.
    bool isExported = false;
};

/// An MLIR file as control-flow graphs. The blocks of every region are blocks of the function
/// around it, so an operation with regions ends a block and its results start another:
///
///     ^bb0:        scf.for %i = %a to %b step %c iter_args(%sum = %zero)
///     ^for3.body:  %sum = φ %zero, %next     ...     scf.yield %next
///     ^for3.end:   %total = φ %zero, %next
///
/// An argument or a result is a phi where MLIR's interfaces say what flows into it. Where they say
/// nothing of an operation's regions, each of them may run any number of times, in any order.
class Module final : public Program,
                     public Foldable,
                     public Arithmetic,
                     public Storage,
                     public Described {
public:
    // The plugin fills these in, besides the tables of the Program.
    std::string file;
    Table<OperationId, Row> rows;
    /// The names of operations, by opcode.
    std::vector<std::string> names;
    Table<EdgeId, std::string> edgeLabels;
    Locations locations;
    /// It keeps MLIR's own objects, which do the folding.
    std::function<std::unique_ptr<Folder>(bool upstream)> folderFactory;

    /// Works out all that follows from what the plugin filled in.
    void finish();

    const FormatInfo& format() const override { return formatInfo; }
    std::string id(OperationId operation) const override { return rows[operation].id; }
    std::string name(OperationId operation) const override;
    std::string mnemonic(OperationId operation) const override;
    std::vector<Token> tokens(OperationId operation, Verbosity verbosity) const override;
    std::string edgeLabel(EdgeId edge) const override { return edgeLabels[edge]; }
    std::uint32_t line(OperationId operation) const override;
    bool isImplicit(OperationId operation) const override;
    SourcePosition source(OperationId operation) const override {
        return locations.position(rows[operation].location);
    }
    std::vector<std::string> sourceFiles() const override { return locations.files(); }
    std::vector<FunctionId> callees(OperationId operation) const override;
    std::string_view nameScope(OperationId operation) const override {
        return locations.nameScope(rows[operation].location);
    }
    Category category(OperationId operation) const override;
    bool isCommutative(OperationId operation) const override {
        return rows[operation].isCommutative;
    }
    std::string caption(OperationId operation) const override { return rows[operation].type; }

    std::vector<Property> properties(OperationId operation) const override;
    std::vector<StackFrame> sourceStack(OperationId operation) const override {
        return locations.stack(rows[operation].location);
    }

    std::unique_ptr<Folder> makeFolder(bool upstream) const override {
        return folderFactory(upstream);
    }
    IntegerOperation integerOperation(OperationId operation) const override {
        return rows[operation].integer;
    }
    bool isComputation(OperationId operation) const override {
        return rows[operation].isComputation;
    }
    std::optional<Literal> writtenLiteral(OperationId operation) const override {
        return rows[operation].literal;
    }

    // Values are followed through calls, but not through memory.
    Role role(OperationId operation) const override;
    OperationId contentType(OperationId /*variable*/) const override { return {}; }
    std::uint32_t memberCount(OperationId /*type*/) const override { return 0; }
    OperationId memberType(OperationId /*type*/, std::uint32_t /*member*/) const override {
        return {};
    }
    std::string memberName(OperationId /*type*/, std::uint32_t /*member*/) const override {
        return {};
    }
    std::optional<std::uint32_t> literalIndex(OperationId /*index*/) const override { return {}; }
    bool isExported(FunctionId function) const override {
        return rows[functions[function].header].isExported;
    }

private:
    void spellResults();
    void makeIds(std::span<const OperationId> scope);

    std::vector<std::uint32_t> m_lineStarts;
    std::vector<Category> m_categories;
};

} // namespace fixscope::mlir::blocks

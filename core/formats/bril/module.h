#pragma once

#include "core/formats/bril/syntax.h"
#include "core/ir/arithmetic.h"
#include "core/ir/folder.h"

namespace fixscope::bril {

/// A Bril program. Besides what the file says it has implicit operations: a merge wherever
/// assignments of a variable meet, and a jump or return where a block just ends.
///
/// A result is named after its variable. If that is assigned more than once, the block follows:
/// `x@loop`, then `x@loop#2`; `x@loop#in` is the merge. The shadow that `set x` writes is `x'`.
class Module final : public Program, public Foldable, public Arithmetic, public Reassignable {
public:
    /// Throws InputError.
    explicit Module(Syntax syntax);

    static constexpr FormatInfo formatInfo{"bril", "Bril", "#"};
    const FormatInfo& format() const override { return formatInfo; }
    std::string id(OperationId operation) const override;
    std::string name(OperationId operation) const override;
    std::string mnemonic(OperationId operation) const override;
    std::vector<Token> tokens(OperationId operation, Verbosity verbosity) const override;
    std::string edgeLabel(EdgeId edge) const override;
    std::uint32_t line(OperationId operation) const override;
    std::vector<FunctionId> callees(OperationId operation) const override;
    std::string caption(OperationId operation) const override;
    Category category(OperationId operation) const override;
    bool isImplicit(OperationId operation) const override;
    std::unique_ptr<Folder> makeFolder(bool upstream) const override;
    IntegerOperation integerOperation(OperationId operation) const override;
    bool isComputation(OperationId operation) const override;
    std::optional<Literal> writtenLiteral(OperationId operation) const override;

    std::uint32_t variableCount() const override { return m_variables.size(); }
    VariableId assigned(OperationId operation) const override {
        return m_origins[operation].variable;
    }
    std::string variableName(VariableId variable) const override;
    VariableId shadowed(VariableId variable) const override {
        return m_variables[variable].shadowed;
    }

    Opcode opcode(OperationId operation) const {
        return static_cast<Opcode>(operations[operation].opcode);
    }
    /// What the file says of it or, for an implicit operation, of its neighbour.
    const Statement& statement(OperationId operation) const {
        return m_syntax.statements[m_origins[operation].statement];
    }

private:
    friend class FunctionBuilder;

    struct Origin {
        StatementId statement;
        VariableId variable;
        /// For an assignment, how many others of its variable come before it in the block. For a
        /// block without a label, the number in its name.
        std::uint32_t number = 0;
        bool isImplicit = false;
    };
    struct Variable {
        std::string_view name;
        std::string_view type;
        VariableId shadowed;
        std::uint32_t assignments = 0;
        bool isAlsoLabel = false;
        /// Empty unless every assignment declares the same type.
        std::string_view sharedType = {};
    };

    Syntax m_syntax;
    Table<OperationId, Origin> m_origins;
    Table<VariableId, Variable> m_variables;
};

} // namespace fixscope::bril

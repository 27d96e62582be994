#pragma once

#include "core/ir/program.h"

namespace fixscope {

using VariableId = Index<struct VariableTag>;

/// Implemented by the Programs that are not in SSA form. An operand still names the assignment that
/// it sees, which may be an implicit phi, so analyses of values need not care.
class Reassignable {
public:
    /// Variables are numbered through the whole program.
    virtual std::uint32_t variableCount() const = 0;
    virtual VariableId assigned(OperationId operation) const = 0;
    virtual std::string variableName(VariableId variable) const = 0;
    /// For a variable that only carries a value to another of the same name, that other.
    virtual VariableId shadowed(VariableId variable) const = 0;

protected:
    ~Reassignable() = default;
};

/// Printed facts use the file's own ids; people get friendly names.
enum class Naming : std::uint8_t { Ids, Friendly };

std::string nameOf(const Program& program, OperationId operation, Naming naming);

/// A program as a textbook sees it: instructions that read and assign variables. In SSA form each
/// parameter and each result is a variable of its own. Constants and globals are not variables.
class Variables {
public:
    /// A phi reads `value` at the end of the block that the edge leaves.
    struct PhiInput {
        OperationId phi;
        OperationId value;
    };

    explicit Variables(const Program& program);

    /// Every VariableId is below this.
    std::uint32_t bound() const;
    bool isSsa() const { return m_reassignable == nullptr; }
    /// The variable that an operation assigns. For an operand, that is the variable which is read.
    VariableId of(OperationId operation) const;
    VariableId shadowed(VariableId variable) const {
        return isSsa() || !variable ? VariableId() : m_reassignable->shadowed(variable);
    }
    std::string name(VariableId variable, Naming naming) const;

    /// False for a label, for debug information, and for what the file does not contain.
    bool isInstruction(OperationId operation) const;
    std::vector<OperationId> parameters(FunctionId function) const;
    std::span<const PhiInput> phiInputs(EdgeId edge) const { return m_phiInputs[edge]; }

private:
    const Program& m_program;
    const Reassignable* m_reassignable;
    Lists<EdgeId, PhiInput> m_phiInputs;
};

} // namespace fixscope

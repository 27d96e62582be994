#pragma once

#include "core/ir/arithmetic.h"

#include <nlohmann/json_fwd.hpp>

namespace fixscope::script {

/// A program as the plain data that a script is shown. docs/scripts.md lists the fields.
class ProgramData {
public:
    explicit ProgramData(const Program& program);

    /// Its blocks and edges are in the order of their ids.
    nlohmann::json describe(FunctionId function) const;
    std::vector<OperationId> instructions(BlockId block) const;

private:
    nlohmann::json describe(OperationId instruction) const;
    nlohmann::json describe(EdgeId edge) const;
    /// The name of a variable, the value of an integer or boolean literal, or else null.
    nlohmann::json operand(OperationId operation) const;
    std::string name(BlockId block) const { return m_program.id(m_program.label(block)); }

    const Program& m_program;
    Variables m_variables;

    Table<OperationId, IntegerOperation> m_integers;
};

} // namespace fixscope::script

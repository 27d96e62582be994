#pragma once

#include "core/ir/folder.h"
#include "core/ir/variables.h"

namespace fixscope {

/// The instructions whose result depends on their operands alone, so that computing one again with
/// the same operands is a waste. Copies and literals are not worth counting, and loads do not
/// qualify.
class Expressions {
public:
    explicit Expressions(const Program& program);

    bool isExpression(OperationId instruction) const;
    /// Such as `add(a,b)`, with no spaces. With ids, it is the same for two instructions just when
    /// they are written the same.
    std::string text(OperationId instruction, Naming naming) const;

private:
    const Program& m_program;
    std::unique_ptr<Folder> m_folder;
};

} // namespace fixscope

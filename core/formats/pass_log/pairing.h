#pragma once

#include "core/ir/program.h"

namespace fixscope::pass_log {

/// Pairs the operations of one function before and after a pass. A value with a name keeps it from
/// pass to pass, but the others are numbered afresh, so those are paired by what they compute.
class Pairs {
public:
    Pairs(const Program& earlier, const Program& later);

    /// For each operation, its counterpart or none.
    Table<OperationId, OperationId> inLater;
    Table<OperationId, OperationId> inEarlier;

    /// How an operation of the later program differs from its counterpart, such as "type,
    /// operands".
    std::string changesOf(OperationId operation) const;

private:
    const Program& m_earlier;
    const Program& m_later;
};

/// Whether it is a parameter, a block or an instruction that the text has.
bool isInBody(const Program& program, OperationId operation);

} // namespace fixscope::pass_log

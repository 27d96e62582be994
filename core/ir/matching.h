#pragma once

#include "core/ir/described.h"

namespace fixscope {

/// Those of an operation's properties that name no other operation, and so outlast a renumbering.
std::vector<Property> propertiesWithoutNames(const Program& program, OperationId operation);

/// A hash of what an operation does and where its author put it: its opcode, literals, shape, scope
/// and line, but no name. A compiler's clone of an operation has the same one.
std::uint64_t signatureOf(const Program& program, OperationId operation);

/// Pairs the operations of two versions of a program without looking at their names, which a
/// compiler numbers afresh each time. The surest evidence is used first: the same computation from
/// the same inputs on the same line. Then less and less has to agree. Among equals, the order of
/// the text decides.
class Matching {
public:
    Matching(const Program& earlier, const Program& later);

    /// For each operation, its counterpart or none.
    Table<OperationId, OperationId> inLater;
    Table<OperationId, OperationId> inEarlier;
    /// The operations of `later` that differ from their counterparts in shape, literals, properties
    /// or operands, or in what their callees compute.
    std::vector<OperationId> changed;
};

} // namespace fixscope

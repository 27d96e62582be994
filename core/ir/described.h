#pragma once

#include "core/ir/program.h"

namespace fixscope {

/// One thing that is known of an operation: "Sharding", "{replicated}".
struct Property {
    std::string title;
    std::string text;
};

/// One call on the way to the source line that an operation came from.
struct StackFrame {
    std::string function;
    SourcePosition position;
};

/// Implemented by the Programs that know more of an operation than its line shows.
class Described {
public:
    /// Its type or shape first, and then such things as its layout, sharding and attributes.
    virtual std::vector<Property> properties(OperationId operation) const = 0;
    /// The outermost call first. Empty if Program::source() is all that is known.
    virtual std::vector<StackFrame> sourceStack(OperationId /*operation*/) const { return {}; }

protected:
    ~Described() = default;
};

} // namespace fixscope

#pragma once

#include "core/ir/program.h"

#include <optional>

namespace fixscope {

/// Implemented by the Programs whose values can be followed through variables and calls. A type is
/// the operation that declares it. A call's operands are its callee and then the arguments.
class Storage {
public:
    /// What an operation does with a variable that no other thread can see.
    enum class Role : std::uint8_t {
        None,
        Variable, ///< A variable, whose operand is its initializer, or a parameter pointing to one.
        Member,   ///< Points into its first operand. The others are indices.
        Load,     ///< Its first operand is the pointer.
        Store,    ///< Its first operands are the pointer and the value.
        Return,   ///< Its operand, if it has one, is the function's result.
    };

    virtual Role role(OperationId operation) const = 0;
    /// The type of what a variable holds. None if that is not known.
    virtual OperationId contentType(OperationId variable) const = 0;
    /// 0 unless the type has a fixed number of members.
    virtual std::uint32_t memberCount(OperationId type) const = 0;
    virtual OperationId memberType(OperationId type, std::uint32_t member) const = 0;
    /// What follows a variable's name to name the member: ".x", "[3]".
    virtual std::string memberName(OperationId type, std::uint32_t member) const = 0;
    /// The value of an index that is written out.
    virtual std::optional<std::uint32_t> literalIndex(OperationId index) const = 0;
    /// Whether other modules may call the function.
    virtual bool isExported(FunctionId function) const = 0;

protected:
    ~Storage() = default;
};

} // namespace fixscope

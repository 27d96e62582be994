#pragma once

#include "core/ir/program.h"

#include <optional>

namespace fixscope {

/// What an operation does with a variable of the source.
struct Mention {
    enum class Kind : std::uint8_t { Read, Assignment };

    Kind kind = Kind::Read;
    /// As the source would write it: `lights[…].color`. Empty for a compiler's temporary.
    std::string name;
    /// What is read or assigned.
    OperationId value;
    /// Where the variable is declared, if the module says.
    OperationId declaration = {};
};

/// Implemented by the Programs that record which variables of their source an operation uses.
class SourceNames {
public:
    virtual std::optional<Mention> mention(OperationId operation) const = 0;

protected:
    ~SourceNames() = default;
};

/// The same for any program. Where assignments to a Reassignable variable meet, that is a read.
std::optional<Mention> mentionOf(const Program& program, OperationId operation);

/// The operations that read or assign the variable `name` or a member of it, in the order of the
/// program. `name` may be written SCOPE/NAME. Empty if it names a value or a block instead, or is
/// an id: the id of a variable stands for its address.
std::vector<OperationId> findMentions(const Program& program, std::string_view name,
                                      FunctionId scope = {});

} // namespace fixscope

#pragma once

#include "core/ir/program.h"

namespace fixscope {

/// The capability of a Program whose name scopes also hold a framework's bookkeeping.
class ScopeTitles {
public:
    virtual ~ScopeTitles() = default;

    /// The name scope with only the names that its author chose, such as "Model/attention".
    virtual std::string scopeTitle(OperationId operation) const = 0;
    /// What one of the names between the slashes of a name scope is to a person.
    virtual std::string levelTitle(std::string_view name) const = 0;
};

/// The part of the program that an operation belongs to, in words that outlast an edit: its name
/// scope, or where functions are the author's own, its function. It may be empty.
inline std::string scopeTitleOf(const Program& program, OperationId operation) {
    if (const auto* titles = program.as<ScopeTitles>()) {
        return titles->scopeTitle(operation);
    }
    const FunctionId function = program.functionOf(operation);
    const std::string_view scope = program.nameScope(operation);
    return !scope.empty() || !function ? std::string(scope)
                                       : program.functionName(program.outermost(function));
}

} // namespace fixscope

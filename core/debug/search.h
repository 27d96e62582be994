#pragma once

#include "core/debug/history.h"

#include <stop_token>

namespace fixscope {

/// Something in a module that a user may have meant by what they typed.
struct SearchHit {
    /// The better come first.
    enum class Kind : std::uint8_t { Line, Variable, WholeName, NameStart, Scope, InName, Shape };

    Kind kind = Kind::InName;
    OperationId operation;
    /// For a variable, what it holds there.
    CellId cell = {};
    /// For a scope, its name and how many operations it has.
    std::string_view scope = {};
    std::uint32_t count = 0;
};

/// Every line, variable, name, id, scope and shape that fits a query. Among equals, those in the
/// function `near` come first. A line is written 38, :38, line 38 or FILE:38.
std::vector<SearchHit> searchModule(const History& history, std::string_view query, FunctionId near,
                                    std::string_view modulePath, const std::stop_token& stop);

} // namespace fixscope

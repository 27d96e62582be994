#pragma once

#include "core/formats/mlir/module.h"

#include <optional>

namespace fixscope::mlir {

/// Follows values back through what only hands them on: identities, wrappers, and calls that
/// return an argument.
class Origins {
public:
    explicit Origins(const Module& module) : m_module(module), m_origin(module.values.size()) {}

    /// Which of its own arguments a function or region always returns in a position, if any.
    std::optional<std::uint32_t> argumentReturned(FunctionId function, std::size_t position);

private:
    void trace(ValueId start);
    std::optional<std::uint32_t> asArgument(ValueId traced, FunctionId function) const;

    const Module& m_module;
    Table<ValueId, ValueId> m_origin;
};

} // namespace fixscope::mlir

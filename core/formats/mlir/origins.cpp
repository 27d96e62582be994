#include "core/formats/mlir/origins.h"

namespace fixscope::mlir {

std::optional<std::uint32_t> Origins::argumentReturned(FunctionId function, std::size_t position) {
    const ValueId returned = m_module.returned(function, position);
    if (returned && !m_origin[returned]) {
        trace(returned);
    }
    return asArgument(returned, function);
}

std::optional<std::uint32_t> Origins::asArgument(ValueId traced, FunctionId function) const {
    if (!traced || !m_module.bodies[function].arguments.contains(m_origin[traced])) {
        return std::nullopt;
    }
    return m_origin[traced].value - m_module.bodies[function].arguments.first;
}

void Origins::trace(ValueId start) {
    for (std::vector<ValueId> pending{start}; !pending.empty();) {
        const ValueId value = pending.back();
        // A value is its own origin until we know better, which is also what ends a recursion.
        m_origin[value] = value;
        const OperationId operation = m_module.values[value].definition;
        const Meaning& meaning = m_module.meaning(operation);
        const auto regions = m_module.details[operation].regions;
        const std::uint32_t position = m_module.position(value);
        ValueId earlier;
        if (meaning.role == Role::Identity) {
            earlier = m_module.input(operation, position);
        } else if (meaning.role == Role::Graph || meaning.role == Role::Wrapper) {
            earlier = m_module.returned(regions.empty() ? FunctionId() : regions.front(), position);
        } else if (meaning.role == Role::Call) {
            const FunctionId callee = m_module.called(operation).front();
            const ValueId returned = m_module.returned(callee, position);
            if (returned && !m_origin[returned]) {
                pending.push_back(returned);
                continue;
            }
            if (const auto argument = asArgument(returned, callee)) {
                earlier = m_module.input(operation, meaning.firstArgument + *argument);
            }
        }
        if (earlier && !m_origin[earlier]) {
            pending.push_back(earlier);
            continue;
        }
        m_origin[value] = earlier ? m_origin[earlier] : value;
        pending.pop_back();
    }
}

} // namespace fixscope::mlir

#include "core/analyses/hlo/memory/reuse.h"

#include "core/formats/hlo/aliasing.h"

#include <map>

namespace fixscope::hlo_memory {

Table<ValueId, ValueId> findOverwriters(const ValueTable& values,
                                        const Table<ValueId, Range>& ranges,
                                        const Lists<ValueId, Alias>& aliases) {
    const hlo::Module& module = values.module;
    Table<ValueId, ValueId> overwriters(values.ids().size());
    for (const OperationId maker : values.schedule.order()) {
        const Time now = values.schedule.timeOf(maker);
        // The operands that die here, by their shapes. Each is a value and its operand's number.
        std::multimap<std::string_view, std::pair<ValueId, std::size_t>> dying;
        for (std::size_t slot = 0; const OperationId operand : module.operands(maker)) {
            const ValueId old = values.firstAt(module.top(operand));
            if (old && ranges[old].first < now && ranges[old].last == now && aliases[old].empty() &&
                !values.isReadOnly(old) && module.shapeOf(operand).bytes != 0 &&
                !module.shapeOf(operand).isTuple()) {
                dying.insert({module.shapeOf(operand).text, {old, slot}});
            }
            ++slot;
        }
        if (dying.empty()) {
            continue;
        }
        const std::vector<bool> isElementwise = elementwiseOperands(module, maker);
        std::erase_if(dying,
                      [&](const auto& entry) { return !isElementwise[entry.second.second]; });
        for (const PositionId position : module.positionsOf(maker)) {
            const ValueId result = values.madeAt(position);
            const auto old = dying.find(module.shapeOf(position).text);
            if (result && aliases[result].empty() && old != dying.end()) {
                overwriters[old->second.first] = result;
                dying.erase(old);
            }
        }
    }
    return overwriters;
}

} // namespace fixscope::hlo_memory

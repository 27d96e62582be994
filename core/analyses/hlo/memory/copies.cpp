#include "core/analyses/hlo/memory/copies.h"

#include "core/formats/hlo/aliasing.h"
#include "core/formats/hlo/costs.h"

#include <algorithm>
#include <set>

namespace fixscope::hlo_memory {
namespace {

class CopyFinder {
public:
    explicit CopyFinder(const Usage& usage)
        : m_usage(usage), m_values(usage.values), m_module(m_values.module),
          m_readers(m_values.ids().size()) {
        for (const Stay& stay : usage.stays) {
            if (stay.isReturned) {
                m_returned.insert(stay.buffer);
            }
        }
        for (const OperationId operation : m_values.schedule.order()) {
            noteUses(operation);
        }
    }

    std::vector<Copy> find() const {
        std::vector<Copy> copies;
        for (const OperationId operation : m_values.schedule.order()) {
            if (!isCopy(m_module, operation) || m_module.operands(operation).empty()) {
                continue;
            }
            const PositionId top = m_module.top(operation);
            const OperationId source = *std::ranges::max_element(
                m_module.operands(operation), {},
                [&](OperationId operand) { return m_module.shapeOf(operand).bytes; });
            Copy copy{
                operation, m_values.firstAt(m_module.top(source)),
                m_usage.stayAt(m_module.shapeOf(top).isTuple() ? m_module.element(top, 0) : top)};
            if (copy.stay && m_usage.stayOf(copy.original)) {
                copy.reason = reasonFor(copy, m_module.shapeOf(source));
                copies.push_back(copy);
            }
        }
        std::ranges::stable_sort(copies, std::greater(),
                                 [&](const Copy& copy) { return m_usage.stays[copy.stay].bytes; });
        return copies;
    }

private:
    void noteUses(OperationId operation) {
        if (m_module.opcode(operation) == Opcode::While) {
            for (const PositionId position : m_module.positionsOf(operation)) {
                if (const StayId stay = m_usage.stayOf(m_values.madeAt(position))) {
                    m_carried.insert(m_usage.stays[stay].buffer);
                }
            }
        }
        for (const hlo::Overwrite& update : inPlaceUpdates(m_module, operation)) {
            if (const StayId stay = m_usage.stayAt(update.result)) {
                m_updated.insert(m_usage.stays[stay].buffer);
            }
        }
        for (const OperationId operand : m_module.operands(operation)) {
            const ValueId value = m_values.firstAt(m_module.top(operand));
            if (value && m_module.opcode(operation) != Opcode::Alias) {
                ++m_readers[value];
            }
        }
    }

    Copy::Reason reasonFor(const Copy& copy, const hlo::Shape& from) const {
        using enum Copy::Reason;
        const Stay& made = m_usage.stays[copy.stay];
        const Stay& original = m_usage.stays[m_usage.stayOf(copy.original)];
        const std::string_view to = m_values.shapeOf(made.first).text;
        const bool isKernel = m_module.opcode(copy.operation) == Opcode::Fusion;
        const bool isInLoop = bool(m_values.schedule.loopAround(copy.operation));
        if (made.memorySpace != original.memorySpace) {
            return MemorySpace;
        }
        const bool keepsLayout =
            isKernel ? from.text == to && !reorders(copy.operation)
                     : from.text == to || !from.text.ends_with('}') || !to.ends_with('}');
        if (!keepsLayout) {
            const bool isWholeArgument =
                m_values.isArgument(copy.original) && made.bytes == original.bytes;
            return isWholeArgument && m_readers[copy.original] == 1 ? ArgumentLayout
                   : isKernel                                       ? Transpose
                                                                    : Layout;
        }
        if (m_returned.contains(made.buffer) && m_values.isArgument(copy.original) &&
            !m_values.isDonated(copy.original)) {
            return UndonatedArgument;
        }
        if (!isInLoop && m_carried.contains(made.buffer)) {
            return FirstState;
        }
        if (m_values.isReadOnly(copy.original)) {
            return Other;
        }
        if (m_updated.contains(made.buffer) || m_updated.contains(original.buffer)) {
            return made.isReturned && original.isReturned && made.first == made.last
                       ? ReturnedTwice
                       : ReadAfterUpdate;
        }
        if (isInLoop && (m_carried.contains(made.buffer) || m_carried.contains(original.buffer))) {
            return LoopState;
        }
        return made.isReturned && original.isReturned ? ReturnedTwice : Other;
    }

    bool reorders(OperationId fusion) const {
        const OperationId root = m_module.rootOf(fusion, 0);
        return m_module.opcode(root) != Opcode::Copy ||
               m_module.opcode(m_module.operands(root).front()) != Opcode::Parameter;
    }

    const Usage& m_usage;
    const ValueTable& m_values;
    const hlo::Module& m_module;
    Table<ValueId, std::uint32_t> m_readers;
    // Buffers that the module returns, that a loop changes, and that something updates in place.
    std::set<ValueId> m_returned;
    std::set<ValueId> m_carried;
    std::set<ValueId> m_updated;
};

} // namespace

std::vector<Copy> findCopies(const Usage& usage) {
    return CopyFinder(usage).find();
}

} // namespace fixscope::hlo_memory

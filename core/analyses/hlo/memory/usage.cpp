#include "core/analyses/hlo/memory/usage.h"

#include "core/analyses/hlo/memory/authors.h"
#include "core/formats/hlo/costs.h"
#include "core/formats/hlo/jax_names.h"

#include <algorithm>
#include <numeric>

namespace fixscope::hlo_memory {
namespace {

/// No machine has a buffer this large, and with it a sum over all buffers cannot overflow.
constexpr std::uint64_t largestBuffer = std::uint64_t{1} << 50U;

/// Before fusion a broadcast looks like a large array, but XLA hardly ever stores one.
bool willBeFused(const ValueTable& values, const Stay& stay) {
    return !values.module.isScheduled && stay.first == stay.last && !stay.isReturned &&
           values.module.opcode(values.makerOf(stay.first)) == Opcode::Broadcast;
}

/// Instructions that XLA made have no name of their own, and so belong with their loop.
hlo::Sweep sweepAround(const ValueTable& values, OperationId operation) {
    const hlo::Sweep own = sweepOf(values.module, operation);
    const OperationId loop = values.schedule.loopAround(operation);
    return own == hlo::Sweep::None && loop ? sweepOf(values.module, loop) : own;
}

} // namespace

Usage::Usage(const RangeDomain& domain, const Trace& trace)
    : values(*domain.values), m_domain(domain), m_stays(values.ids().size()) {
    findStays(trace);
    findReaders();
    creditAuthors();
    addRepeatedCalls();
    curve = curveOf(0);
    peakTime = static_cast<Time>(std::ranges::max_element(curve) - curve.begin());
}

void Usage::findStays(const Trace& trace) {
    struct Entry {
        ValueId buffer;
        Range range;
        ValueId value;
    };
    std::vector<Entry> entries;
    for (const ValueId value : values.ids()) {
        const CellId shared = m_domain.bufferCells[value];
        const ValueId buffer =
            shared ? BufferDomain::element(trace.finalValues[shared]) : ValueId();
        Range range =
            m_domain.lattice[RangeDomain::element(trace.finalValues[m_domain.rangeCells[value]])];
        range.last = std::min(range.last, values.schedule.end() - 1);
        if (values.shapeOf(value).kind == hlo::Shape::Kind::Array && !range.empty()) {
            entries.push_back({buffer ? buffer : value, range, value});
        }
    }
    std::ranges::stable_sort(
        entries, {}, [](const Entry& entry) { return std::pair(entry.buffer, entry.range.first); });
    for (ValueId open; const auto& [buffer, range, value] : entries) {
        if (std::exchange(open, buffer) != buffer || stays.back().range.last + 1 < range.first) {
            stays.add({.range = range, .buffer = buffer, .first = value, .written = value});
        }
        Stay& stay = stays.back();
        const Opcode opcode = values.module.opcode(values.makerOf(value));
        const bool isPhi =
            opcode == Opcode::Parameter || values.module.isControlFlow(values.makerOf(value));
        stay.range.last = std::max(stay.range.last, range.last);
        stay.bytes = std::clamp(values.shapeOf(value).paddedBytes, stay.bytes, largestBuffer);
        stay.memorySpace = values.shapeOf(value).memorySpace;
        stay.written = isPhi ? stay.written : value;
        stay.last = value;
        m_stays[value] = stays.ids().back();
    }
}

void Usage::findReaders() {
    const hlo::Module& module = values.module;

    for (const OperationId reader : values.schedule.order()) {
        if (isFree(module, reader) || values.schedule.expands(reader)) {
            continue;
        }
        for (const OperationId operand : module.operands(reader)) {
            if (const StayId stay = stayAt(module.top(operand))) {
                stays[stay].lastReader = reader;
            }
        }
    }
    for (const PositionId output :
         module.positionsOf(module.computations[module.entryFunction()].root)) {
        if (const StayId stay = stayAt(output)) {
            stays[stay].isReturned = true;
        }
    }
}

void Usage::creditAuthors() {
    using enum Stay::Kind;
    Authors authors(values);
    for (const StayId id : stays.ids()) {
        Stay& stay = stays[id];
        stay.bytes = willBeFused(values, stay) ? 0 : stay.bytes;
        if (values.isArgument(stay.first) || values.isConstant(stay.first)) {
            stay.kind = values.isArgument(stay.first) ? Argument : Constant;
            stay.author = stay.line = values.makerOf(stay.first);
            continue;
        }
        const Authors::Credit credit = authors.of(values.positionOf(stay.written));
        stay.author = credit.author;
        stay.line = authors.originalOf(credit.author);
        stay.holdsCarry = credit.crossesTurn;
        const bool isResidual =
            stay.lastReader && sweepAround(values, stay.lastReader) == hlo::Sweep::Backward &&
            sweepAround(values, values.makerOf(stay.written)) == hlo::Sweep::Forward;
        stay.kind = isResidual ? Residual : stay.isReturned ? Output : Temporary;
    }
}

/// A computation is in the schedule only for its first caller. At any other, a stay of one moment
/// stands for its temporaries: as much as the memory rose above what the first call left behind.
void Usage::addRepeatedCalls() {
    const hlo::Module& module = values.module;
    std::vector<std::uint64_t> totals = curveOf(0);
    std::vector<std::uint64_t> freed(totals.size());
    for (const Stay& stay : stays) {
        freed[stay.range.last] += stay.memorySpace == 0 && stay.range.first < stay.range.last &&
                                          stay.range.last + 1 < totals.size()
                                      ? stay.bytes
                                      : 0;
    }
    Table<FunctionId, std::uint64_t> highest(module.functions.size());
    for (const OperationId operation : values.schedule.order()) {
        const Time now = values.schedule.timeOf(operation);
        const ValueId result = values.madeAt(module.top(operation));
        std::uint64_t inside = 0;
        std::uint64_t rise = 0;
        for (const FunctionId callee : module.isControlFlow(operation)
                                           ? module.calleesOf(operation)
                                           : std::span<const FunctionId>()) {
            const OperationId first = values.schedule.spanOf(callee).caller;
            const Time then = values.schedule.timeOf(first);
            inside = std::max(inside, first == operation ? highest[callee] : 0);
            rise = std::max(rise, first == operation
                                      ? 0
                                      : highest[callee] - std::min(highest[callee], totals[then]));
        }
        if (result && rise > freed[now]) {
            const std::uint64_t bytes = std::min(rise - freed[now], largestBuffer);
            stays.add({.range = {now, now},
                       .bytes = bytes,
                       .buffer = result,
                       .first = result,
                       .written = result,
                       .last = result,
                       .author = operation,
                       .line = operation});
            totals[now] += bytes;
        }
        std::uint64_t& own = highest[module.computationOf(operation)];
        own = std::max({own, inside, totals[now]});
    }
}

std::vector<std::uint64_t> Usage::sumOf(std::span<const StayId> some) const {
    std::vector<std::uint64_t> sum(values.schedule.end() + 1);
    for (const StayId id : some) {
        sum[stays[id].range.first] += stays[id].bytes;
        sum[stays[id].range.last + 1] -= stays[id].bytes;
    }
    sum.pop_back();
    std::partial_sum(sum.begin(), sum.end(), sum.begin());
    return sum;
}

std::vector<std::uint64_t> Usage::curveOf(std::uint32_t memorySpace) const {
    std::vector<StayId> inSpace;
    std::ranges::copy_if(stays.ids(), std::back_inserter(inSpace),
                         [&](StayId id) { return stays[id].memorySpace == memorySpace; });
    return sumOf(inSpace);
}

std::uint64_t Usage::bytesAtPeak(std::span<const StayId> some) const {
    std::uint64_t bytes = 0;
    for (const StayId id : some) {
        bytes += isAtPeak(stays[id]) ? stays[id].bytes : 0;
    }
    return bytes;
}

std::uint64_t Usage::savingWithout(std::span<const StayId> spared) const {
    std::vector<StayId> counted;
    std::ranges::copy_if(spared, std::back_inserter(counted),
                         [&](StayId id) { return stays[id].memorySpace == 0; });
    std::vector<std::uint64_t> rest = sumOf(counted);
    std::ranges::transform(curve, rest, rest.begin(), std::minus());
    return peak() - std::ranges::max(rest);
}

} // namespace fixscope::hlo_memory

// Memory of HLO: when each value is alive, in the times of the flat schedule. The upstream rules
// are those of XLA's HloAliasAnalysis and HloLiveRange. After dataflow has named the values, the
// run makes these sweeps:
//
//  1. Values that must be in one place, such as all the states of a loop, are given one buffer.
//  2. The schedule is walked. Each instruction starts the ranges of the values that it makes, and
//     stretches those of the values that it reads.
//  3. Within a buffer, each value's range is ended where the next one's begins.
//  4. Under the default rules, an elementwise result is written over an operand that dies there.
//
// XLA lets the two ranges of a handover overlap for a moment, and so counts that buffer twice. The
// default rules do not, so the memory in use at any time is simply the sum over the live values.

#include "core/analyses/hlo/memory/memory.h"

#include "core/analyses/hlo/memory/aliases.h"
#include "core/analyses/hlo/memory/checks.h"
#include "core/analyses/hlo/memory/domains.h"
#include "core/analyses/hlo/memory/life_story.h"
#include "core/analyses/hlo/memory/reads.h"
#include "core/analyses/hlo/memory/reuse.h"
#include "core/analyses/hlo/memory/rules.h"
#include "core/analyses/hlo/memory/summary.h"

#include <algorithm>
#include <map>

namespace fixscope::hlo_memory {
namespace {

class Memory final : public Analysis {
public:
    Memory(Solver& solver, const Request& request)
        : m_solver(solver), m_isUpstream(request.followsUpstream()),
          m_domain(addRangeDomain(solver, request)), m_values(*m_domain.values),
          m_module(m_values.module), m_schedule(m_values.schedule),
          m_aliases(findAliases(m_values, m_isUpstream)), m_worklist(solver.addWorklist("value")),
          m_instructionWorklist(solver.addWorklist("instruction")),
          m_firstTask(solver.taskCount()) {
        addCells(request);
    }

    bool beginNextPhase() override {
        m_stage = static_cast<Stage>(static_cast<int>(m_stage) + 1);
        switch (m_stage) {
        case Stage::Alias:
            beginSweep("Share the buffers", {});
            queueNextBuffer();
            return true;
        case Stage::Walk:
            beginSweep("Walk the schedule", {});
            for (const OperationId operation : m_schedule.order()) {
                queue({operation}, m_instructionWorklist, {});
            }
            return true;
        case Stage::HandOver:
            beginSweep("Hand the buffers over", m_sharedBuffers);
            return true;
        case Stage::Reuse:
            return !m_isUpstream && beginReuse();
        default:
            return false;
        }
    }

    void visit(TaskId task, const Anchor& anchor) override {
        const ValueId value = m_taskValues[task.value - m_firstTask];
        switch (m_stage) {
        case Stage::Alias:
            return fillBuffer(value);
        case Stage::Walk:
            return run(anchor.operation);
        case Stage::HandOver:
            return handOver(value);
        default:
            return setRange(value, {rangeOf(value).first, rangeOf(value).last - 1},
                            {rules::overwritten, {m_domain.rangeCells[m_overwriters[value]]}});
        }
    }

private:
    enum class Stage : std::uint8_t { Dataflow, Alias, Walk, HandOver, Reuse, Done };

    /// Gives every value that must share with `first` its buffer.
    void fillBuffer(ValueId first) {
        std::vector<ValueId>& members = m_members[first];
        members.push_back(first);
        m_solver.replace(m_domain.bufferCells[first], first, Because(rules::opensBuffer));
        for (std::size_t next = 0; next < members.size(); ++next) {
            const ValueId member = members[next];
            for (const auto& [other, rule, about] : m_aliases[member]) {
                if (!m_isPlaced[other.value] && other != first) {
                    m_isPlaced[other.value] = true;
                    members.push_back(other);
                    m_solver.replace(m_domain.bufferCells[other], first,
                                     {*rule, {m_domain.bufferCells[member]}, about});
                }
            }
        }
        m_sharedBuffers.push_back(first);
        queueNextBuffer();
    }

    /// The transfer function of one instruction of the schedule.
    void run(OperationId operation) {
        const Time now = m_schedule.timeOf(operation);
        const FunctionId function = m_module.computationOf(operation);
        const bool isRoot = m_module.computations[function].root == operation;
        m_hasConcluded = false;
        for (const OperationId operand : m_module.operands(operation)) {
            readOperand(operation, operand);
        }
        for (const PositionId position : m_module.positionsOf(operation)) {
            if (const ValueId value = m_values.madeAt(position)) {
                make(value, now);
            }
            for (const ValueId value : m_values.at(position)) {
                stretch(value, isRoot ? m_schedule.spanOf(function).end : now,
                        isRoot ? rules::returned : rules::held, operation);
            }
        }
        if (!m_hasConcluded) {
            m_solver.remark(Because(rules::noChange));
        }
    }

    void make(ValueId value, Time now) {
        const OperationId maker = m_values.makerOf(value);
        const FunctionId function = m_module.computationOf(maker);
        if (m_values.isReadOnly(value) && !(m_isUpstream && m_values.isConstant(value))) {
            setRange(value, {0, m_schedule.end()},
                     Because(m_values.isConstant(value) ? rules::embedded : rules::callerKeeps));
        } else if (m_module.opcode(maker) == Opcode::Parameter) {
            setRange(value, {m_schedule.spanOf(function).first, now}, Because(rules::passedIn));
        } else {
            setRange(value, {now, now}, Because(rules::made));
        }
        if (const OperationId done = m_reads.awaitedBy(function)) {
            stretch(value, m_schedule.timeOf(done), rules::inFlight, done);
        }
    }

    void readOperand(OperationId reader, OperationId operand) {
        const Opcode opcode = m_module.opcode(reader);
        const Rule& rule = opcode == Opcode::While ? rules::startsLoop : rules::read;

        const PositionId top = m_module.top(operand);
        const bool readsAll = m_reads.readsAllOf(reader, operand);
        for (const PositionId position :
             readsAll ? m_module.subtree(top) : IndexRange<PositionId>{top.value, top.value + 1}) {
            for (const ValueId value : m_values.at(position)) {
                stretch(value, m_reads.timeOf(reader), rule, reader);
            }
        }
    }

    void stretch(ValueId value, Time until, const Rule& rule, OperationId about) {
        const Range range = rangeOf(value);
        if (!range.empty() && range.last < until) {
            m_solver.consult(m_domain.rangeCells[value]);
            setRange(value, {range.first, until}, {rule, std::span<const CellId>(), about});
        }
    }

    void handOver(ValueId buffer) {
        std::vector<ValueId>& members = m_members[buffer];
        std::erase_if(members, [&](ValueId value) { return rangeOf(value).empty(); });
        std::ranges::sort(members, {}, [&](ValueId value) {
            return std::tuple(rangeOf(value).first, rangeOf(value).last, value);
        });
        m_hasConcluded = false;
        for (std::size_t next = 1; next < members.size(); ++next) {
            const Cell<Ranges> giver = m_domain.rangeCells[members[next - 1]];
            const Cell<Ranges> taker = m_domain.rangeCells[members[next]];
            const Range old = m_domain.lattice[m_solver.consult(giver)];
            const Range now = m_domain.lattice[m_solver.consult(taker)];
            const Time until = m_isUpstream || now.first == old.first ? now.first : now.first - 1;
            if (old.last > now.last) {
                setRange(members[next], {now.first, old.last}, {rules::takesOver, {giver}});
            }
            if (old.last > until) {
                setRange(members[next - 1], {old.first, until}, {rules::handsOver, {taker}});
            }
        }
        if (!m_hasConcluded) {
            m_solver.keep(m_domain.rangeCells[buffer], Because(rules::noOverlap));
        }
    }

    bool beginReuse() {
        Table<ValueId, Range> ranges;
        for (const ValueId value : m_values.ids()) {
            ranges.add(rangeOf(value));
        }
        m_overwriters = findOverwriters(m_values, ranges, m_aliases);
        std::vector<ValueId> overwritten;
        std::ranges::copy_if(m_values.ids(), std::back_inserter(overwritten),
                             [&](ValueId value) { return bool(m_overwriters[value]); });
        beginSweep("Write over what dies", overwritten);
        return true;
    }

    static RangeDomain& addRangeDomain(Solver& solver, const Request& request) {
        auto values = std::make_shared<const ValueTable>(solver, request);
        return solver.addDomain<RangeDomain>(std::move(values), Domain::Report::WithValue);
    }

    void addCells(const Request& request) {
        auto& unreported =
            m_solver.addDomain<RangeDomain>(m_domain.values, Domain::Report::Nothing);
        unreported.lattice = m_domain.lattice;
        auto& buffers = m_solver.addDomain<BufferDomain>(m_values);
        std::vector<bool> isRequested(m_module.functions.size());
        for (const FunctionId function : request.functions) {
            isRequested[function.value] = true;
        }
        Table<hlo::ShapeIndexId, std::uint32_t> bufferParts(m_module.shapeIndices.size());
        for (const ValueId value : m_values.ids()) {
            const PositionId position = m_values.positionOf(value);
            Anchor anchor = m_values.dataflow().cells.anchor(position);
            const bool isReported = isRequested[m_module.computationOf(anchor.operation).value];
            m_domain.rangeCells.add(m_solver.addCell(isReported ? m_domain : unreported, anchor,
                                                     Ranges::bottom(), rules::notMade));
            m_domain.bufferCells.add({});
            if (!m_aliases[value].empty()) {
                const hlo::ShapeIndexId index = m_module.positions[position].index;
                if (bufferParts[index] == 0) {
                    bufferParts[index] = m_solver.addPart(m_module.shapeIndices[index] + " buffer");
                }
                anchor.part = bufferParts[index];
                m_domain.bufferCells.back() =
                    m_solver.addCell(buffers, anchor, ValueId(), rules::alone);
            }
        }
    }

    void queueNextBuffer() {
        for (; m_nextValue < m_values.ids().size(); ++m_nextValue) {
            const ValueId value(m_nextValue);
            if (!m_aliases[value].empty() && !m_isPlaced[value.value]) {
                m_isPlaced[value.value] = true;
                return queue(m_solver.anchorOf(m_domain.rangeCells[value]), m_worklist, value);
            }
        }
    }

    void beginSweep(const char* name, const std::vector<ValueId>& values) {
        m_solver.beginPhase(name, Phase::Kind::Sweep);
        for (const ValueId value : values) {
            queue(m_solver.anchorOf(m_domain.rangeCells[value]), m_worklist, value);
        }
    }

    void queue(const Anchor& anchor, std::uint32_t worklist, ValueId value) {
        m_taskValues.push_back(value);
        m_solver.queue(m_solver.addTask(anchor, worklist, 0));
    }

    Range rangeOf(ValueId value) const {
        return m_domain.lattice[m_solver.peek(m_domain.rangeCells[value])];
    }

    void setRange(ValueId value, Range range, const Because& because) {
        m_solver.replace(m_domain.rangeCells[value], m_domain.lattice.intern(range), because);
        m_hasConcluded = true;
    }

    Solver& m_solver;
    bool m_isUpstream;
    RangeDomain& m_domain;
    const ValueTable& m_values;
    const hlo::Module& m_module;
    const hlo::Schedule& m_schedule;
    Lists<ValueId, Alias> m_aliases;
    std::uint32_t m_worklist;
    std::uint32_t m_instructionWorklist;
    std::uint32_t m_firstTask;
    Stage m_stage = Stage::Dataflow;
    std::vector<ValueId> m_taskValues;
    bool m_hasConcluded = false;

    std::uint32_t m_nextValue = 0;
    std::vector<bool> m_isPlaced = std::vector<bool>(m_values.ids().size());

    /// The first value of each buffer that has several, and all the values of each.
    std::vector<ValueId> m_sharedBuffers;
    std::map<ValueId, std::vector<ValueId>> m_members;
    const Reads m_reads{m_schedule, m_module, m_isUpstream};
    Table<ValueId, ValueId> m_overwriters;
};

} // namespace

const AnalysisInfo info{
    .name = "memory",
    .title = "Memory",
    .appliesTo = implements<hlo::Module>,
    .make = construct<Memory>,
    .check = &check,
    .summarise = summarise,
    .retell = retell,
    .leads = [](const Program& program) { return program.require<hlo::Module>().isScheduled; }};

} // namespace fixscope::hlo_memory

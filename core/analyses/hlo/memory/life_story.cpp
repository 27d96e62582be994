#include "core/analyses/hlo/memory/life_story.h"

#include "core/analyses/hlo/memory/wording.h"
#include "core/formats/hlo/jax_names.h"

#include <algorithm>
#include <fmt/format.h>

namespace fixscope::hlo_memory {
namespace {

class LifeStory {
public:
    LifeStory(const History& history, const RangeDomain& domain, const Stay& stay)
        : m_history(history), m_domain(domain), m_values(*domain.values), m_module(m_values.module),
          m_schedule(m_values.schedule), m_stay(stay) {}

    std::vector<Cause> tell() && {
        tellMaking();
        if (m_stay.written != m_stay.first && m_stay.kind != Stay::Kind::Constant) {
            tellFilling();
        }
        if (m_stay.lastReader && !m_stay.isReturned) {
            tellReading();
        }
        tellFreeing();
        return std::move(m_causes);
    }

private:
    void tellMaking() {
        const OperationId maker = m_values.makerOf(m_stay.first);
        const OperationId loop = m_schedule.loopAround(m_values.makerOf(m_stay.written));
        std::string text;
        if (m_stay.kind == Stay::Kind::Argument) {
            text = "Passed in as the argument " + quotedName(m_module, maker);
        } else if (m_stay.kind == Stay::Kind::Constant) {
            text = "Loaded with the program, as the constant " + quotedName(m_module, maker);
        } else if (m_module.opcode(maker) == Opcode::Parameter || m_module.isControlFlow(maker)) {
            text = "Handed on as " + quotedName(m_module, maker);
        } else if (m_stay.written == m_stay.first) {
            text = "Made by " + quotedName(m_module, maker) +
                   (m_stay.line == maker ? lineText(m_module, maker, "on")
                                         : ", to hold " + contents());
        } else if (loop && loop != m_schedule.loopAround(maker)) {
            text = fmt::format("Made{} before {}", isBlank(maker) ? ", empty," : "",
                               loopText(m_module, loop));
        } else {
            text = "Made by " + quotedName(m_module, maker) + lineText(m_module, maker, "on");
        }
        add(m_stay.first, m_stay.written == m_stay.first ? m_stay.line : maker, maker,
            m_stay.range.first, text);
    }

    void tellFilling() {
        const OperationId writer = m_values.makerOf(m_stay.written);
        const std::string subject =
            m_schedule.loopAround(writer) ? "Each turn" : quotedName(m_module, writer);
        const bool isArgument = m_stay.kind == Stay::Kind::Argument;
        add(m_stay.written, isArgument ? writer : m_stay.line, writer, m_schedule.timeOf(writer),
            isArgument ? subject + " writes over it" + lineText(m_module, writer, "on")
                       : fmt::format("{} stores {} in it", subject, contents()));
    }

    void tellReading() {
        const OperationId reader = m_stay.lastReader;
        add(m_stay.last, reader, reader, m_schedule.timeOf(reader),
            m_stay.kind == Stay::Kind::Residual
                ? fmt::format("{} reads it, for the gradient{}",
                              capitalised(regionText(m_values, reader)),
                              lineText(m_module, m_stay.line, "of"))
                : "Read last by " + quotedName(m_module, reader) +
                      lineText(m_module, reader, "on"));
    }

    void tellFreeing() {
        const OperationId last = m_schedule.order()[m_stay.range.last];
        std::string text = "Freed after " + quotedName(m_module, last);
        if (m_stay.isReturned) {
            text = "Returned, so it stays to the end";
        } else if (m_values.isReadOnly(m_stay.first)) {
            text = m_stay.kind == Stay::Kind::Constant ? "Never freed"
                                                       : "Never freed, since it is not donated";
        } else if (m_module.opcode(last) == Opcode::While) {
            text = "Freed when " + loopText(m_module, last) + " ends";
        } else if (last == m_stay.lastReader) {
            text = "Freed right after that";
        } else if (m_stay.lastReader && m_schedule.timeOf(m_stay.lastReader) > m_stay.range.last) {
            text = "Its memory is reused for the result of that";
        }
        add(m_stay.last, {}, {}, m_stay.range.last, text);
        m_causes.back().operation = last;
    }

    /// "the `exp` of line 7"
    std::string contents() const {
        if (!m_module.source(m_stay.line)) {
            return "the result of " + quotedName(m_module, m_stay.line);
        }
        return fmt::format("the `{}`{}", primitiveName(m_module, m_stay.line),
                           lineText(m_module, m_stay.line, "of"));
    }

    /// Whether it is a broadcast of a scalar, or a copy of one.
    bool isBlank(OperationId maker) const {
        if (m_module.opcode(maker) == Opcode::Copy) {
            maker = m_module.operands(maker).front();
        }
        return m_module.opcode(maker) != Opcode::Parameter &&
               std::ranges::all_of(m_module.operands(maker), [&](OperationId operand) {
                   return m_module.opcode(operand) == Opcode::Constant;
               });
    }

    /// The step is the one that ran `actor`, or with none, the last that changed the range.
    void add(ValueId value, OperationId shown, OperationId actor, Time time,
             const std::string& text) {
        const CellId cell = m_domain.rangeCells[value];
        const Trace& trace = m_history.trace();
        Moment step = 0;
        for (const UpdateId id : m_history.updatesOf(cell)) {
            step = trace.updates[id].step;
            if (trace.anchorOf(step).operation == actor) {
                break;
            }
        }
        m_causes.push_back({shown, text + '.', cell, step, time});
    }

    const History& m_history;
    const RangeDomain& m_domain;
    const ValueTable& m_values;
    const hlo::Module& m_module;
    const hlo::Schedule& m_schedule;
    const Stay& m_stay;
    std::vector<Cause> m_causes;
};

} // namespace

std::vector<Cause> retell(const History& history, std::span<const Answer> chain) {
    const Trace& trace = history.trace();
    const RangeDomain* domain = RangeDomain::of(trace);
    const Answer& asked = chain.front();
    if (domain == nullptr || !trace.converged || asked.value != trace.finalValues[asked.cell]) {
        return {};
    }
    const auto found = std::ranges::lower_bound(domain->rangeCells, asked.cell, {},
                                                [](CellId cell) { return cell; });
    if (found == domain->rangeCells.end() || CellId(*found) != asked.cell) {
        return {};
    }
    const Usage& usage = domain->usage(trace);
    const StayId stay =
        usage.stayOf(ValueId(static_cast<std::size_t>(found - domain->rangeCells.begin())));
    return stay ? LifeStory(history, *domain, usage.stays[stay]).tell() : std::vector<Cause>();
}

} // namespace fixscope::hlo_memory

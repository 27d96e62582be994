#include "core/debug/diagnosis.h"
#include "core/debug/locator.h"
#include "core/debug/narrator.h"

#include <algorithm>
#include <fmt/format.h>
#include <set>

namespace fixscope {
namespace {

constexpr std::size_t detailsListed = 12;
constexpr std::size_t valueWidth = 60;

std::string counted(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

class DiagnosisWriter {
public:
    DiagnosisWriter(const History& history, const Diagnosis& diagnosis)
        : m_history(history), m_trace(history.trace()), m_diagnosis(diagnosis),
          m_narrator(history) {}

    std::vector<Remark> write() && {
        if (m_diagnosis.kind == Diagnosis::Kind::Cycle) {
            tellCycle(*m_diagnosis.cycle);
        } else if (m_diagnosis.kind == Diagnosis::Kind::Climb) {
            tellClimb();
        } else if (m_diagnosis.kind == Diagnosis::Kind::Slow) {
            tellSlow();
        }
        if (m_diagnosis.firstNotMonotone) {
            tellUpdate("The first update that is not monotone", m_diagnosis.firstNotMonotone);
        } else if (m_diagnosis.kind != Diagnosis::Kind::Fixpoint) {
            m_remarks.push_back({"Every update is monotone."});
        }
        if (const UpdateId again = m_diagnosis.notMonotoneInCycle;
            again && again != m_diagnosis.firstNotMonotone) {
            tellUpdate("The first in the cycle", again);
        }
        tellMissedWakeups();
        return std::move(m_remarks);
    }

private:
    void tellCycle(const Cycle& cycle) {
        m_remarks.push_back(
            {fmt::format(
                 "The run is in a cycle of {}: after step {} the cells and the worklist "
                 "are as they were {}{}.{}",
                 counted(cycle.period, "step"), cycle.start + cycle.period,
                 cycle.start == 0 ? "at the start" : fmt::format("after step {}", cycle.start),
                 m_diagnosis.births.empty() ? "" : ", but for the names of fresh identities",
                 cycle.isRegular ? "" : " It keeps coming back there, by different ways."),
             cycle.start});
        const std::span births(m_diagnosis.births);
        for (const UpdateId birth : births.first(std::min(births.size(), detailsListed))) {
            const Update& update = m_trace.updates[birth];
            tellUpdate(
                fmt::format("{} is at fault, with a fresh identity in every round. The first",
                            m_narrator.name(update.cell)),
                birth);
        }
        if (m_diagnosis.cells.empty()) {
            m_remarks.push_back({"No cell changes in it, yet its tasks keep being run."});
            return;
        }
        m_remarks.push_back(
            {fmt::format("It changes {}:", counted(m_diagnosis.cells.size(), "cell"))});
        list(m_diagnosis.cells, [&](const Counted<CellId>& cell) {
            std::vector<UpdateId> changes = changesOf(m_history, cell.id);
            std::erase_if(changes,
                          [&](UpdateId id) { return id < m_history.horizonAt(cycle.start); });
            return Remark{m_narrator.name(cell.id) + ": " + path(changes, cell.count),
                          m_trace.updates[changes.front()].step, cell.id};
        });
    }

    void tellClimb() {
        m_remarks.push_back(
            {fmt::format("The run is in an endless climb: after {}, {} still taking new values.",
                         counted(m_trace.end(), "step"),
                         m_diagnosis.cells.size() == 1
                             ? "1 cell is"
                             : counted(m_diagnosis.cells.size(), "cell") + " are"),
             m_trace.end()});
        list(m_diagnosis.cells, [&](const Counted<CellId>& cell) {
            const std::vector<UpdateId> changes = changesOf(m_history, cell.id);
            const Update& last = m_trace.updates[changes.back()];
            return Remark{fmt::format("{} changed {}: {} → … → {}", m_narrator.name(cell.id),
                                      counted(cell.count, "time"), path(changes, 2),
                                      value(cell.id, last.after)),
                          last.step, cell.id};
        });
        m_remarks.push_back({std::string("A lattice with chains this long needs widening.") +
                             (m_trace.stop == Stop::Climb && !m_trace.imported
                                  ? " To follow the climb further, give --max-steps."
                                  : "")});
    }

    void tellSlow() {
        const std::string_view ending =
            m_trace.stop == Stop::StepLimit     ? "The run reached its step limit"
            : m_trace.stop == Stop::MemoryLimit ? "The trace reached its size limit"
            : m_trace.stop == Stop::Cancelled   ? "The run was cancelled"
                                                : "The trace ends, and does not claim a fixpoint,";
        m_remarks.push_back(
            {fmt::format("{} after {}. It shows no cycle and no climb, so it may only be slow.",
                         ending, counted(m_trace.end(), "step")),
             m_trace.end()});
        if (!m_diagnosis.tasks.empty()) {
            m_remarks.push_back({"The most visited tasks:"});
        }
        list(m_diagnosis.tasks, [&](const Counted<TaskId>& task) {
            Moment last = m_trace.end();
            while (m_trace.visits[last - 1].task != task.id) {
                --last;
            }
            return Remark{m_narrator.name(m_trace.tasks[task.id].anchor) + ": " +
                              counted(task.count, "visit"),
                          last};
        });
    }

    void tellUpdate(const std::string& subject, UpdateId id) {
        const Update& update = m_trace.updates[id];
        m_remarks.push_back(
            {fmt::format("{} is step {}: {} goes from {} to {}. {}", subject, update.step,
                         m_narrator.name(update.cell), value(update.cell, update.before),
                         value(update.cell, update.after),
                         m_narrator.fill(update.rule->sentence, update.cell, id)),
             update.step, update.cell});
        // A task may walk many cells, and then the causes are the reads that mattered to this one.
        const auto causes = m_trace.causesOf(id);
        std::vector<CellId> reads;
        std::set<CellId> listed;
        std::ranges::copy_if(causes.empty() ? m_trace.readsOf(update.step) : causes,
                             std::back_inserter(reads),
                             [&](CellId cell) { return listed.insert(cell).second; });
        list(reads, [&](CellId cell) {
            return Remark{fmt::format("it read {} = {}", m_narrator.name(cell),
                                      value(cell, m_history.valueBefore(cell, id))),
                          update.step, cell};
        });
    }

    void tellMissedWakeups() {
        const auto& missed = m_diagnosis.missedWakeups;
        if (missed.empty()) {
            return;
        }
        m_remarks.push_back(
            {fmt::format("{} not run again after a cell that {} read had changed:",
                         counted(missed.size(), "task") + (missed.size() == 1 ? " was" : " were"),
                         missed.size() == 1 ? "it" : "they")});
        list(missed, [&](const MissedWakeup& wakeup) {
            const Update& change = m_trace.updates[wakeup.change];
            return Remark{fmt::format("{} read {} at step {}, which changed at step {}",
                                      m_narrator.name(m_trace.anchorOf(wakeup.readAt)),
                                      m_narrator.name(change.cell), wakeup.readAt, change.step),
                          change.step, change.cell};
        });
    }

    template <typename Item, typename Tell>
    void list(const std::vector<Item>& items, Tell tell) {
        for (const Item& item : std::span(items).first(std::min(items.size(), detailsListed))) {
            m_remarks.push_back(tell(item));
            m_remarks.back().isDetail = true;
        }
        if (items.size() > detailsListed) {
            m_remarks.push_back(
                {fmt::format("and {} more", items.size() - detailsListed), {}, {}, true});
        }
    }

    /// "a → b → c", for the first `count` changes.
    std::string path(std::span<const UpdateId> changes, std::size_t count) const {
        constexpr std::size_t longest = 4;
        const Update& first = m_trace.updates[changes.front()];
        std::string text = value(first.cell, first.before);
        for (const UpdateId id : changes.first(std::min({changes.size(), count, longest}))) {
            text += " → " + value(first.cell, m_trace.updates[id].after);
        }
        return count > longest ? text + " → …" : text;
    }

    std::string value(CellId cell, Value held) const {
        return m_narrator.value(cell, held, valueWidth);
    }

    const History& m_history;
    const Trace& m_trace;
    const Diagnosis& m_diagnosis;
    Narrator m_narrator;
    std::vector<Remark> m_remarks;
};

} // namespace

std::vector<Remark> describe(const History& history, const Diagnosis& diagnosis) {
    return DiagnosisWriter(history, diagnosis).write();
}

} // namespace fixscope

#include "core/debug/comparison.h"

#include "core/debug/facts.h"
#include "core/debug/narrator.h"
#include "core/debug/why.h"
#include "core/solver/cell_name.h"
#include "core/solver/convergence.h"

#include <algorithm>
#include <fmt/format.h>

namespace fixscope {
namespace {

constexpr Moment never = std::numeric_limits<Moment>::max();

bool printsState(const Domain& domain) {
    return domain.report() != Domain::Report::PartWithValue &&
           domain.report() != Domain::Report::MnemonicWithValue;
}

/// A trace from elsewhere need not mention a cell that it left at the bottom.
bool goesWithoutSaying(const Trace& trace, CellId cell) {
    const Domain& domain = *trace.cells[cell].domain;
    const Value value = trace.finalValues[cell];
    return domain.state(value).name == domain.states().front().name &&
           domain.detail(value, ValueStyle::printed()).empty();
}

} // namespace

Moment settledAt(const History& history, CellId cell) {
    const Answer answer = explain(history, {cell, history.horizonAt(history.trace().end())});
    return answer.update || answer.rule->role == Rule::Role::Explains ? answer.step : never;
}

Comparison::Comparison(const History& left, const History& right)
    : m_runs{&left, &right}, m_pairing(left, right), m_parting(findParting()) {
    findDifferences();
}

bool Comparison::agree(Both<CellId> cells, Both<Value> values) {
    const Domain& left = *m_runs.left->trace().cells[cells.left].domain;
    const Domain& right = *m_runs.right->trace().cells[cells.right].domain;
    if (!left.freshMark().empty() && !right.freshMark().empty()) {
        return outlineOf(left, values.left).text == outlineOf(right, values.right).text;
    }
    const auto leftSet = m_fingerprints.of(left, values.left);
    const auto rightSet = m_fingerprints.of(right, values.right);
    const bool areSets = leftSet && rightSet;
    const std::string detail = areSets ? "" : left.detail(values.left, ValueStyle::printed());
    if (areSets ? leftSet != rightSet
                : detail != right.detail(values.right, ValueStyle::printed())) {
        return false;
    }
    // Two analyses may have different words for the same value.
    const bool isBare = areSets ? leftSet == 0 : detail.empty();
    const bool statesCount = printsState(left) && printsState(right) &&
                             (isBare || std::ranges::equal(left.states(), right.states(), {},
                                                           &State::name, &State::name));
    return !statesCount || left.state(values.left).name == right.state(values.right).name;
}

bool Comparison::visitSameTask(Moment step) const {
    const Trace& leftTrace = m_runs.left->trace();
    const Trace& rightTrace = m_runs.right->trace();
    const Anchor& left = leftTrace.anchorOf(step);
    const Anchor& right = rightTrace.anchorOf(step);
    const auto target = [](const Program& program, EdgeId edge) {
        return edge ? program.label(program.edges[edge].to) : OperationId();
    };
    const OperationId leftTarget = target(m_runs.left->program(), left.edge());
    return m_pairing.counterpart(Side::Left, left.operation) == right.operation &&
           (leftTarget ? m_pairing.counterpart(Side::Left, leftTarget) : OperationId()) ==
               target(m_runs.right->program(), right.edge()) &&
           plainPart(leftTrace.partOf(left)) == plainPart(rightTrace.partOf(right)) &&
           leftTrace.contexts[left.context] == rightTrace.contexts[right.context];
}

std::optional<Parting> Comparison::findParting() {
    const Trace& left = m_runs.left->trace();
    const Trace& right = m_runs.right->trace();
    const auto pairOf = [&](Side side, CellId cell) {
        Both<CellId> cells;
        cells[side] = cell;
        cells[opposite(side)] = m_pairing.counterpart(side, cell);
        return cells;
    };
    const auto valuesAt = [&](Both<CellId> cells, Moment moment) {
        return Both<Value>{m_runs.left->valueAt(cells.left, moment),
                           m_runs.right->valueAt(cells.right, moment)};
    };
    for (const CellId cell : left.cells.ids()) {
        if (const auto cells = pairOf(Side::Left, cell);
            cells.right && !agree(cells, valuesAt(cells, 0))) {
            return Parting{Parting::Kind::Start, 0, cells};
        }
    }
    const Moment shared = std::min(left.end(), right.end());
    for (Moment step = 1; step <= shared; ++step) {
        if (!visitSameTask(step)) {
            return Parting{Parting::Kind::Task, step};
        }
        for (const Side side : {Side::Left, Side::Right}) {
            const Trace& trace = m_runs[side]->trace();
            for (const UpdateId id : trace.updatesOf(step)) {
                const Update& update = trace.updates[id];
                if (!update.changed() || !m_pairing.counterpart(side, update.cell)) {
                    continue;
                }
                const auto cells = pairOf(side, update.cell);
                const auto before = valuesAt(cells, step - 1);
                const auto after = valuesAt(cells, step);
                // Taking a fresh identity differs from keeping one, though the two look alike.
                const bool onlyOneIsFresh =
                    !trace.cells[update.cell].domain->freshMark().empty() &&
                    (before.left == after.left) != (before.right == after.right);
                if (onlyOneIsFresh || !agree(cells, after)) {
                    return Parting{Parting::Kind::Result, step, cells};
                }
            }
        }
    }
    if (left.end() != right.end()) {
        return Parting{Parting::Kind::Length, shared + 1};
    }
    return {};
}

void Comparison::findDifferences() {
    for (const Side side : {Side::Left, Side::Right}) {
        const History& history = *m_runs[side];
        const History& other = *m_runs[opposite(side)];
        for (const CellId cell : history.trace().cells.ids()) {
            const CellId counterpart = m_pairing.counterpart(side, cell);
            if ((side == Side::Right && counterpart) || !isPrinted(history, cell)) {
                continue;
            }
            const bool isSame =
                counterpart ? agree({cell, counterpart}, {history.trace().finalValues[cell],
                                                          other.trace().finalValues[counterpart]})
                            : other.trace().imported && goesWithoutSaying(history.trace(), cell);
            if (!isSame) {
                Difference& difference = m_differences.emplace_back();
                difference.cells[side] = cell;
                difference.cells[opposite(side)] = counterpart;
                difference.settled =
                    counterpart ? std::min(settledAt(history, cell), settledAt(other, counterpart))
                                : never;
            }
        }
    }
    std::ranges::stable_sort(m_differences, {}, &Difference::settled);
}

std::string Comparison::tellParting(const Both<std::string>& names) const {
    if (!m_parting) {
        return "The runs take the same steps.";
    }
    const auto [kind, step, cells] = *m_parting;
    const Narrator left(*m_runs.left);
    const Narrator right(*m_runs.right);
    if (kind == Parting::Kind::Length) {
        const Side shorter = m_runs.left->trace().end() < step ? Side::Left : Side::Right;
        return fmt::format("The runs part at step {}: {} has ended, and {} goes on.", step,
                           names[shorter], names[opposite(shorter)]);
    }
    if (kind == Parting::Kind::Task) {
        return fmt::format("The runs part at step {}: {} visits {}, and {} visits {}.", step,
                           names.left, left.name(m_runs.left->trace().anchorOf(step)), names.right,
                           right.name(m_runs.right->trace().anchorOf(step)));
    }
    constexpr std::size_t width = 60;
    return fmt::format(
        "The runs part at {}: {} is {} in {}, and {} in {}.",
        step == 0 ? "the start" : fmt::format("step {}", step), left.name(cells.left),
        left.value(cells.left, m_runs.left->valueAt(cells.left, step), width), names.left,
        right.value(cells.right, m_runs.right->valueAt(cells.right, step), width), names.right);
}

} // namespace fixscope

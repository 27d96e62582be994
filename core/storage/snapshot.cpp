#include "core/storage/snapshot.h"

namespace fixscope {
namespace {

constexpr std::size_t causesCompared = 4;

} // namespace

Snapshot::Snapshot(const Trace& trace) {
    std::unordered_map<const Domain*, std::uint32_t> positions;
    for (const auto& domain : trace.domains) {
        positions[domain.get()] = static_cast<std::uint32_t>(m_copies.size());
        m_copies.emplace_back(*domain);
    }
    Table<CellId, Value> current;
    for (const CellRecord& cell : trace.cells) {
        m_domainOfCell.add(positions[cell.domain]);
        m_copies[m_domainOfCell.back()].take(cell.initial);
        current.add(cell.initial);
        take(cell.initialRule);
    }
    std::vector<Value> relatives;
    for (const UpdateId id : trace.updates.ids()) {
        const Update& update = trace.updates[id];
        take(update.rule);
        if (!update.changed()) {
            continue;
        }
        // A new value is most like the one that it replaces, or one that it was made from.
        relatives.assign(1, update.before);
        for (const CellId cause : trace.causesOf(id)) {
            if (relatives.size() <= causesCompared && domainOf(cause) == domainOf(update.cell) &&
                current[cause] != relatives.back() && current[cause] != update.before) {
                relatives.push_back(current[cause]);
            }
        }
        DomainCopy& copy = m_copies[domainOf(update.cell)];
        copy.take(update.after, relatives);
        copy.takeMove(update.before, update.after);
        current[update.cell] = update.after;
    }
    for (DomainCopy& copy : m_copies) {
        copy.finish();
    }
}

void Snapshot::take(const Rule* rule) {
    if (m_ruleNumbers.try_emplace(rule, static_cast<std::uint32_t>(m_rules.size())).second) {
        m_rules.push_back(rule);
    }
}

} // namespace fixscope

#pragma once

#include "core/storage/domain_copy.h"

#include <unordered_map>

namespace fixscope {

/// The parts of a trace that are code, its lattices and its rules, turned into data to be written.
class Snapshot {
public:
    /// Throws InputError if the texts of the values are too many to be read back.
    explicit Snapshot(const Trace& trace);

    /// Stored domains are numbered as Trace::domains are.
    std::size_t domainCount() const { return m_copies.size(); }
    const StoredDomain& domain(std::size_t position) const { return m_copies[position].domain(); }
    std::uint32_t domainOf(CellId cell) const { return m_domainOfCell[cell]; }
    /// The stored form of a value that the cell holds at some moment.
    Value stored(CellId cell, Value value) const { return m_copies[domainOf(cell)].stored(value); }

    const std::vector<const Rule*>& rules() const { return m_rules; }
    std::uint32_t numberOf(const Rule* rule) const { return m_ruleNumbers.at(rule); }

private:
    void take(const Rule* rule);

    std::vector<DomainCopy> m_copies;
    Table<CellId, std::uint32_t> m_domainOfCell;
    std::vector<const Rule*> m_rules;
    std::unordered_map<const Rule*, std::uint32_t> m_ruleNumbers;
};

} // namespace fixscope

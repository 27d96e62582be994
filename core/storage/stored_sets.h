#pragma once

#include "core/lattices/powerset.h"
#include "core/solver/trace.h"

#include <string>

namespace fixscope {

/// The sets of a stored lattice. They share their structure in memory, as they did in the run, and
/// a file holds each as its difference from an earlier one.
class StoredSets {
public:
    using Set = Powerset::Element;

    struct Member {
        std::string printed;
        std::string shown;
    };

    /// The members are given as indices into members().
    struct Difference {
        std::vector<Powerset::Item> gained;
        std::vector<Powerset::Item> lost;
    };

    explicit StoredSets(std::vector<Member> members = {})
        : m_members(std::move(members)), m_sets(m_members.size()) {}

    const std::vector<Member>& members() const { return m_members; }
    Set apply(Set base, Difference difference);
    std::vector<Powerset::Item> beyond(Set set, Set except, std::size_t most = SIZE_MAX) const {
        return m_sets.items(set, except, most);
    }
    Difference between(Set base, Set set) const { return {beyond(set, base), beyond(base, set)}; }
    bool includes(Set whole, Set part) const { return m_sets.lessOrEqual(part, whole); }
    /// Writes a set out in the way that Domain::detail() does.
    std::string text(Set set, ValueStyle style) const;

private:
    std::vector<Member> m_members;
    Powerset m_sets;
};

} // namespace fixscope

#pragma once

// The lattice of HLO dataflow: sets of values, where a value is known by the position that made it.

#include "core/analyses/hlo/cells.h"
#include "core/formats/hlo/flow.h"

#include <map>

namespace fixscope::hlo_dataflow {

/// The value that a position defines has that position's number. Phis come after all of those.
using Definition = Index<struct DefinitionTag>;

/// A handle to a set of definitions. By default it is the bottom: nothing is known yet.
class ValueSet {
public:
    enum class Form : std::uint32_t {
        Empty,
        Own,     ///< One definition, the payload, at the position that made it.
        Single,  ///< One definition, held elsewhere.
        Several, ///< The payload numbers a list of them.
    };

    ValueSet() = default;
    ValueSet(Form form, std::uint32_t payload)
        : m_bits(payload << 2U | static_cast<std::uint32_t>(form)) {}
    static ValueSet own(Definition definition) { return {Form::Own, definition.value}; }
    static ValueSet single(Definition definition) { return {Form::Single, definition.value}; }
    /// The set that is known to be empty, which is above the bottom.
    static ValueSet nothing() { return {Form::Empty, 1}; }

    Form form() const { return static_cast<Form>(m_bits & 3U); }
    std::uint32_t payload() const { return m_bits >> 2U; }
    bool empty() const { return form() == Form::Empty; }
    /// The one member, or none if the set has no or several members.
    Definition only() const {
        return form() == Form::Own || form() == Form::Single ? Definition(payload()) : Definition();
    }
    /// The same set at another position.
    ValueSet forwarded() const { return form() == Form::Own ? single(only()) : *this; }
    auto operator<=>(const ValueSet&) const = default;

private:
    std::uint32_t m_bits = 0;
};

/// The phis and the sets of one run.
class ValueStore {
public:
    explicit ValueStore(const hlo::Module& module) : m_module(module) {}

    Definition addPhi(hlo::PositionId position);
    bool isPhi(Definition definition) const { return definition.value >= firstPhi(); }
    /// Phis count from 0 in the order in which they were made.
    std::uint32_t phiNumber(Definition phi) const { return phi.value - firstPhi(); }
    Definition phiNumbered(std::size_t number) const { return Definition(firstPhi() + number); }
    std::size_t phiCount() const { return m_phis.size(); }
    hlo::PositionId positionOf(Definition definition) const;

    /// A phi is above each value that it may stand in for. Which those are depends on the rules,
    /// so they give each phi a height. Other values, and phis until then, have the height 0.
    void setHeight(Definition phi, std::uint32_t height) { m_phis[phiNumber(phi)].height = height; }
    /// Whether each value that only `left` has is lower than some value that only `right` has.
    /// Among values of one height, that is inclusion.
    bool lessOrEqual(ValueSet left, ValueSet right) const;

    /// The definitions may be in any order and may repeat. None give ValueSet::nothing().
    ValueSet setOf(std::vector<Definition> definitions);
    void appendMembers(ValueSet set, std::vector<Definition>& definitions) const;
    std::vector<Definition> members(ValueSet set) const;
    /// The union. It is the first of `sets` itself if the others add nothing to that.
    ValueSet unite(std::span<const ValueSet> sets);

private:
    struct Phi {
        hlo::PositionId position;
        std::uint32_t height = 0;
    };

    std::uint32_t firstPhi() const { return m_module.positions.size(); }

    const hlo::Module& m_module;
    std::vector<Phi> m_phis;
    std::map<std::vector<Definition>, std::uint32_t> m_listNumbers;
    std::vector<const std::vector<Definition>*> m_lists;
};

struct ValueSets {
    using Element = ValueSet;

    static ValueSet bottom() { return {}; }
    ValueSet join(ValueSet left, ValueSet right) const {
        return store->unite(std::array{left, right});
    }
    bool lessOrEqual(ValueSet left, ValueSet right) const {
        return store->lessOrEqual(left, right);
    }

    std::shared_ptr<ValueStore> store;
};

/// What all the rule sets start from: the flow of a module, and a cell for each position in which
/// the values that instructions define are already in place.
struct ValueCells {
    /// With `numbersPhis`, a position may make one phi after another, and their names say which.
    /// With a schedule, values are followed only through that, as hlo::Flow explains.
    ValueCells(Solver& solver, const Request& request, bool numbersPhis,
               const hlo::Schedule* schedule = nullptr);

    /// The words for a position that takes on what its sources hold.
    const Rule& forwardingRule(hlo::PositionId position) const;

    const hlo::Module& module;
    const hlo::Flow flow;
    const std::shared_ptr<ValueStore> store;
    const hlo::PositionCells<ValueSets> cells;
};

} // namespace fixscope::hlo_dataflow

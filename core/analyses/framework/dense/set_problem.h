#pragma once

#include "core/analyses/framework/dense/name_cache.h"
#include "core/analyses/framework/dense/problem.h"
#include "core/ir/variables.h"
#include "core/lattices/powerset.h"
#include "core/solver/sharing.h"

#include <unordered_map>
#include <unordered_set>

namespace fixscope::dense {

/// A problem whose facts are sets, and whose transfer functions have the form
///
///     leaving = gen ∪ (entering − kill)
///
/// An analysis says which items each instruction generates, which variables it assigns, and which
/// items such an assignment kills. This class works out `gen` and `kill` for whole blocks.
class SetProblem : public Problem, public SharesMembers {
public:
    using Item = Powerset::Item;

    enum class Paths : std::uint8_t {
        Some, ///< "May": sets start empty, and are joined by union.
        All,  ///< "Must": sets start full, and are joined by intersection.
    };
    /// What textbooks call the two sets of a block. `kill` is empty if nothing is ever killed.
    struct Terms {
        std::string_view gen = "gen";
        std::string_view kill = "kill";
    };

    SetProblem(const Program& program, const Traits& traits, Paths paths, Terms terms);

    void prepare(std::span<const FunctionId> functions) final;
    Value bottom(FunctionId function) const final { return erased(m_bottoms[function]); }
    Value boundary(FunctionId function) final { return erased(m_boundaries[function]); }
    Value join(Value left, Value right) final;
    bool isAtMost(Value left, Value right) const final;
    Value transfer(BlockId block, Value entering) final;
    Value cross(EdgeId edge, Value leaving) final;

    std::span<const State> states() const final;
    const State& state(Value value) const final;
    std::string detail(Value value, ValueStyle style) const final;
    std::vector<Value> landmarks() const final { return {erased(Powerset::bottom())}; }
    std::optional<Value> parse(const Anchor& cell, std::string_view text) final;
    std::vector<std::string> members(Value value, std::optional<Value> except,
                                     std::size_t most) const final;
    std::size_t memberCount(Value value) const final { return m_sets.size(setOf(value)); }
    std::size_t registerCount(Value value) const final { return m_sets.size(setOf(value), m_free); }
    std::vector<Change> changesWithin(BlockId block, Value entering) const final;
    Formula formula(BlockId block, Value entering, std::size_t limit) const final;
    std::string crossing(EdgeId edge, std::size_t limit) const final;
    std::string boundaryText(FunctionId function, std::size_t limit) const final;

    bool isSet(Value /*value*/) const final { return true; }
    std::vector<Member> membersBeyond(Value value, std::optional<Value> except,
                                      std::size_t most) const final;
    std::string memberText(Member member, Naming naming) const final {
        return nameOf(static_cast<Item>(member), naming);
    }

protected:
    /// Calls the functions below. Items are numbers below the count of operations or of
    /// variables, and belong to one function each.
    virtual void describe(FunctionId function) = 0;
    /// It must have no spaces.
    virtual std::string nameOf(Item item, Naming naming) const = 0;

    // Call these two in the order in which things happen when the program runs.
    void generate(OperationId instruction, Item item);
    void assign(OperationId instruction, VariableId variable);

    void killedBy(Item item, VariableId variable) { m_dependences.emplace_back(item, variable); }
    void generateOnEdge(EdgeId edge, Item item) { m_edgeItems.emplace_back(edge, item); }
    void generateAtBoundary(Item item) { m_boundaryItems.push_back(item); }
    void needsNoRegister(Item item) { m_freeItems.push_back(item); }

    /// The instructions of a function, in the order of the file.
    std::vector<OperationId> instructions(FunctionId function) const;

    const Variables variables;

private:
    using Set = Powerset::Element;
    using ItemId = Index<struct ItemTag>;

    struct Event {
        OperationId instruction;
        /// One or the other.
        ItemId generated;
        VariableId assigned;
    };
    struct Summary {
        Set gen = {};
        Set kill = {};
    };

    static Value erased(Set set) { return std::bit_cast<Value>(set); }
    static Set setOf(Value value) { return std::bit_cast<Set>(value); }
    std::size_t itemBound() const { return std::max(program.operations.size(), variables.bound()); }
    void index();
    Summary summarise(BlockId block, Table<VariableId, BlockId>& lastAssignedIn);
    /// At most `most` of them: the first in byte order.
    std::vector<std::string> names(std::span<const Item> items, Naming naming,
                                   std::size_t most = SIZE_MAX) const;

    Paths m_paths;
    Terms m_terms;
    Powerset m_sets;

    // What describe() reports, until index() has sorted it.
    std::vector<Event> m_eventList;
    std::vector<std::pair<Item, VariableId>> m_dependences;
    std::vector<std::pair<EdgeId, Item>> m_edgeItems;
    std::vector<Item> m_boundaryItems;
    std::vector<Item> m_freeItems;

    /// In the direction of the flow.
    Lists<BlockId, Event> m_events;
    Lists<VariableId, Item> m_victims;
    Lists<ItemId, VariableId> m_killers;
    /// For the variables with many victims, the set of them.
    std::unordered_map<std::uint32_t, Set> m_victimSets;
    Table<BlockId, Summary> m_summaries;
    Table<EdgeId, Set> m_onEdge;
    Table<FunctionId, Set> m_bottoms;
    Table<FunctionId, Set> m_boundaries;
    std::unordered_set<Set> m_fullSets;
    /// The items that need no register.
    Set m_free = {};

    mutable NameCache m_names;
};

} // namespace fixscope::dense

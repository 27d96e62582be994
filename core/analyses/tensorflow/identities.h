#pragma once

#include "core/formats/mlir/module.h"
#include "core/lattices/powerset.h"
#include "core/solver/lattice_domain.h"

#include <unordered_map>

namespace fixscope::resources {

/// Something that operations can conflict over: a variable, a table, a channel. Two identities
/// are never the same thing, but for `unknown`, which may be any of them.
using Identity = Index<struct IdentityTag>;
constexpr Identity unknown{0};

/// Hands out identities, and gives each a name of its own.
class Identities {
public:
    struct Record {
        std::string name;
        /// Not even an operation with unknown effects can touch it.
        bool isPrivate = false;
        /// Any function can get a handle to it, without being passed one.
        bool isShared = false;
        /// For one that is named after a value, the named function in which that name holds.
        FunctionId function = {};
    };

    explicit Identities(const mlir::Module& module) : m_module(module) {}

    const Record& operator[](Identity identity) const { return m_records[identity.value]; }
    std::size_t size() const { return m_records.size(); }
    /// There will be no more than this: one for a value, or for an effect that is declared.
    std::size_t bound() const;

    Identity fresh(Record record);
    /// The same identity for the same key, throughout the module.
    Identity keyed(const std::string& key, Record record);
    /// What a result names if it is a handle that is found by name or by kind. Otherwise none.
    Identity shared(mlir::ValueId result);
    /// What a name means at an operation. None if there is no such identity.
    Identity find(std::string_view name, OperationId place) const;

private:
    const mlir::Module& m_module;
    std::vector<Record> m_records{{"unknown"}};
    std::unordered_map<std::string, Identity> m_keyed;
    std::unordered_map<std::string, std::uint32_t> m_namesakes;
};

/// The identities that a value may have. Any set that would hold `unknown` is the top.
struct IdentitySets : Powerset {
    explicit IdentitySets(std::size_t bound = 0) : Powerset(bound), top(only(unknown)) {}

    Element only(Identity identity) { return of({identity.value}); }
    bool lessOrEqual(Element left, Element right) const {
        return right == top || Powerset::lessOrEqual(left, right);
    }
    Element join(Element left, Element right) {
        return left == top || right == top ? top : Powerset::join(left, right);
    }
    /// Handles that only feed each other, as a graph allows, never get an identity.
    Element orUnknown(Element set) const { return set == bottom() ? top : set; }

    Element top;
};

class IdentityDomain final : public LatticeDomain<IdentitySets> {
public:
    explicit IdentityDomain(const mlir::Module& module) : identities(module) {
        lattice = IdentitySets(identities.bound());
    }

    std::optional<Value> parse(const Anchor& cell, std::string_view text) override;
    Report report() const override { return isShown ? Report::Unprinted : Report::Nothing; }
    std::span<const State> states() const override;
    const State& state(Value value) const override;
    std::string detail(Value value, ValueStyle style) const override;
    std::vector<Value> landmarks() const override {
        return {erase(IdentitySets::bottom()), erase(lattice.top)};
    }

    Identities identities;
    /// Whether views give these values chips.
    bool isShown = false;
};

} // namespace fixscope::resources

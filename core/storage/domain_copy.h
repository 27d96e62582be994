#pragma once

#include "core/storage/set_copier.h"

#include <unordered_map>

namespace fixscope {

/// Turns the values that a run took from a lattice into a StoredDomain. A lattice that is already a
/// StoredDomain is used as it is.
class DomainCopy {
public:
    explicit DomainCopy(const Domain& live);

    /// Adds a value. `relatives` are values added earlier that may have much in common with it.
    void take(Value value, std::span<const Value> relatives = {});
    /// Notes two values whose order must come out right.
    void takeMove(Value before, Value after);
    /// Throws InputError if the texts of the values are too many to be read back.
    void finish();

    const StoredDomain& domain() const { return *m_stored; }
    Value stored(Value value) const { return m_owned ? m_numbers.at(value) : value; }

private:
    void copyTexts();
    void copyOrder();

    const Domain& m_live;
    const StoredDomain* m_stored;
    std::unique_ptr<StoredDomain> m_owned;
    std::optional<SetCopier> m_sets;
    const SharesLinks* m_sharedLinks;
    std::unordered_map<Value, Value> m_numbers;
    std::vector<Value> m_originals;
    /// The pairs given to takeMove(), numbered as stored values.
    std::vector<std::pair<Value, Value>> m_moves;
};

} // namespace fixscope

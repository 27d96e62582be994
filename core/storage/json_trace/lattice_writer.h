#pragma once

#include "core/debug/keys.h"
#include "core/storage/json_trace/json_text.h"
#include "core/storage/stored_domain.h"

namespace fixscope {

/// An object with the `scope` and the `id` of an operation.
ObjectText mention(Keys& keys, OperationId operation);

/// For each value, about how many bytes it takes when it is written out whole. Finding that takes
/// no longer than reading the domain as it is stored.
struct WrittenSize {
    std::size_t eachTime = 0;
    std::size_t firstTime = 0;
};
std::vector<WrittenSize> writtenSizes(const StoredDomain& domain);

/// Writes a lattice and its values for a trace, as TraceLattice reads them.
class LatticeWriter {
public:
    LatticeWriter(const StoredDomain& domain, std::size_t number, Keys& keys);

    const StoredDomain& domain() const { return m_domain; }
    ObjectText declaration();
    ObjectText exception(std::pair<Value, Value> pair, bool holds);
    /// Returns the shortest JSON for a value. Only its first mention gives all of its fields.
    std::string text(Value handle);

private:
    const StoredDomain& m_domain;
    std::string m_number;
    Keys& m_keys;
    std::optional<std::uint32_t> m_usualState;
    std::vector<bool> m_isIntroduced;
    /// How many earlier values read the same, as a signed and an unsigned 1 do.
    std::vector<std::uint32_t> m_variants;
};

} // namespace fixscope

#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

namespace fixscope {

/// A join semilattice with a least element. Elements are 32-bit handles, so a trace can store
/// them without knowing their type, and two handles are equal just when their values are. A
/// lattice with large values interns them, which is why `join` may change the lattice object.
template <typename L>
concept Lattice = requires(L lattice, const L constant, typename L::Element element) {
    requires sizeof(element) == sizeof(std::uint32_t);
    requires std::is_trivially_copyable_v<typename L::Element>;
    requires std::equality_comparable<typename L::Element>;
    { constant.bottom() } -> std::same_as<typename L::Element>;
    { lattice.join(element, element) } -> std::same_as<typename L::Element>;
    { constant.lessOrEqual(element, element) } -> std::same_as<bool>;
};

} // namespace fixscope

#pragma once

#include "core/lattices/lattice.h"

namespace fixscope {

/// Any number of items side by side, none above another:
///
///              top
///            /  |  \  ...
///           0   1   2
///            \  |  /
///             bottom
struct Flat {
    enum class Element : std::uint32_t { Bottom, Top, FirstItem };

    static constexpr Element bottom() { return Element::Bottom; }
    static constexpr Element top() { return Element::Top; }
    static constexpr Element item(std::uint32_t number) { return Element{number + firstItem}; }
    static constexpr bool isItem(Element element) { return element >= Element::FirstItem; }
    static constexpr std::uint32_t number(Element item) {
        return static_cast<std::uint32_t>(item) - firstItem;
    }

    static constexpr bool lessOrEqual(Element left, Element right) {
        return left == right || left == bottom() || right == top();
    }
    static constexpr Element join(Element left, Element right) {
        if (lessOrEqual(left, right)) {
            return right;
        }
        return right == bottom() ? left : top();
    }

private:
    static constexpr auto firstItem = static_cast<std::uint32_t>(Element::FirstItem);
};

} // namespace fixscope

#pragma once

#include "core/lattices/lattice.h"

namespace fixscope {

/// A total order: the enumerators of `Level`, with the first at the bottom.
template <typename Level>
struct Chain {
    using Element = Level;

    static constexpr Element bottom() { return Level{}; }
    static constexpr Element join(Element left, Element right) {
        return left < right ? right : left;
    }
    static constexpr bool lessOrEqual(Element left, Element right) { return left <= right; }
};

} // namespace fixscope

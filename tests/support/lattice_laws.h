#pragma once

#include "core/lattices/lattice.h"

#include <rapidcheck.h>

namespace fixscope::test {

/// Checks the laws of a join semilattice on elements that `draw` picks with RapidCheck.
template <Lattice L, typename Draw>
bool obeysLatticeLaws(L& lattice, Draw draw) {
    return rc::check([&] {
        const typename L::Element a = draw();
        const typename L::Element b = draw();
        const typename L::Element c = draw();
        const auto same = [](auto left, auto right) { return left == right; };
        const auto joined = lattice.join(a, b);
        RC_ASSERT(same(lattice.join(a, a), a));
        RC_ASSERT(same(joined, lattice.join(b, a)));
        RC_ASSERT(same(lattice.join(joined, c), lattice.join(a, lattice.join(b, c))));
        RC_ASSERT(same(lattice.join(lattice.bottom(), a), a));
        RC_ASSERT(lattice.lessOrEqual(a, b) == same(joined, b));
    });
}

} // namespace fixscope::test

#include "core/lattices/interval.h"
#include "core/lattices/powerset.h"
#include "tests/support/lattice_laws.h"
#include "tests/support/suite.h"

#include <set>

using namespace fixscope;

class TallLatticesTest : public QObject {
    Q_OBJECT

private slots:
    void powersetLaws() {
        Powerset sets(bound);
        QVERIFY(test::obeysLatticeLaws(sets, [&] { return sets.of(drawItems()); }));
    }

    void powersetAgreesWithPlainSets() {
        Powerset sets(bound);
        QVERIFY(rc::check([&] {
            const Items left = drawItems();
            const Items right = drawItems();
            const std::set<Powerset::Item> a(left.begin(), left.end());
            const std::set<Powerset::Item> b(right.begin(), right.end());
            Items either;
            Items both;
            Items only;
            std::ranges::set_union(a, b, std::back_inserter(either));
            std::ranges::set_intersection(a, b, std::back_inserter(both));
            std::ranges::set_difference(a, b, std::back_inserter(only));
            RC_ASSERT(sets.items(sets.join(sets.of(left), sets.of(right))) == either);
            RC_ASSERT(sets.items(sets.meet(sets.of(left), sets.of(right))) == both);
            RC_ASSERT(sets.items(sets.minus(sets.of(left), sets.of(right))) == only);
            // However a set was made, it has one handle.
            RC_ASSERT((sets.minus(sets.of(either), sets.of(right)) == sets.of(only)));
        }));
    }

    void growingSetsShareTheirStructure() {
        constexpr Powerset::Item count = 20'000;
        Powerset sets(count);
        Powerset::Element set = Powerset::bottom();
        for (Powerset::Item item = 0; item < count; ++item) {
            set = sets.join(set, sets.of({item}));
        }
        QCOMPARE(sets.items(set).size(), count);
        // Stored whole, these bit vectors would take 2,500 bytes each.
        QVERIFY(sets.bytes() / count < 300);
    }

    void intervalLaws() {
        Intervals intervals;
        QVERIFY(test::obeysLatticeLaws(intervals, [&] { return intervals.of(drawInterval()); }));
    }

    void wideningCoversAndNarrowingStaysBetween() {
        QVERIFY(rc::check([&] {
            const Interval range = Interval::ofWidth(4);
            const Interval old = drawInterval();
            const Interval next = drawInterval();
            const Interval wide = old.widen(next, range);
            RC_ASSERT(wide.contains(old.join(next)));
            RC_ASSERT(wide.contains(wide.narrow(next, range)));
            RC_ASSERT(wide.narrow(next, range).contains(next));
        }));
    }

private:
    using Items = std::vector<Powerset::Item>;
    static constexpr Powerset::Item bound = 70'000;

    template <typename Number>
    static auto between(Number low, Number end) {
        return rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, end));
    }
    /// Some share a word, some a node, and some only the root.
    static Items drawItems() {
        return *rc::gen::container<Items>(
            rc::gen::oneOf(between(0U, 70U), between(0U, 600U), between(0U, bound)));
    }
    static Interval drawInterval() {
        return Interval::ofWidth(4).meet({*between(-8, 8), *between(-8, 8)});
    }
};

FIXSCOPE_TEST(TallLatticesTest)
#include "tall_lattices_test.moc"

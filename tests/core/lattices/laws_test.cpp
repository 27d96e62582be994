#include "core/lattices/chain.h"
#include "core/lattices/flat.h"
#include "tests/support/lattice_laws.h"
#include "tests/support/suite.h"

using namespace fixscope;

class LawsTest : public QObject {
    Q_OBJECT

private slots:
    void flat() {
        Flat lattice;
        QVERIFY(test::obeysLatticeLaws(lattice, [] { return Flat::Element{below(6)}; }));
    }

    void chain() {
        enum class Level : std::uint32_t {};
        Chain<Level> lattice;
        QVERIFY(test::obeysLatticeLaws(lattice, [] { return Level{below(4)}; }));
    }

private:
    static std::uint32_t below(std::uint32_t bound) {
        return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0U, bound));
    }
};

FIXSCOPE_TEST(LawsTest)
#include "laws_test.moc"

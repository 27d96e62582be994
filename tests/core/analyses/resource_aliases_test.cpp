#include "core/analyses/tensorflow/identities.h"
#include "tests/support/lattice_laws.h"
#include "tests/support/suite.h"
#include "tests/support/tensorflow.h"

using namespace fixscope;

class ResourceAliasesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { SKIP_WITHOUT_PLUGIN("mlir") }

    void identitySetsAreALattice() {
        resources::IdentitySets sets(8);
        QVERIFY(test::obeysLatticeLaws(sets, [&] {
            auto set = resources::IdentitySets::bottom();
            for (const auto member :
                 *rc::gen::resize(4, rc::gen::container<std::vector<std::uint32_t>>(rc::gen::resize(
                                         rc::kNominalSize, rc::gen::inRange(0U, 8U))))) {
                set = sets.join(set, sets.only(resources::Identity(member)));
            }
            return set;
        }));
    }

    void handlesAliasByName() {
        const auto solved = aliases(R"(func.func @f() {
            %a = VAR x  %b = VAR x  %c = VAR y
            %d = "tf.VarHandleOp"() {shared_name = "x", device = "/gpu"} : () -> !r
            %e = "tf.VarHandleOp"() {shared_name = "cd2c89b7-88b7-44c8-ad83-06c2a9158347"} : () -> !r
            %f = "tf.VarHandleOp"() {shared_name = "cd2c89b7-88b7-44c8-ad83-06c2a9158347"} : () -> !r
            %g:2 = "tf._TfrtGetResource"() {shared_name = ["y", "x"]} : () -> (!r, !r)
            return })");
        COMPARE_TEXT(solved.fact("#0:0"), "known #0:0 #1:0 #6:1");
        COMPARE_TEXT(solved.fact("#2:0"), "known #2:0 #6:0");
        COMPARE_TEXT(solved.fact("#3:0"), "known #3:0");
        COMPARE_TEXT(solved.fact("#4:0"), "known #4:0");
    }

    void anUnknownValueAliasesAll() {
        const auto solved = aliases(R"(func.func @f(%a: !r {tf._resource_arg_unique_id = 1},
            %b: !r {tf._resource_arg_unique_id = 1}, %c: !r) { %u = OPAQUE return })");
        COMPARE_TEXT(solved.fact("#0:0"), "unknown");
        COMPARE_TEXT(solved.fact("#2:r0a0"), "known #0:0 #2:r0a0 #2:r0a1");
        COMPARE_TEXT(solved.fact("#2:r0a2"), "known #0:0 #2:r0a2");
    }

    void callsAndBranchesPassArgumentsThrough() {
        const auto solved = aliases(R"(
            func.func @f(%p: !t, %a: !r, %b: !r) {
              %x = "tf.If"(%p, %a, %b) {then_branch = @first, else_branch = @second}
                : (!t, !r, !r) -> !r
              %y = call @second(%a, %b) : (!r, !r) -> !r
              return
            }
            func.func @first(%a: !r, %b: !r) -> !r { return %a : !r }
            func.func @second(%a: !r, %b: !r) -> !r {
              %x = call @first(%b, %a) : (!r, !r) -> !r
              return %x : !r
            }
            func.func @endless(%a: !r) -> !r {
              %x = call @endless(%a) : (!r) -> !r
              return %x : !r
            })");
        COMPARE_TEXT(solved.fact("f/#3:r0a1"), "known #0:0 #3:r0a1");
        COMPARE_TEXT(solved.fact("f/#1:0"), "known #0:0 #1:0 #3:r0a2");
        COMPARE_TEXT(solved.fact("endless/#0:0"), "unknown");
    }

    void aLoopMayNotRunAtAll() {
        const std::string text = R"(
            func.func @f(%a: !r, %b: !r) {
              %w:2 = "tf.While"(%a, %b) {cond = @body, body = @body} : (!r, !r) -> (!r, !r)
              return
            }
            func.func @body(%a: !r, %b: !r) -> (!r, !r) { return %b, %b : !r, !r })";
        COMPARE_TEXT(aliases(text, "upstream").fact("f/#2:r0a0"), "known #2:r0a0");
        COMPARE_TEXT(aliases(text).fact("f/#2:r0a0"), "known #0:0 #2:r0a0");
    }

    void aWideRotationEndsAsUnknown() {
        QStringList arguments;
        QStringList values;
        QStringList types;
        for (int number = 0; number < 200; ++number) {
            values << "%a" + QString::number(number);
            arguments << values.back() + ": !r";
            types << "!r";
        }
        const QString text = QString(R"(func.func @f(%1) {
                         "tf.While"(%2) {cond = @g, body = @g} : (%3) -> (%3)
                         return
                       }
                       func.func @g(%1) -> (%3) { return %4, %a0 : %3 })")
                                 .arg(arguments.join(','), values.join(','), types.join(','),
                                      values.mid(1).join(','));
        const auto solved = aliases(text.toStdString());
        COMPARE_TEXT(solved.fact("#0:7"), "unknown");
        QVERIFY(solved.trace.end() < 200 * 100);
    }

private:
    static test::Solved aliases(const std::string& text, const std::string& rules = "default") {
        return test::Solved(test::tensorflow(text),
                            {.analysis = "resource-aliases", .rules = rules});
    }
};

FIXSCOPE_TEST(ResourceAliasesTest)
#include "resource_aliases_test.moc"

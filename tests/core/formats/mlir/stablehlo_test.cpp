#include "core/ir/lookup.h"
#include "tests/support/plugins.h"
#include "tests/support/suite.h"

using namespace fixscope;

class StableHloTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { SKIP_WITHOUT_PLUGIN("mlir") }

    void hasTheLivenessOfHlo() {
        const test::Solved solved(R"(!v = tensor<8xf32>
            func.func public @main(%x: !v, %outside: !v, %wasted: !v, %which: tensor<i32>) -> !v {
              %loop:2 = stablehlo.while(%kept = %x, %spare = %x) : !v, !v
              cond {
                %more = stablehlo.custom_call @again() {has_side_effect = true} : () -> tensor<i1>
                stablehlo.return %more : tensor<i1>
              } do {
                %sum = stablehlo.add %kept, %outside : !v loc("jit(f)/layer/add"("model.py":7:3))
                %product = func.call @multiply(%spare, %wasted) : (!v, !v) -> !v
                stablehlo.return %sum, %product : !v, !v
              }
              %chosen = "stablehlo.case"(%which) ({
                stablehlo.return %loop#0 : !v
              }, {
                %ones = stablehlo.constant dense<1.0> : !v
                stablehlo.return %ones : !v
              }) : (tensor<i32>) -> !v
              return %chosen : !v
            }
            func.func private @multiply(%a: !v, %b: !v) -> !v {
              %c = stablehlo.multiply %a, %b : !v
              return %c : !v
            })");
        COMPARE_TEXT(solved.fact("main/%outside{}"), "live");
        COMPARE_TEXT(solved.fact("%sum{}"), "live");
        COMPARE_TEXT(solved.fact("%product{}"), "dead");
        COMPARE_TEXT(solved.fact("main/%wasted{}"), "dead");
        COMPARE_TEXT(solved.fact("%loop#1{}"), "dead");
        const Program& program = *solved.program;
        const OperationId sum = findOperation(program, "%sum");
        COMPARE_TEXT(program.text(sum, Verbosity::Brief), "%sum = stablehlo.add %kept, %outside");
        COMPARE_TEXT(program.caption(sum), "f32[8] · 32 B");
        QCOMPARE(program.line(sum), 8U);
        QCOMPARE(program.source(sum).line, 7U);
        QVERIFY(program.nameScope(sum).ends_with("layer"));
    }

    void aReductionPairsItsOperands() {
        const auto program = readProgram({R"(!f = tensor<f32>
            func.func @main(%x: tensor<4xf32>, %y: tensor<4xui8>, %p: !f, %q: tensor<ui8>) -> !f {
              %r:2 = stablehlo.reduce(%x init: %p), (%y init: %q) across dimensions = [0] : (tensor<4xf32>, tensor<4xui8>, !f, tensor<ui8>) -> (!f, tensor<ui8>)
               reducer(%a: !f, %c: !f) (%b: tensor<ui8>, %d: tensor<ui8>) {
                stablehlo.return %a, %d : !f, tensor<ui8>
              }
              return %r#0 : !f
            })",
                                          {},
                                          {}});
        COMPARE_TEXT(program->name(program->operands(findOperation(*program, "%r"))[1]), "%y");
        COMPARE_TEXT(program->text(findOperation(*program, "%b"), Verbosity::Brief),
                     "%b = parameter(1)");
        COMPARE_TEXT(program->caption(findOperation(*program, "%r#1")), "u8[] · 1 B");
    }

    void anUnknownOperationIsKept() {
        const test::Solved solved(R"(func.func @main(%x: tensor<?xf32>) {
              %y = chlo.erf_inv %x : tensor<?xf32> -> tensor<?xf32>
              %z = stablehlo.abs %x : tensor<?xf32>
              my.print %z
              return
            })");
        COMPARE_TEXT(solved.fact("%y{}"), "dead");
        COMPARE_TEXT(solved.fact("%z{}"), "live");
    }
};

FIXSCOPE_TEST(StableHloTest)
#include "stablehlo_test.moc"

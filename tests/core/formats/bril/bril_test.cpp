#include "core/support/error.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

using namespace fixscope;

class BrilTest : public QObject {
    Q_OBJECT

private slots:
    void textAndJsonAgree() {
        const std::string text =
            "@main(p: ptr<ptr<int>>) { x: float = const 2; c: char = const 'é';"
            " .top: y: float = call @half x; br b .top .end; .end: }"
            "@half(v: float): float { ret v; }";
        const std::string json = R"({"functions": [{"instrs": [
            {"dest": "x", "op": "const", "type": "float", "value": 2},
            {"dest": "c", "op": "const", "type": "char", "value": "\u00e9"}, {"label": "top"},
            {"dest": "y", "op": "call", "type": "float", "funcs": ["half"], "args": ["x"]},
            {"op": "br", "args": ["b"], "labels": ["top", "end"]}, {"label": "end"}],
            "name": "main", "args": [{"name": "p", "type": {"ptr": {"ptr": "int"}}}]},
            {"name": "half", "type": "float", "args": [{"name": "v", "type": "float"}],
             "instrs": [{"op": "ret", "args": ["v"]}]}]})";
        const test::Solved fromText(text);
        const test::Solved fromJson(json);
        COMPARE_TEXT(fromJson.facts(), fromText.facts());
        COMPARE_TEXT(listing(fromJson), listing(fromText));
        COMPARE_TEXT(fromJson.fact("x"), "constant 2.0");
        COMPARE_TEXT(fromJson.fact("c"), "constant 'é'");
    }

    void listsWhatTheFileSays() {
        const test::Solved solved("# head\r\n@main(n: int) {\r\n\tx = const -1; # no type\r\n"
                                  ".a: set y x;\r\n y: int = get; print y n;\r\n}");
        COMPARE_TEXT(listing(solved), "@main\nn: int = parameter\nb1:\nx = const -1\n.a:\n"
                                      "set y x\ny: int = get\nprint y n\n");
        QCOMPARE(solved.program->line(solved.program->label(BlockId(1))), 4U);
    }

    void namesUnlabelledBlocksApartFromVariables() {
        const test::Solved solved("@main(b1: bool) { print b1; }");
        COMPARE_TEXT(solved.fact("b1"), "varying");
        COMPARE_TEXT(solved.fact("b2"), "reached");
    }

    void convertsCharactersAndBits() {
        const test::Solved solved(
            "@main { c: char = const 'a'; i: int = char2int c; d: char = int2char i;"
            " h: float = const 0.5; b: int = float2bits h; f: float = bits2float b; e: char = "
            "int2char b; }");
        COMPARE_TEXT(solved.fact("i"), "constant 97");
        COMPARE_TEXT(solved.fact("d"), "constant 'a'");
        COMPARE_TEXT(solved.fact("b"), "constant 4602678819172646912");
        COMPARE_TEXT(solved.fact("f"), "constant 0.5");
        COMPARE_TEXT(solved.fact("e"), "varying");
    }

    void aValueOfUnknownTypeClosesNoBranch_data() {
        QTest::addColumn<QString>("code");
        QTest::newRow("copy") << "n: int = id a; t: bool = lt n ten;";
        QTest::newRow("load") << "v: any = load p; n: int = id v; t: bool = eq n ten;";
        QTest::newRow("logic") << "t: bool = and a a;";
        QTest::newRow("truth") << "t: bool = id a;";
        QTest::newRow("retyped") << "br a .set .test; .set: i: int = const 10; .test: t: bool = eq "
                                    "i ten; i: bool = const true;";
    }
    void aValueOfUnknownTypeClosesNoBranch() {
        QFETCH(QString, code);
        const test::Solved solved("@main(a: any, p: ptr<any>, i: int) { ten: int = const 10; " +
                                      code.toStdString() + " br t .yes .no; .yes: ret; .no: }",
                                  {.analysis = "intervals"});
        QVERIFY2(solved.facts().find("unreached") == std::string::npos, solved.facts().c_str());
    }

    void namesUnlabelledBlocksApartFromLabels() {
        const test::Solved solved("@main { jmp .b1; nop; .b1: }");
        COMPARE_TEXT(solved.facts(),
                     "main\tb2\treached\t\nmain\tb3\tunreached\t\nmain\tb1\treached\t\n");
    }

    void folds_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const char* body, const char* expected) {
            QTest::newRow(name) << body << expected;
        };
        row("wraps", "a = const 9223372036854775807; b = const 1; r = add a b;",
            "constant -9223372036854775808");
        row("least over -1", "a = const -9223372036854775808; b = const -1; r = div a b;",
            "constant -9223372036854775808");
        row("truncates", "a = const -7; b = const 2; r = div a b;", "constant -3");
        row("by zero", "a = const 1; b = const 0; r = div a b;", "varying");
        row("times zero", "b = const 0; r = mul n b;", "constant 0");
        row("floats", "a = const .1; b = const 2e-1; r = fadd a b;",
            "constant 0.30000000000000004");
        row("nan", "a: float = const 0; b = fdiv a a; r = feq b b;", "constant false");
        row("characters", "a = const '\\n'; b = const '#'; r = clt a b;", "constant true");
        row("memory", "a = const 1; p: ptr<int> = alloc a; store p a; r: int = load p;", "varying");
        row("unknown operation", "a = const 1; r: int = frobnicate a;", "varying");
        row("arms agree", "br c .x .y; .x: a = const 2; jmp .z; .y: a = const 2; .z: r = id a;",
            "constant 2");
        row("arms differ", "br c .x .y; .x: a = const 2; jmp .z; .y: a = const 3; .z: r = id a;",
            "varying");
        row("dead arm", "a = const 2; t = const true; br t .z .y; .y: a = const 3; .z: r = id a;",
            "constant 2");
        row("parameter meets a constant",
            ".top: r = id n; n = const 1; br c .top .z; .z:", "varying");
        row("set and get", "a = const 2; set r a; a = const 3; .x: r: int = get;", "constant 2");
        row("phis read together",
            ".e: a = const 1; b = const 2; .x: p = phi a .e b .x; r = phi a .e p .x; jmp .x;",
            "varying");
    }

    void folds() {
        QFETCH(QString, body);
        QFETCH(QString, expected);
        const test::Solved solved("@main(n: int, c: bool) { " + body.toStdString() + " }");
        COMPARE_TEXT(solved.fact("r"), expected.toStdString());
    }

    void refuses_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("message");
        const auto row = [](const QString& text, const char* message) {
            QTest::newRow(message) << text << message;
        };
        row("@f {\n  jmp .x;\n}", "2:3: error: there is no label .x in @f");
        row("@f { .a: .a: }", "1:10: error: the label .a is defined twice");
        row("@f {} @f {}", "1:7: error: @f is defined twice");
        row("@f(a: int, a: int) {}", "1:12: error: two parameters are named a");
        row("@f { x: int = add a; }", "1:6: error: `add` takes 2 arguments, not 1");
        row("@f { x: int = add a 1; }", "1:21: error: expected a variable (only `const` takes");
        row("@f { print a\n b: int = id a; }", "1:6: error: this instruction does not end with");
        row("@f { x: bool = const 3; }", "1:6: error: 3 is not a value of type bool");
        row("@f { x: int = const 9223372036854775808; }", "1:21: error: expected an integer of");
        row("@f { guard c .x; .x: }", "1:6: error: `guard` names a label");
        row("@f { nop;", "1:10: error: expected an instruction, a label or `}`, but the file ends");
        row("@f(p: " + QString("ptr<").repeated(500), "error: a type is nested over 100 deep");
        row(R"({"functions": [{"name": "f", "instrs": [)"
            "\n"
            R"( {"op": 3}]}]})",
            "2:2: error: `op` must hold a name");
        row(R"({"functions": [{"name": "f", "instrs": [{"label": "a b"}]}]})", "with no spaces");
        row(R"({"functions": [{"name": "f", "instrs": [7]}]})", "must be a JSON object");
        row("{\"functions\": [\n{\"name\"", "2:7: error: syntax error");
        row(R"({"functions": []})", "the program has no functions");
        row(R"({"functions": [], "x": )" + QString("[").repeated(9999), "JSON is nested over 100");
    }

    void refuses() {
        QFETCH(QString, text);
        QFETCH(QString, message);
        try {
            const test::Solved solved(text.toStdString());
            QFAIL("It was accepted.");
        } catch (const InputError& error) {
            const QString described = QString::fromStdString(error.describe("f"));
            QVERIFY2(described.contains(message), qPrintable(described));
        }
    }

private:
    static std::string listing(const test::Solved& solved) {
        std::string lines;
        for (const OperationId operation : solved.program->operations.ids()) {
            if (!solved.program->isImplicit(operation)) {
                lines += solved.program->text(operation, Verbosity::Full) + '\n';
            }
        }
        return lines;
    }
};

FIXSCOPE_TEST(BrilTest)
#include "bril_test.moc"

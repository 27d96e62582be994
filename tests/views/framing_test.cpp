#include "tests/support/shaders.h"
#include "tests/support/suite.h"
#include "tests/views/window.h"
#include "views/graph/graph_view.h"

using namespace fixscope;

class FramingTest : public QObject {
    Q_OBJECT

private slots:
    void aLibraryOpensOnItsLargestFunction() {
        const test::Window window;
        window.open(window.write("library.bril", "@tiny { ret; }\n"
                                                 "@large { a: int = const 1; print a; print a; }\n"
                                                 "@small { nop; ret; }\n"));
        COMPARE_TEXT(window.document().program().functionName(window.document().function()),
                     "large");
    }

    void openLoopsStayOpenAcrossAnEdit() {
        if (!test::hasGlslang()) {
            QSKIP("This build has no glslang.");
        }
        const test::Window window;
        window.open(window.write("loops.frag", loops("")));
        const auto isCosineShown = [&] {
            const Scene& scene = *window.graph().model().scene();
            return scene.node(scene.boxOf(cosine(*scene.run->program))).kind == Node::Kind::Block;
        };
        QVERIFY(!isCosineShown());
        window.graph().model().reveal(cosine(window.document().program()));
        window.settle();
        QVERIFY(isCosineShown());

        const auto before = window.document().run();
        window.write("loops.frag", loops("x += gl_FragCoord.y * gl_FragCoord.z;\n"));
        QTRY_VERIFY(window.graph().model().scene()->run != before);
        QVERIFY(isCosineShown());
    }

private:
    static QByteArray loops(const char* prelude) {
        QByteArray text = "#version 450\nvoid main() {\nfloat x = gl_FragCoord.x;\n";
        text += prelude;
        for (int loop = 0; loop < 60; ++loop) {
            text += QString("for (int i%1 = 0; i%1 < 9; ++i%1) {\nx = %2(x + %1);\n}\n")
                        .arg(loop)
                        .arg(loop == 25 ? "cos" : "sin")
                        .toUtf8();
        }
        return text + "gl_FragDepth = x;\n}\n";
    }

    static OperationId cosine(const Program& program) {
        const auto all = program.operations.ids();
        return *std::ranges::find_if(all, [&](OperationId operation) {
            return program.text(operation, Verbosity::Brief).find("Cos") != std::string::npos;
        });
    }
};

FIXSCOPE_TEST(FramingTest)
#include "framing_test.moc"

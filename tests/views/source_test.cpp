#include "core/ir/lookup.h"
#include "core/run/results.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"
#include "tests/views/answers.h"
#include "tests/views/window.h"
#include "views/panels/listing_panel.h"
#include "views/source/source_panel.h"
#include "views/source/source_view.h"
#include "views/widgets/text.h"

#include <QApplication>
#include <QDir>
#include <QSignalSpy>
#include <QStatusBar>
#include <QTextBlock>
#include <QToolButton>

using namespace fixscope;
using test::Window;

class SourceTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        if (!test::hasGlslang()) {
            QSKIP("This build has no glslang.");
        }
    }

    void linesShowTheFactsAtTheCursor() {
        const Window window(example);
        QVERIFY(view(window).isVisible());
        QCOMPARE(chips(window, "float gain"), "0.5");
        QCOMPARE(chips(window, "bool edge"), "");
        window.press("Shift+F10");
        QCOMPARE(chips(window, "bool edge"), "varying");
        window.press("Shift+F5");
        QCOMPARE(chips(window, "bool edge"), "unknown");
        window.press("F5");
        window.choose({"Run", "Analysis", "Divergence"});
        QCOMPARE(chips(window, "if (exceeds"), "uniform");
        QCOMPARE(chips(window, "if (edge)"), "divergent");
    }

    void sourceAndListingShareTheSelection() {
        const Window window(example);
        const Program& program = window.document().program();
        clickOn(window, "limit;");
        QVERIFY(program.text(window.document().selection(), Verbosity::Brief)
                    .ends_with("= Load %limit"));
        QCOMPARE(program.functionName(window.document().function()), "exceeds");

        const QString path =
            window.write("long.frag", "#version 450\nvoid main() {" + QByteArray(300, '\n') +
                                          "gl_FragDepth = sqrt(gl_FragCoord.x);\n}");
        window.open(path);
        Docks::raise(window.part<ListingPanel>());
        window.press("Ctrl+F");
        window.type("Sqrt %");
        QTRY_VERIFY(window.document().selection());
        Docks::raise(window.part<SourcePanel>());
        QTRY_VERIFY(view(window).viewport()->rect().contains(positionOf(window, "sqrt")));
    }

    void theAnalysisFollowsEditsAndSavingKeepsTheFilesHabits() {
        const Window window;
        const QString path =
            window.write("a.frag", "\xEF\xBB\xBF" + QByteArray(small).replace("\n", "\r\n"));
        window.open(path, {"ccp"});
        replace(window, "20", "40");
        QCOMPARE(window.label("State of the text"), "Edited; Ctrl+S saves");
        QTRY_COMPARE(chips(window, "int total"), "41");
        window.press("Ctrl+S");
        QCOMPARE(contents(path),
                 "\xEF\xBB\xBF" + QByteArray(small).replace("\n", "\r\n").replace("20", "40"));
        QCOMPARE(window.label("State of the text"), "");
    }

    void anErrorShowsInPlaceAndUndoMendsIt() {
        const Window window;
        window.open(window.write("a.frag", small), {"ccp"});
        const auto run = window.document().run();
        replace(window, "20", "x");
        QTRY_COMPARE(window.label("About the text"), "Line 3: ‘x’: undeclared identifier");
        QCOMPARE(window.document().run(), run);
        QCOMPARE(chips(window, "int total"), "");
        while (view(window).document()->isUndoAvailable()) {
            window.press("Ctrl+Z");
        }
        QTRY_COMPARE(window.label("About the text"), "");
        QTRY_COMPARE(chips(window, "int total"), "21");
        QCOMPARE(window.label("State of the text"), "");
    }

    void unsavedEditsOutliveAChangeOnDiskAndAnotherOpening() {
        const Window window;
        window.open(window.write("a.frag", small), {"ccp"});
        replace(window, "20", "40");
        QTRY_COMPARE(chips(window, "int total"), "41");
        window.write("a.frag", QByteArray(small).replace("20", "700"));
        QTRY_VERIFY(button(window, "Discard my edits") != nullptr);
        QCOMPARE(chips(window, "int total"), "41");

        QTimer::singleShot(
            0, [] { QTest::keyClick(QApplication::activeModalWidget(), Qt::Key_Escape); });
        window.open(window.write("b.frag", small), {"ccp"});
        QCOMPARE(chips(window, "int total"), "41");

        window.click(*button(window, "Discard my edits"));
        QTRY_COMPARE(chips(window, "int total"), "701");
    }

    void anIncludedFileIsFollowedEditedAndSaved() {
        const Window window;
        const QString header = window.write("gain.h", "int gain() {\n    return 20;\n}\n");
        window.open(window.write("a.frag", "#version 450\n#include \"gain.h\"\n"
                                           "void main() {\n    gl_FragDepth = gain();\n}\n"),
                    {"ccp"});
        QCOMPARE(chips(window, "gl_FragDepth"), "20.0");
        window.write("gain.h", "int gain() {\n    return 300;\n}\n");
        QTRY_COMPARE(chips(window, "gl_FragDepth"), "300.0");

        const Program& program = window.document().program();
        window.document().goTo(
            program.terminator(program.functions[findFunction(program, "gain")].blocks.front()));
        replace(window, "300", "7");
        QTRY_COMPARE(chips(window, "return"), "7");
        window.press("Ctrl+S");
        QCOMPARE(contents(header), "int gain() {\n    return 7;\n}\n");
    }

    void assemblyIsEditedToo() {
        const Window window;
        window.open(window.write("a.spvasm", test::assembly("%sum = OpIAdd %int %2i %3i").c_str()),
                    {"ccp"});
        Docks::raise(window.part<SourcePanel>());
        QTRY_COMPARE(chips(window, "%sum"), "5");
        replace(window, "OpIAdd", "OpIMul");
        QTRY_COMPARE(window.rows("Listing").filter("%sum"), QStringList{"%sum = IMul 2 3  6"});
    }

    void aSourceThatIsOnlyNamedIsFoundBesideTheModule() {
        const Window window;
        window.write("model.py", "def f(x):\n    y = -x  # unused\n    return x + x\n");
        window.open(window.write("f.hlo", R"(HloModule f
ENTRY main {
  x = f32[] parameter(0)
  y = f32[] negate(x), metadata={source_file="/elsewhere/model.py" source_line=2}
  ROOT z = f32[] add(x, x), metadata={source_file="/elsewhere/model.py" source_line=3}
})"));
        Docks::raise(window.part<SourcePanel>());
        QTRY_COMPARE(chips(window, "y = -x"), "dead");
        QCOMPARE(chips(window, "return"), "");
        QVERIFY(window.label("State of the text").startsWith("Read-only: another compiler"));
        QSignalSpy clicks(&window.document(), &Document::gutterClicked);
        window.click(*window.find("Source gutter"), {5, positionOf(window, "y = -x").y()});
        QCOMPARE(clicks.size(), 1);
    }

    void settingsDefinePrepareAndSpecialize() {
        const Window window(example, {"divergence"});
        window.click(*button(window, "Settings"));
        enter(window, "outlines (0)", "false");
        QCOMPARE(window.bench().statusBar()->currentMessage(),
                 "The constants that are set switch off 3 blocks.");
        QCOMPARE(window.rows("Listing").filter("switched off").size(), 3);
        enter(window, "Prepare", "inline");
        QCOMPARE(window.document().program().functions.size(), 1U);
        enter(window, "Defines", "\"outlines=outlined\"");
        QVERIFY(window.find("outlined (0)") != nullptr);
        QCOMPARE(window.document().run()->options.specializations,
                 std::vector<std::string>{"0=false"});
    }

    void aShaderOfNoKnownStageAsksForOne() {
        const Window window;
        window.open(window.write("shader.txt", "#version 450\nvoid main() {}\n"));
        QVERIFY(!window.document().hasRun());
        window.click(*button(window, "Edit…"));
        QTest::keyClicks(window.find("Stage"), "comp");
        window.click(*button(window, "Open"));
        QVERIFY(window.document().hasRun());
        COMPARE_TEXT(window.document().run()->input->options.stage, "comp");
    }

    void aSourceThatNeverCompiledIsMendedInTheWindow() {
        const Window window;
        const QByteArray text = "#version 450\r\nvoid main() {\r\n    int base = first;\r\n"
                                "    int total = base + second;\r\n}\r\n";
        const QString path = window.write("a.frag", text);
        window.bench().open(
            {path, {.defines = {"ONE=1"}}, {"ccp", "default", {Order::Kind::Lifo}}});
        window.settle();
        clickButton(window, "Edit…");
        QCOMPARE(window.rows("Errors"), (QStringList{"‘first’: undeclared identifier  a.frag:3",
                                                     "‘second’: undeclared identifier  a.frag:4"}));
        auto& editor = *static_cast<SourceView*>(window.find("Text with errors"));
        for (const auto& [word, mended] : {std::pair("first", "20"), {"second", "ONE"}}) {
            editor.setTextCursor(editor.document()->find(word));
            QTest::keyClicks(&editor, mended);
        }
        QTRY_COMPARE_WITH_TIMEOUT(window.rows("Errors"), QStringList(), 60'000);
        window.click(*button(window, "Save and Open"));
        QCOMPARE(contents(path), QByteArray(text).replace("first", "20").replace("second", "ONE"));
        QTRY_COMPARE(chips(window, "int total"), "21");
        QCOMPARE(window.document().run()->options.order.kind, Order::Kind::Lifo);
    }

    void savingAsAnotherFileGoesOnWithThatFile() {
        const Window window;
        window.write("gain.h", "const int gain = 1;\n");
        const QByteArray text =
            QByteArray(small).replace("void", "#include \"gain.h\"\nvoid").replace("+ 1", "+ gain");
        const QString first = window.write("a.frag", text);
        QVERIFY(QFileInfo(first).dir().mkdir("other"));
        const QString second = QFileInfo(first).dir().filePath("other/b.frag");
        window.open(first, {"ccp"});
        replace(window, "20", "40");
        QVERIFY(window.bench().isWindowModified());
        whenAskedForFile(window, "other/b");
        window.choose({"File", "Save Text As"});
        QTRY_COMPARE(window.document().run()->input->path, second.toStdString());
        QVERIFY(!window.bench().isWindowModified());
        regainFocus(window);
        QCOMPARE(chips(window, "int total"), "41");
        replace(window, "40", "60");
        window.press("Ctrl+S");
        QCOMPARE(contents(first), text);
        QCOMPARE(contents(second), QByteArray(text).replace("20", "60"));
    }

    void marksStayOnTheirLinesThoughTheCompilerRenumbers() {
        const Window window;
        window.open(window.write("a.frag", small), {"ccp"});
        clickOn(window, "base + 1");
        window.press("Ctrl+N");
        answerPrompt(window, "Note", "mine");
        const auto noted = [&] {
            QStringList found;
            const Program& program = window.document().program();
            for (const OperationId operation : program.operations.ids()) {
                if (window.document().row(operation).note.contains("mine")) {
                    found << toQt(program.mnemonic(operation)) + '@' +
                                 QString::number(program.source(operation).line);
                }
            }
            return found.join(' ');
        };
        const auto rewrite = [&](const QByteArray& text) {
            window.write("a.frag", text);
            window.press("Ctrl+R");
        };
        QCOMPARE(noted(), "Load@4");
        rewrite(QByteArray(small).replace("    int base",
                                          "    float x = sin(gl_FragCoord.x);\n    int base"));
        QCOMPARE(noted(), "Load@5");
        QCOMPARE(window.document().program().source(window.document().selection()).line, 5U);
        rewrite(QByteArray(small)
                    .replace("    int total = base + 1;\n", "")
                    .replace("= total", "= base"));
        QCOMPARE(noted(), "");
        QVERIFY(window.rows("Marks").last().endsWith("detached"));
        rewrite(small);
        QCOMPARE(noted(), "Load@4");
    }

    void aFindingLeadsToItsLineAndGoesWhenThatIsMended() {
        const Window window;
        window.open(window.write(
            "a.frag",
            "#version 450\nuniform sampler2D image;\nin vec2 uv;\nout vec4 colour;\n"
            "void main() {\n    if (uv.x > 0.5)\n        colour = texture(image, uv);\n}\n"));
        QVERIFY(window.table("Findings").value(0).startsWith("7|warning|‘image’ is sampled"));
        window.clickInTable("‘image’ is sampled");
        QVERIFY(window.rows("Reasons").filter("if (uv.x > 0.5)").size() == 1);
        window.press("Return");
        QTRY_VERIFY(!view(window).visibleRegion().isEmpty());
        QVERIFY(view(window).warningOn(7).startsWith("‘image’ is sampled"));
        window.press("Ctrl+F");
        window.type("uv.x");
        window.press("Escape");
        window.type("1.0");
        QTRY_VERIFY(window.document().findings() && window.document().findings()->found.empty());
        window.press("End");
        window.press("Return");
        QCOMPARE(view(window).textCursor().block().text(), "    ");
    }

    void foldingShowsBeforeAndAfter() {
        const Window window;
        window.open(window.write("a.frag", small), {"ccp"});
        window.choose({"Run", "Fold Constants"});
        QCOMPARE(window.label("What was folded"), "4 constants substituted.");
        const QStringList before = window.rows("Before folding");
        const qsizetype store = before.indexOf(before.filter("Store %total").value(0));
        QCOMPARE(window.rows("After folding").value(store), "Store %total 21");
        window.clickRow("Before folding", "IAdd");
        COMPARE_TEXT(window.document().program().mnemonic(window.document().selection()), "IAdd");
        window.click(*button(window, "Whole module"));
        QVERIFY(window.rows("After folding").contains("Return"));
    }

private:
    static constexpr const char* example = "resources/examples/edge-sample.frag";
    static constexpr const char* small =
        "#version 450\nvoid main() {\n    int base = 20; // Größe\n"
        "    int total = base + 1;\n    gl_FragDepth = total;\n}\n";

    static SourceView& view(const Window& window) { return window.part<SourceView>(); }

    static QByteArray contents(const QString& path) {
        QFile file(path);
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    static QToolButton* button(const Window& window, const QString& text) {
        for (QToolButton* candidate : window.bench().findChildren<QToolButton*>()) {
            if (candidate->text() == text && candidate->isVisible()) {
                return candidate;
            }
        }
        return nullptr;
    }

    static QString chips(const Window& window, const QString& text) {
        const QTextCursor found = view(window).document()->find(text);
        QStringList texts;
        for (const Chip& chip :
             view(window).chipsOn(static_cast<std::uint32_t>(found.blockNumber() + 1))) {
            texts << chip.text;
        }
        return texts.join(", ");
    }

    static QPoint positionOf(const Window& window, const QString& text) {
        QTextCursor found = view(window).document()->find(text);
        found.setPosition(found.selectionStart() + 1);
        return view(window).cursorRect(found).center();
    }

    static void clickOn(const Window& window, const QString& text) {
        window.click(*view(window).viewport(), positionOf(window, text));
    }

    /// A double click selects the word.
    static void replace(const Window& window, const QString& word, const QString& replacement) {
        clickOn(window, word);
        QTest::mouseDClick(view(window).viewport(), Qt::LeftButton, {}, positionOf(window, word));
        window.type(replacement);
    }

    static void enter(const Window& window, const QString& field, const QString& text) {
        window.click(*window.find(field));
        window.type(text);
        window.press("Return");
    }
};

FIXSCOPE_TEST(SourceTest)
#include "source_test.moc"

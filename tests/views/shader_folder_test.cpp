#include "core/run/results.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"
#include "tests/views/answers.h"
#include "views/widgets/text.h"

#include <QDir>

using namespace fixscope;
using test::Window;

class ShaderFolderTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        if (!test::hasGlslang()) {
            QSKIP("This build has no glslang.");
        }
    }

    void aFolderListsItsFindingsByFileAndOpensEach() {
        const Window window;
        const QString folder = QFileInfo(window.write("a.comp", guarded)).path();
        window.write(
            "b.hlsl",
            "float4 Plain() : SV_Target { return 0; }\n"
            "float4 Edge(float x : A) : SV_Target {\nif (x > 0) return ddx(x); return 0; }\n");
        window.write("broken.frag", "#version 450\nvoid main() { x; }");
        window.write("clean.vert", "#version 450\nvoid main() {}");
        window.open(folder);
        QTRY_COMPARE(window.rows(files),
                     (QStringList{"a.comp  1 finding", "   5  divergent-barrier  warning",
                                  "b.hlsl  1 finding", "   3  divergent-derivative  warning",
                                  "broken.frag  not checked", "clean.vert"}));
        QTRY_COMPARE(selectedKind(window), "divergent-barrier");
        window.clickRow(files, "divergent-derivative");
        QTRY_COMPARE(selectedKind(window), "divergent-derivative");
        COMPARE_TEXT(window.document().run()->input->options.entry, "Edge");
        window.clickRow(files, "broken.frag");
        QVERIFY(bannersOf(window).contains("broken.frag:2:15"));

        window.open(toQt(test::projectFile("resources/examples/live-variables.bril")));
        QVERIFY(window.find(files) == nullptr);
    }

    void allowHereWritesACommentAndTheFindingGoes() {
        const Window window;
        const QString path = window.write("a.comp", guarded);
        window.open(QFileInfo(path).path());
        QTRY_COMPARE(selectedKind(window), "divergent-barrier");
        window.choose({"Run", "Allow here"});
        answerPrompt(window, "Allow Here", "one lane runs");
        QTRY_VERIFY(window.document().findings() && window.document().findings()->found.empty());
        window.press("Ctrl+S");
        COMPARE_TEXT(
            readFile(path.toStdString()),
            QByteArray(guarded)
                .replace("\tbarrier",
                         "\t// fixscope: allow divergent-barrier (one lane runs)\r\n\tbarrier")
                .toStdString());
        const auto lists = window.bench().findChildren<RowList*>();
        RowList* list = *std::ranges::find(lists, files, &QWidget::accessibleName);
        QTRY_COMPARE(list->rows().rowCount(), 1);
    }

    void aFindingThatTheProjectSwitchesOffIsNotShown() {
        const Window window;
        window.write("fixscope.toml", "disable = ['divergent-barrier']");
        window.open(window.write("a.comp", guarded));
        QTRY_VERIFY(window.document().findings() != nullptr);
        QVERIFY(window.document().findings()->found.empty());
    }

private:
    static constexpr const char* files = "Files of the folder";
    static constexpr const char* guarded =
        "#version 450\r\nlayout(local_size_x = 64) in;\r\nvoid main() {\r\n"
        "if (gl_LocalInvocationIndex > 1)\r\n\tbarrier();\r\n}\r\n";

    static QString selectedKind(const Window& window) {
        const RunFinding* selected =
            window.document().hasRun() ? window.document().selectedFinding() : nullptr;
        return selected == nullptr ? "" : toQt(selected->finding.kind);
    }
};

FIXSCOPE_TEST(ShaderFolderTest)
#include "shader_folder_test.moc"

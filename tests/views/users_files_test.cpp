#include "tests/support/hlo_dump.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"
#include "tests/views/answers.h"
#include "views/source/source_panel.h"
#include "views/source/source_view.h"
#include "views/widgets/text.h"

#include <QDir>
#include <QLabel>
#include <QTextBlock>

using namespace fixscope;
using test::Window;

/// Nothing that a user typed or keeps on disk is lost, changed or given away unasked.
class UsersFilesTest : public QObject {
    Q_OBJECT

private slots:
    void savingChangesOnlyWhatWasEdited() {
        const Window window;
        const QByteArray text = "# a\xE2\x80\xA8z \xC2\xA0\r\n# b\xE2\x80\xA9# c\n# gone\r\n"
                                "@f {\r\n  x: int = const 1;\n}\r\n# end\r# last";
        const QString path = window.write("a.bril", text);
        window.open(path);
        select(window, "gone");
        window.press("Backspace");
        for (int count = 0; count < 3; ++count) {
            window.press("Delete");
        }
        while (editor(window).document()->isUndoAvailable()) {
            window.press("Ctrl+Z");
        }
        QVERIFY(!window.bench().isWindowModified());
        replace(window, "const 1", "const 2");
        replace(window, "last", "final");
        window.press("Ctrl+S");
        QCOMPARE(contents(path), QByteArray(text).replace("t 1", "t 2").replace("last", "final"));
    }

    void theVersionBeforeAnEditOutlastsSavingIt() {
        const Window window;
        window.open(window.write("a.bril", program));
        edit(window, "111", "222");
        const auto edited = window.document().run();
        window.press("Ctrl+S");
        QTRY_VERIFY(window.document().run() != edited);
        compareAndSwap(window);
        COMPARE_TEXT(window.document().run()->input->bytes, program);
    }

    void afterSwappingSidesWhatIsShownIsWhatIsSaved() {
        const Window window;
        const QString path = window.write("a.bril", program);
        window.open(path);
        edit(window, "111", "222");
        compareAndSwap(window);
        QTRY_VERIFY(shown(window).contains("111"));
        window.press("Ctrl+S");
        QCOMPARE(contents(path), program);
        QVERIFY(window.bench().isWindowModified());

        window.choose({"Compare", "Swap"});
        QTRY_VERIFY(shown(window).contains("222"));
        window.press("Ctrl+S");
        QVERIFY(contents(path).contains("222"));
        window.choose({"Compare", "Swap"});
        QTRY_VERIFY(shown(window).contains("111"));
        window.press("Ctrl+S");
        QCOMPARE(contents(path), program);
        QVERIFY(!window.bench().isWindowModified());
    }

    void anEditInADumpIsThereOnComingBack() {
        const test::HloDump dump;
        const Window window(toQt(dump.path()) + "/.");
        const QString path = toQt(window.document().run()->input->path);
        const QByteArray original = contents(path);
        edit(window, "exponential", "sine");
        window.press("Alt+Up");
        QTRY_VERIFY(shown(window).contains("exponential"));
        window.press("Ctrl+S");
        QCOMPARE(contents(path), original);
        window.press("Alt+Down");
        QTRY_VERIFY(shown(window).contains("sine"));
        QTRY_VERIFY(toQt(window.document().run()->input->bytes).contains("sine"));
        edit(window, "sine", "tanh");
        window.press("Ctrl+S");
        QCOMPARE(contents(path), QByteArray(original).replace("exponential", "tanh"));
    }

    void typedTextComesBackAfterACrash_data() {
        QTest::addColumn<QByteArray>("typed");
        QTest::newRow("sound") << QByteArray("222");
        QTest::newRow("with an error") << QByteArray("2 +");
    }
    void typedTextComesBackAfterACrash() {
        QFETCH(const QByteArray, typed);
        const Window crashed;
        const QString path = crashed.write("a.bril", program);
        crashed.open(path);
        replace(crashed, "111", typed);
        const QDir copies = QFileInfo(path).dir().filePath("autosave");
        QTRY_COMPARE_WITH_TIMEOUT(copies.entryList({"*.fixscope"}).size(), 1, 60'000);

        // The copy without its lock is what a window that was killed leaves.
        const Window window;
        const QString other = window.write("other.bril", program);
        const QString name = copies.entryList({"*.fixscope"}).first();
        QVERIFY(QFileInfo(other).dir().mkpath("autosave"));
        window.write("autosave/" + name, contents(copies.filePath(name)));
        window.open(other);
        QVERIFY(bannersOf(window).contains(QRegularExpression(R"(a\.bril, from \d+ \w+, \d\d:)")));
        clickButton(window, "Restore");
        Docks::raise(window.part<SourcePanel>());
        QTRY_COMPARE(shown(window), QByteArray(program).replace("111", typed));
        window.press("Ctrl+S");
        QCOMPARE(contents(path), QByteArray(program).replace("111", typed));
    }

    void soDoesTheTextOfAFileThatNeverOpened() {
        const Window crashed;
        const QString path = crashed.write("a.bril", QByteArray(program).replace("111", "+"));
        crashed.open(path);
        clickButton(crashed, "Edit…");
        auto* text = static_cast<SourceView*>(crashed.find("Text with errors"));
        text->setTextCursor(text->document()->find("+"));
        QTest::keyClicks(text, "111");
        const QDir copies = QFileInfo(path).dir().filePath("autosave");
        QTRY_COMPARE_WITH_TIMEOUT(copies.entryList({"*.edits"}).size(), 1, 60'000);

        const Window window;
        const QString other = window.write("other.bril", "@g { nop; }");
        const QString name = copies.entryList({"*.edits"}).first();
        QVERIFY(QFileInfo(other).dir().mkpath("autosave"));
        const QString orphan = window.write("autosave/" + name, contents(copies.filePath(name)));
        window.open(other);
        clickButton(window, "Restore");
        clickButton(window, "Open");
        QCOMPARE(contents(path), program);
        COMPARE_TEXT(window.document().run()->input->bytes, program);
        QVERIFY(QFileInfo(orphan).dir().entryList({"*.edits"}).isEmpty());
    }

    void anExportReplacesNoInputAndAsksAboutOtherKinds() {
        const Window window;
        const QString path = window.write("program.csv", program);
        const QString notes = window.write("notes.md", "# Mine\n");
        window.open(path);
        exportTable(window, path);
        QVERIFY(bannersOf(window).contains("is an input"));
        QVERIFY(window.find("Replace It") == nullptr);
        QCOMPARE(contents(path), program);
        exportTable(window, notes);
        QCOMPARE(contents(notes), "# Mine\n");

        window.bench().resize(900, 700);
        window.settle();
        QVERIFY(window.find("Error")->width() > window.bench().centralWidget()->width() / 2);
        clickButton(window, "Replace It");
        QVERIFY(contents(notes).startsWith("| Step"));
        exportTable(window, notes);
        QCOMPARE(bannersOf(window), "");
    }

    void savingASessionTellsWhatGoesIntoIt() {
        if (!test::hasGlslang()) {
            QSKIP("This build has no glslang.");
        }
        const Window window;
        window.write("secret.h", "const int key = 7;\n");
        window.open(
            window.write("a.frag", "#version 450\n#include \"secret.h\"\nvoid main() {}\n"));
        whenAskedForFile(window, "a.fixscope");
        window.choose({"File", "Save Session As"});
        QVERIFY2(bannersOf(window).contains("secret.h"), qPrintable(bannersOf(window)));
    }

    void aLessonsScriptWaitsForTrust() {
        const Window window;
        window.write("mine.js", "throw new Error('it ran');");
        window.open(window.write("mine.md", "# Mine\n```program\n" + QByteArray(program) +
                                                "```\n## One\n```fixscope\nanalysis: mine.js\n```\n"
                                                "Words ![picture](/elsewhere/a.png)"));
        QCOMPARE(window.label("Lesson page"), "One");
        QVERIFY(!window.label("Lesson text").contains("<img"));
        QVERIFY(!window.document().run()->options.namesScript());
        QCOMPARE(window.label("Error"), "");
        clickButton(window, "Run the script");
        QVERIFY(window.label("Error").contains(QRegularExpression("it ran|cannot run scripts")));
    }

    void aLessonKeepsToItsFolder() {
        const Window window;
        const QString outside = window.write("outside.bril", program);
        const QDir folder = QFileInfo(outside).dir();
        QVERIFY(folder.mkpath("course/week"));
        QVERIFY(QFile::link(outside, folder.filePath("course/link.bril")));
        window.write("course/week/inside.bril", program);
        window.write("course/trace.jsonl", R"({"fixscope-trace": 1, "module": "../outside.bril"})"
                                           "\n");
        window.write("course/a.frag", "#version 450\n#include \"../outside.bril\"\n");
        const auto open = [&](const QString& name) {
            window.open(window.write(
                "course/a.md", "# A\n## B\n```fixscope\nprogram: " + name.toUtf8() + "\n```\n"));
        };
        for (const QString& name :
             QStringList{"../outside.bril", outside, "link.bril", "trace.jsonl", "a.frag"}) {
            open(name);
            QVERIFY2(window.label("Error").contains(QRegularExpression("folder|cannot read GLSL")),
                     qPrintable(name));
            QVERIFY(!window.document().hasRun());
            clickButton(window, "Dismiss");
        }
        open("week/inside.bril");
        QVERIFY(window.document().hasRun());
    }

private:
    static constexpr const char* program = "@f {\n  x: int = const 111;\n  print x;\n}\n";

    static SourceView& editor(const Window& window) { return window.part<SourceView>(); }
    static QString shown(const Window& window) {
        Docks::raise(window.part<SourcePanel>());
        window.settle();
        return editor(window).toPlainText();
    }

    static QByteArray contents(const QString& path) {
        QFile file(path);
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    static void select(const Window& window, const QString& text) {
        QTRY_VERIFY(shown(window).contains(text));
        editor(window).setFocus();
        editor(window).setTextCursor(editor(window).document()->find(text));
    }

    static void replace(const Window& window, const QString& text, const QString& typed) {
        select(window, text);
        window.type(typed);
    }

    /// Types, and waits for the analysis to follow.
    static void edit(const Window& window, const QString& text, const QString& typed) {
        replace(window, text, typed);
        QTRY_VERIFY(toQt(window.document().run()->input->bytes).contains(typed));
        window.settle();
    }

    static void compareAndSwap(const Window& window) {
        window.settle();
        window.choose({"Compare", "With the Version before"});
        window.choose({"Compare", "Swap"});
    }

    /// Agrees to the file dialog's own question about replacing a file.
    static void exportTable(const Window& window, const QString& path) {
        whenAskedForFile(window, path);
        whenAskedToSave(window, QMessageBox::Yes);
        window.choose({"File", "Export Iteration Table"});
        regainFocus(window);
    }
};

FIXSCOPE_TEST(UsersFilesTest)
#include "users_files_test.moc"

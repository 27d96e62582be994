#include "core/support/error.h"
#include "core/support/system/file.h"
#include "core/teaching/prediction.h"
#include "core/teaching/scene.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QDir>

using namespace fixscope;

namespace {

constexpr const char* tinyLesson = "# T\r\n\r\nAbout.\r\n```program\r\n@f(a: int, b: int) { .top: "
                                   "print a b; }\r\n```\r\n## One\r\n```fixscope\r\n"
                                   "analysis: liveness\r\n";

LessonScene lastSceneOf(const std::string& text) {
    const Lesson lesson = parseLesson(text, "t.md");
    const LessonPage& page = lesson.pages.back();
    return findScene(lesson, page, test::Solved(page.program->bytes, page.options).history);
}

} // namespace

class LessonsTest : public QObject {
    Q_OBJECT

private slots:
    void eachPlaysThrough_data() {
        QTest::addColumn<QString>("path");
        const QDir folder(QString::fromStdString(test::projectFile("resources/lessons")));
        QCOMPARE(folder.entryList({"*.md"}).size(), 6);
        for (const QString& name : folder.entryList({"*.md"})) {
            QTest::newRow(qPrintable(name)) << folder.filePath(name);
        }
    }

    void eachPlaysThrough() {
        QFETCH(QString, path);
        const Lesson lesson = parseLesson(readFile(path.toStdString()), path.toStdString());
        QVERIFY(std::ranges::any_of(lesson.pages, &LessonPage::asks));
        for (const LessonPage& page : lesson.pages) {
            try {
                const test::Solved solved(page.program->bytes, page.options);
                const LessonScene scene = findScene(lesson, page, solved.history);
                if (page.asks()) {
                    // A question is no use if the answer is on the screen already.
                    const CellId cell = cellToPredict(solved.history, scene.moment, scene.cell);
                    QVERIFY(solved.history.valueAt(cell, scene.moment) !=
                            solved.history.valueAt(cell, scene.moment - 1));
                }
            } catch (const InputError& error) {
                QFAIL(error.describe(page.title).c_str());
            }
        }
    }

    void settingsCarryOverAndMomentsDoNot() {
        const std::string text = std::string(tinyLesson) + "at: top in is b, a\n```\n"
                                                           "## Two\nStep {step} of {steps}.\n"
                                                           "```\n## code\n```\n";
        const Lesson lesson = parseLesson(text, "t.md");
        COMPARE_TEXT(lesson.summary, "About.");
        QCOMPARE(lesson.pages.size(), 2U);
        COMPARE_TEXT(lesson.pages[1].options.analysis, "liveness");
        COMPARE_TEXT(lastSceneOf(text).text, "Step 0 of 1.\n```\n## code\n```");
    }

    void mistakes_data() {
        QTest::addColumn<QString>("rest");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* rest, const char* message) {
            QTest::newRow(rest) << rest << message;
        };
        row("at: top in is {a}\n```", "t.md:10:1: error: no step makes it true that top in is {a}");
        row("at: end\nselect: top in is a\n```", "t.md:11:1: error: at step 1, .top in is {a, b}");
        row("at: step 9\n```", "t.md:10:1: error: the run has the steps 0 to 1");
        row("at: soon\n```", "t.md:10:1: error: a moment is");
        row("colour: red\n```", "t.md:10:1: error: a setting is");
        row("at: end\n", "t.md:8:1: error: this block is never closed");
        row("at: start\n```\n### Answer\nNo.", "t.md:10:1: error: the page `One` has an answer");
    }

    void mistakes() {
        QFETCH(QString, rest);
        QFETCH(QString, message);
        try {
            lastSceneOf(tinyLesson + rest.toStdString());
            QFAIL("It was accepted.");
        } catch (const InputError& error) {
            const QString described = QString::fromStdString(error.describe(""));
            QVERIFY2(described.startsWith(message), qPrintable(described));
        }
    }

    void guessesAreJudgedByMeaning() {
        const std::string text = "@f(a: int) { b: int = const -3; c: int = add a b; }";
        const auto verdict = [&](const char* analysis, const char* guess) {
            const test::Solved solved(text, {.analysis = analysis});
            const CellId cell =
                cellToPredict(solved.history, analysis == std::string("ccp") ? 2 : 1);
            return judge(*solved.trace.cells[cell].domain, solved.trace.finalValues[cell], guess);
        };
        QVERIFY(verdict("ccp", "-3").isRight);
        QVERIFY(verdict("ccp", "constant -3").isRight);
        QVERIFY(!verdict("ccp", "3").isRight);
        QVERIFY(!verdict("ccp", "constant").isRight);
        QVERIFY(verdict("available-expressions", "add(a, b)").isRight);
        QVERIFY(verdict("intervals", "c = [-∞, ∞], b=[-3,-3] a=[-inf,+inf]").isRight);
        QVERIFY(verdict("intervals", "a=[-inf,+inf] b=-3 c=[-inf,+inf]").isRight);
        QVERIFY(!verdict("intervals", "a=[-inf,+inf] b=[-3,3] c=[-inf,+inf]").isRight);
        const Verdict wrong = verdict("reaching-definitions", "{c, a, z}");
        QVERIFY(!wrong.isRight);
        QCOMPARE(wrong.missing, std::vector<std::string>{"b"});
        QCOMPARE(wrong.extra, std::vector<std::string>{"z"});
    }
};

FIXSCOPE_TEST(LessonsTest)
#include "lessons_test.moc"

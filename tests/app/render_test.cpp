#include "tests/support/control_flow_text.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QProcess>
#include <QTemporaryDir>
#include <QXmlStreamReader>

using namespace fixscope;

class RenderTest : public QObject {
    Q_OBJECT

private slots:
    void aPictureShowsTheStepThatIsAskedFor() {
        const QStringList atStart = svgTexts(render("start.svg", {"--step", "0"}));
        const QStringList atEnd = svgTexts(render("end.svg", {"--step", "99999"}));
        QCOMPARE(atStart.count("varying"), 0);
        QCOMPARE(atStart.count("not reached"), 6);
        QCOMPARE(atEnd.count("varying"), 4);
        QCOMPARE(atEnd.count("not reached"), 1);
    }

    void stepsBecomePagesOrFiles() {
        QCOMPARE(render("slides.pdf", {"--steps", "2..5"}).count("/Type /Page\n"), 4);
        render("step.png", {"--steps", "9..10"});
        QVERIFY(contentOf("step-09.png").startsWith("\x89PNG"));
        QVERIFY(contentOf("step-09.png") != contentOf("step-10.png"));
    }

    void expandAllShowsEveryBlock() {
        const QByteArray module = test::loopsText(100).c_str();
        QVERIFY(render("folded.dot", {}, module).count("IAdd") < 100);
        QCOMPARE(render("whole.dot", {"--expand-all"}, module).count("IAdd"), 402);
    }

    void aTableHasARowForEachChange() {
        const QByteArray table = render("table.csv", {"--steps", "1..2"});
        QCOMPARE(
            table,
            "\"Step\",\"Task\",\"Fact\",\"Before\",\"After\",\"Worklist\"\r\n"
            "\"1\",\"%entry\",\"%entry\",\"unreached\",\"reached\",\"%n, the branch in %entry\"\r\n"
            "\"2\",\"%n\",\"%n\",\"unknown\",\"varying\",\"the branch in %entry\"\r\n");
    }

    void namesStayText() {
        const QString name = "=<b>&\"\\N|$_{";
        const QByteArray module =
            "{\"functions\": [{\"name\": \"main\", \"instrs\": [ {\"op\": \"const\", \"type\": "
            "\"int\", \"value\": 1, \"dest\": \"=<b>&\\\"\\\\N|$_{\"}]}]}";
        const QStringList options{"-a", "ccp"};
        QVERIFY(svgTexts(render("names.svg", options, module)).contains(name));
        QVERIFY(render("names.md", options, module).contains("| =\\<b\\>\\&\"\\\\N\\|\\$\\_{ |"));
        QVERIFY(
            render("names.tex", options, module)
                .contains(
                    "=\\textless{}b\\textgreater{}\\&\"\\textbackslash{}N\\textbar{}\\$\\_\\{ &"));
        QVERIFY(render("names.csv", options, module).contains("\"'=<b>&\"\"\\N|$_{\""));

        render("names.dot", options, module);
        QProcess dot;
        dot.start("dot", {"-Tsvg", m_folder.filePath("names.dot")});
        QVERIFY(dot.waitForFinished(-1));
        QVERIFY(svgTexts(dot.readAllStandardOutput()).join(' ').contains(name));
    }

    void aScreenshotNeedsNoDisplay() {
        QCOMPARE(test::runFixscope({m_example, "--size", "1280x720", "--screenshot",
                                    m_folder.filePath("window.png")})
                     .status,
                 0);
        QCOMPARE(contentOf("window.png").mid(16, 8).toHex(), "00000500000002d0");
    }

    void mistakesGiveStatusTwoAndNoFile_data() {
        QTest::addColumn<QStringList>("arguments");
        QTest::addColumn<QString>("cause");
        const QString out = m_folder.filePath("no.svg");
        QTest::newRow("extension")
            << QStringList{"render", m_example, "-o", out + "x"} << "must end in";
        QTest::newRow("graph") << QStringList{"render", m_example, "--graph", "order", "-o", out}
                               << "control-flow";
        QTest::newRow("range") << QStringList{"render", m_example, "--steps", "5..2", "-o", out}
                               << "--steps";
        QTest::newRow("folder") << QStringList{"render", m_example, "-o", out + "/a.svg"}
                                << "cannot save";
        QTest::newRow("empty") << QStringList{"-", "--screenshot", out}
                               << ":1:1: error: the file is empty";
        QTest::newRow("no display") << QStringList{m_example} << "no display";
    }
    void mistakesGiveStatusTwoAndNoFile() {
        QFETCH(const QStringList, arguments);
        QFETCH(const QString, cause);
        const test::Exit exit = test::runFixscope(arguments);
        QCOMPARE(exit.status, 2);
        QVERIFY2(exit.errors.contains(cause), qPrintable(exit.errors));
        QVERIFY(QDir(m_folder.path()).entryList({"no.*"}).isEmpty());
    }

private:
    QByteArray contentOf(const QString& name) const {
        QFile file(m_folder.filePath(name));
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    QByteArray render(const QString& name, const QStringList& options,
                      const QByteArray& module = {}) const {
        const test::Exit exit =
            test::runFixscope(QStringList{"render", module.isEmpty() ? m_example : "-", "-o",
                                          m_folder.filePath(name)} +
                                  options,
                              module);
        return exit.status == 0 ? contentOf(name) : exit.errors.toUtf8();
    }

    static QStringList svgTexts(const QByteArray& svg) {
        QStringList texts;
        QXmlStreamReader reader(svg);
        while (!reader.atEnd()) {
            if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text") {
                texts << reader.readElementText();
            }
        }
        return reader.hasError() ? QStringList() : texts;
    }

    QTemporaryDir m_folder;
    QString m_example = test::projectFile("resources/examples/optimistic-loop.spvasm").c_str();
};

FIXSCOPE_TEST(RenderTest)
#include "render_test.moc"

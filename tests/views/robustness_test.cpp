// Files that change at a bad moment, work that is cut short, and names that look like code.

#include "core/open/open.h"
#include "core/support/error.h"
#include "tests/support/control_flow_text.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"
#include "tests/views/answers.h"
#include "views/export/export.h"
#include "views/graph/graph_view.h"
#include "views/widgets/text.h"

#include <QDir>
#include <QHelpEvent>
#include <QLabel>
#include <QTextDocumentFragment>
#include <QThread>
#include <QToolTip>
#include <QWindow>
#include <QXmlStreamReader>
#include <fmt/format.h>

using namespace fixscope;
using test::Window;

class RobustnessTest : public QObject {
    Q_OBJECT

private slots:
    void aChangeWhileTheFileLoadsIsNotMissed() {
        const Window window;
        const QString path = window.write("a.bril", "@old { nop; }");
        window.bench().open({path}, [&] {
            window.document().load(path.toStdString(), Document::Place::Fresh,
                                   [&](const std::stop_token&) {
                                       Session session = openFile(path.toStdString(), {}, {});
                                       window.write("a.bril", "@newer { nop; }");
                                       return session;
                                   });
        });
        window.settle();
        QTRY_COMPARE_WITH_TIMEOUT(functionShown(window), "newer", patience);
    }

    void aFileThatVanishesStaysOpenAndIsFollowedWhenItReturns() {
        const Window window;
        const QString path = window.write("a.bril", "@old { nop; }");
        window.open(path);
        QVERIFY(QFile::remove(path));
        QTRY_VERIFY_WITH_TIMEOUT(bannersOf(window).contains("no longer on disk"), patience);
        window.press("Ctrl+R");
        QVERIFY(window.label("Error").contains("No such file"));
        QCOMPARE(functionShown(window), "old");
        window.write("a.bril", "@newer { nop; }");
        QTRY_COMPARE_WITH_TIMEOUT(functionShown(window), "newer", patience);
        QCOMPARE(bannersOf(window), "");
    }

    void aFaultyFileOpensOnceItIsMendedElsewhere() {
        const Window window;
        window.open(window.write("a.bril", "@main { nop"));
        QVERIFY(!window.document().hasRun());
        window.write("a.bril", "@main { nop; }");
        QTRY_VERIFY_WITH_TIMEOUT(window.document().hasRun(), patience);
    }

    void cancelKeepsWhatWasOpen() {
        const Window window("resources/examples/optimistic-loop.spvasm");
        const auto before = window.document().run();
        loadUntilStopped(window);
        QTRY_VERIFY_WITH_TIMEOUT(window.find("Cancel") != nullptr, patience);
        clickButton(window, "Cancel");
        QCOMPARE(window.document().run(), before);
        QCOMPARE(bannersOf(window), "");
    }

    void closingStopsTheWork() {
        std::weak_ptr<const Run> run;
        {
            const Window window;
            window.open(window.write("long.spvasm", test::loopsText(500).c_str()));
            run = window.document().run();
            QTest::keySequence(window.bench().windowHandle(), QKeySequence("Ctrl+Shift+U"));
            loadUntilStopped(window);
            QVERIFY(window.bench().close());
        }
        QVERIFY(run.expired());
    }

    void aCompilerThatNeverEndsIsStopped() {
        if (!test::hasGlslang()) {
            QSKIP("This build has no glslang.");
        }
        std::string text = "#version 450\n#define A0 x;\n";
        for (int level = 1; level <= 40; ++level) {
            text += fmt::format("#define A{0} A{1} A{1}\n", level, level - 1);
        }
        std::stop_source source;
        source.request_stop();
        try {
            openInput({text + "void main() { int x; A40 }", "a.frag", {}}, {}, source.get_token());
            QFAIL("it compiled");
        } catch (const InputError& error) {
            COMPARE_TEXT(error.what(), "glslang was stopped on this input");
        }
    }

    void aCancelledExportWritesNothing() {
        const Window window("resources/examples/optimistic-loop.spvasm");
        const QDir folder = QFileInfo(window.write("steps.pdf", "mine")).dir();
        const QStringList before = folder.entryList();
        const std::stop_source source;
        source.request_stop();
        for (const char* name : {"steps.pdf", "steps.png"}) {
            exportPictures(*window.graph().model().scene(), Theme(), {0, 3}, folder.filePath(name),
                           {}, source.get_token());
        }
        exportTable(*window.document().run(), {0, 3}, folder.filePath("steps.md"), {},
                    source.get_token());
        QCOMPARE(folder.entryList(), before);
        QCOMPARE(QFileInfo(folder, "steps.pdf").size(), 4);
    }

    void namesStayTextInEveryWidgetAndToolTip() {
        const Window window;
        openMarkup(window);
        QVERIFY(window.bench().windowHandle()->title().startsWith("<h1>&x [*].json"));
        window.clickRow("Listing", "const 1");
        window.press("Ctrl+N");
        answerPrompt(window, "Note", "<h1>note");
        window.press("F9");
        window.press("Ctrl+Shift+W");
        window.choose({"Compare", "With Another Analysis", "Live"});
        window.press("Home");
        int tips = 0;
        while (window.document().cursor() < window.document().trace().end()) {
            window.press("F10");
            for (QWidget* widget : window.bench().findChildren<QWidget*>()) {
                const auto* label = qobject_cast<QLabel*>(widget);
                QVERIFY(label == nullptr || label->textFormat() == Qt::PlainText ||
                        !label->text().contains("<h1>") || widget->inherits("QTipLabel"));
            }
        }
        const QList<QWidget*> widgets = window.bench().findChildren<QWidget*>();
        for (const QPointer<QWidget>& widget :
             QList<QPointer<QWidget>>(widgets.begin(), widgets.end())) {
            for (int y = 4; widget && widget->isVisible() && y < std::min(widget->height(), 300);
                 y += 20) {
                const QPoint place(widget->width() / 2, y);
                QHelpEvent hover(QEvent::ToolTip, place, widget->mapToGlobal(place));
                QApplication::sendEvent(widget, &hover);
                QVERIFY2(!QToolTip::text().contains("<h1>"), qPrintable(QToolTip::text()));
                tips +=
                    QTextDocumentFragment::fromHtml(QToolTip::text()).toPlainText().contains(markup)
                        ? 1
                        : 0;
            }
        }
        QVERIFY(tips > 0);
    }

    void namesStayTextInEveryExport() {
        const Window window;
        const QDir folder = QFileInfo(openMarkup(window)).dir();
        const auto exported = [&](const char* command, const QString& name) {
            whenAskedForFile(window, name);
            window.choose({"File", command});
            QFile file(folder.filePath(name));
            return file.open(QIODevice::ReadOnly) ? QString(file.readAll()) : QString();
        };
        QString words;
        QXmlStreamReader svg(exported("Export Graph", "a.svg"));
        while (!svg.atEnd()) {
            words += svg.readNext() == QXmlStreamReader::Characters ? svg.text() : u"";
            QVERIFY(svg.name() != u"h1");
        }
        QVERIFY(!svg.hasError() && words.contains(markup));
        QVERIFY(exported("Export Graph", "a.dot").contains("=<h1>&amp;\\\"$|\\\\"));
        QVERIFY(exported("Export Iteration", "a.md").contains("=\\<h1\\>\\&\"\\$\\|\\\\"));
        const QString csv = exported("Export Iteration", "a.csv");
        QVERIFY2(csv.contains("\"'=<h1>&\"\"$|\\"), qPrintable(csv));
        QVERIFY(exported("Export Iteration", "a.tex")
                    .contains("=\\textless{}h1\\textgreater{}\\&\"\\$"));
    }

private:
    static constexpr int patience = 60'000;
    const QString markup = "=<h1>&\"$|\\";

    static QString functionShown(const Window& window) {
        return toQt(window.document().program().functionName(window.document().function()));
    }

    static void loadUntilStopped(const Window& window) {
        window.document().load("endless", Document::Place::Fresh, [](const std::stop_token& stop) {
            while (!stop.stop_requested()) {
                QThread::msleep(1);
            }
            return Session();
        });
    }

    QString openMarkup(const Window& window) const {
        const QString name = '"' + QString(markup).replace('\\', "\\\\").replace('"', "\\\"") + '"';
        const QString text = QString("{'functions': [{'name': NAME, 'instrs': [{'label': NAME},"
                                     "{'op': 'const', 'dest': NAME, 'type': 'int', 'value': 1},"
                                     "{'op': 'print', 'args': [NAME]}]}]}")
                                 .replace('\'', '"')
                                 .replace("NAME", name);
        const QString path = window.write("<h1>&x [*].json", text.toUtf8());
        window.open(path);
        return path;
    }
};

FIXSCOPE_TEST(RobustnessTest)
#include "robustness_test.moc"

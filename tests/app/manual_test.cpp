#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <QProcess>
#include <QTemporaryDir>

using namespace fixscope;

class ManualTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        for (const char* folder : {"resources", "docs"}) {
            QVERIFY(QFile::link(test::projectFile(folder).c_str(), m_folder.filePath(folder)));
        }
        QVERIFY(QDir::setCurrent(m_folder.path()));
    }

    /// Each `$ fixscope` line that names files of the project prints what follows it. An ellipsis
    /// there stands for any text.
    void commandsPrintWhatIsShown_data() {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("shown");
        const QRegularExpression example(
            "^( *)\\$ fixscope (.*resources/.*)\n((?:\\1(?![$`]).*\n)*)",
            QRegularExpression::MultilineOption);
        for (const QString& page : pages()) {
            for (const auto& match : example.globalMatch(contentOf(page))) {
                QTest::newRow(qPrintable(match.captured(2)))
                    << match.captured(2) << match.captured(3);
            }
        }
    }
    void commandsPrintWhatIsShown() {
        QFETCH(const QString, command);
        QFETCH(const QString, shown);
        const test::Exit exit = test::runFixscope(QProcess::splitCommand(command));
        if (exit.errors.contains("install")) {
            QSKIP("This build lacks the format.");
        }
        QVERIFY2(exit.status != 2 && exit.status >= 0, qPrintable(exit.errors));
        const QString printed = (exit.output + exit.errors).simplified();
        qsizetype position = 0;
        for (const QString& piece : shown.split(QRegularExpression("…|\\.\\.\\."))) {
            position = printed.indexOf(piece.simplified(), position);
            QVERIFY2(position >= 0,
                     qPrintable(piece + "\nis not in\n" + exit.output + exit.errors));
        }
    }

    void linksLeadSomewhere() {
        const QRegularExpression link("\\]\\(([^)#: ]+)[)#]");
        for (const QString& page : pages()) {
            for (const auto& match : link.globalMatch(contentOf(page))) {
                QVERIFY2(QFileInfo(page).dir().exists(match.captured(1)),
                         qPrintable(page + " links to " + match.captured(1)));
            }
        }
    }

private:
    static QStringList pages() {
        QStringList paths{test::projectFile("README.md").c_str()};
        for (const QFileInfo& page :
             QDir(test::projectFile("docs").c_str()).entryInfoList({"*.md"})) {
            paths << page.filePath();
        }
        return paths;
    }

    static QString contentOf(const QString& path) {
        QFile file(path);
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    QTemporaryDir m_folder;
};

FIXSCOPE_TEST(ManualTest)
#include "manual_test.moc"

#include "core/support/system/file.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>
#include <filesystem>
#include <fstream>
#include <sqlite3.h>

using namespace fixscope;

/// The rule that every output obeys, through the real program.
class OutputsTest : public QObject {
    Q_OBJECT

private slots:
    void init() {
        m_folder = std::make_unique<QTemporaryDir>();
        write("in", test::assembly("%sum = OpIAdd %int %2i %3i"));
    }

    void anInputIsNeverReplaced_data() {
        QTest::addColumn<QString>("command");
        QTest::addColumn<std::string>("output");
        QTest::newRow("fold") << "fold" << std::string("out.spv");
        QTest::newRow("save") << "save" << std::string("out.fixscope");
        QTest::newRow("table") << "render" << std::string("out.md");
        QTest::newRow("picture") << "render" << std::string("out.svg");
    }
    void anInputIsNeverReplaced() {
        QFETCH(const QString, command);
        QFETCH(const std::string, output);
        const std::string module = read("in");
        std::filesystem::create_symlink("in", path("soft-" + output));
        std::filesystem::create_hard_link(path("in"), path("hard-" + output));
        for (const std::string& name : {"soft-" + output, "./hard-" + output}) {
            const test::Exit exit = run(command, "in", name, {"--force"});
            QCOMPARE(exit.status, 2);
            QVERIFY(exit.errors.contains("is an input"));
            QCOMPARE(read("in"), module);
        }
    }

    void anotherKindNeedsForceAndTheSameKindDoesNot_data() { anInputIsNeverReplaced_data(); }
    void anotherKindNeedsForceAndTheSameKindDoesNot() {
        QFETCH(const QString, command);
        QFETCH(const std::string, output);
        write(output, "My notes\n");
        QVERIFY(run(command, "in", output).errors.contains("--force"));
        COMPARE_TEXT(read(output), "My notes\n");
        QCOMPARE(run(command, "in", output, {"--force"}).status, 0);
        write("in", test::assembly("%product = OpIMul %int %2i %3i"));
        QCOMPARE(run(command, "in", output).status, 0);
    }

    void aTableThatWasWrittenUnderIsADocument() {
        QCOMPARE(run("render", "in", "t.md").status, 0);
        write("t.md", read("t.md") + "\nSo the sum is constant.\n");
        QCOMPARE(run("render", "in", "t.md").status, 2);
    }

    void anIncludedFileIsAnInputAndStaysOutOfAFoldedModule() {
        if (!test::hasGlslang()) {
            QSKIP("This build has no glslang.");
        }
        write("key.h", "const float key = 1; // private words\n");
        write("a.frag", "#version 450\n#include \"key.h\"\nvoid main() { gl_FragDepth = key; }\n");
        QCOMPARE(run("fold", "a.frag", "key.h", {"--force"}).status, 2);
        QCOMPARE(run("fold", "a.frag", "a.spv", {"--keep-source"}).status, 0);
        QVERIFY(read("a.spv").find("private words") != std::string::npos);
        QCOMPARE(run("fold", "a.spv", "b.spv").status, 0);
        QVERIFY(read("b.spv").find("private words") == std::string::npos);
        QVERIFY(test::validates(read("b.spv")));
        QVERIFY(run("save", "a.frag", "a.fixscope").output.contains("key.h"));
    }

    void theTextOfADebugInstructionSetIsLeftOutToo() {
        write("in", test::assembly("", "%80 = OpExtInst %void %debug DebugSource %file %text",
                                   R"(%debug = OpExtInstImport "OpenCL.DebugInfo.100"
                                      %file = OpString "a.hlsl" %text = OpString "private words")"));
        QCOMPARE(run("fold", "in", "a.spv").status, 0);
        QVERIFY(read("a.spv").find("private words") == std::string::npos);
        QVERIFY(read("a.spv").find("a.hlsl") != std::string::npos);
    }

    void linksStayLinks() {
        std::filesystem::create_symlink("real.fixscope", path("soft.fixscope"));
        QCOMPARE(run("save", "in", "soft.fixscope").status, 0);
        QVERIFY(std::filesystem::is_symlink(path("soft.fixscope")));
        const std::string first = read("real.fixscope");
        std::filesystem::create_hard_link(path("real.fixscope"), path("hard.fixscope"));
        QCOMPARE(run("save", "in", "hard.fixscope", {"--step", "1"}).status, 0);
        QVERIFY(read("real.fixscope") != first && read("real.fixscope") == read("hard.fixscope"));
        QCOMPARE(QDir(m_folder->path()).entryList({".*.saving"}, QDir::Files | QDir::Hidden),
                 QStringList());
    }

    void aSessionThatAnotherProgramHasOpenIsLeftAlone() {
        QCOMPARE(run("save", "in", "a.fixscope").status, 0);
        sqlite3* other = nullptr;
        sqlite3_open(path("a.fixscope").c_str(), &other);
        QCOMPARE(sqlite3_exec(other, "PRAGMA journal_mode = WAL; UPDATE session SET cursor = 1",
                              nullptr, nullptr, nullptr),
                 SQLITE_OK);
        QVERIFY(run("save", "in", "a.fixscope", {"--force"}).errors.contains("another program"));
        // A log that a killed program left behind is no obstacle.
        const std::string log = read("a.fixscope-wal");
        sqlite3_close(other);
        write("a.fixscope-wal", log);
        QCOMPARE(run("save", "in", "a.fixscope").status, 0);
        QVERIFY(!std::filesystem::exists(path("a.fixscope-wal")));
    }

    void aTraceMayGiveItsModuleAsTextAlone() {
        const test::Exit exit =
            test::runFixscope({"solve", "-", "--format", "tsv"},
                              R"({"fixscope-trace": 1, "text": "@f { x: int = const 1; }"}
                                                     {"lattice": "sets", "order": "subset"}
                 {"step": "x", "set": {"x": ["one"]}}
                                                     {"end": "fixpoint"})");
        QVERIFY2(exit.output.startsWith("f\tx\t"), qPrintable(exit.errors));
    }

private:
    std::string path(const std::string& name) const {
        return m_folder->path().toStdString() + '/' + name;
    }
    std::string read(const std::string& name) const { return readFile(path(name)); }
    void write(const std::string& name, const std::string& bytes) const {
        std::ofstream(path(name), std::ios::binary) << bytes;
    }
    test::Exit run(const QString& command, const std::string& input, const std::string& output,
                   const QStringList& options = {}) const {
        return test::runFixscope(
            QStringList{command, path(input).c_str(), "-o", path(output).c_str()} + options);
    }

    std::unique_ptr<QTemporaryDir> m_folder;
};

FIXSCOPE_TEST(OutputsTest)
#include "outputs_test.moc"

#include "core/debug/diagnosis.h"
#include "core/open/open.h"
#include "core/storage/json_trace/trace_writer.h"
#include "core/storage/sqlite/column.h"
#include "core/storage/sqlite/database.h"
#include "core/storage/sqlite/session_file.h"
#include "core/support/system/file.h"
#include "tests/support/drawn_shader.h"
#include "tests/support/fixtures.h"
#include "tests/support/runs.h"
#include "tests/support/suite.h"
#include "tests/support/tensorflow.h"

#include <QTemporaryDir>
#include <csignal>
#include <filesystem>
#include <fmt/format.h>
#include <fstream>
#include <random>
#include <sqlite3.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace fixscope;

class SessionFileTest : public QObject {
    Q_OBJECT

private slots:
    void init() {
        m_folder = std::make_unique<QTemporaryDir>();
        m_path = m_folder->filePath("wörk ' 1.fixscope").toStdString();
    }

    void everyAnalysisComesBackAtEveryStep() {
        for (const auto& run : test::runsOfEveryAnalysis()) {
            saveSession({{run}}, m_path);
            saveSession(reopen(), m_path);
            const auto back = reopen().runs.front();
            QVERIFY(back->isRecorded && back->options == run->options);
            QCOMPARE(back->trace.end(), run->trace.end());
            QCOMPARE(back->trace.stop, run->trace.stop);
            QCOMPARE(diagnose(back->history).kind, diagnose(run->history).kind);
            for (Moment moment = 0; moment <= run->trace.end(); ++moment) {
                COMPARE_TEXT(test::sightAt(*back, moment), test::sightAt(*run, moment));
            }
        }
    }

    void everythingThatAUserLeftComesBack() {
        const Session saved = fullSession();
        saveSession(saved, m_path);
        const Session back = reopen();
        checkIsFull(back);
        QVERIFY(back.runs[0]->input->bytes == saved.runs[0]->input->bytes);
        if (qEnvironmentVariableIsSet("FIXSCOPE_FIXTURE")) {
            saveSession(saved, qEnvironmentVariable("FIXSCOPE_FIXTURE").toStdString());
        }
    }

    void aVersion1FileOpensWhole() {
        const Session session =
            openFile(test::projectFile("tests/fixtures/version-1.fixscope"), {}, {});
        checkIsFull(session);
        COMPARE_TEXT(test::factsAt(session.runs[0]->history, 9),
                     readFile(test::projectFile("tests/fixtures/version-1.step-9.tsv")));
        QCOMPARE(diagnose(session.runs[2]->history).kind, Diagnosis::Kind::Cycle);
    }

    void setsOpenWholeFromEveryVersion() {
        for (const char* file : {"version-1-sets.fixscope", "version-2.fixscope"}) {
            const Session session = openFile(test::projectFile("tests/fixtures/") + file, {}, {});
            saveSession(session, m_path);
            for (const auto& run : {session.runs[0], reopen().runs[0]}) {
                QVERIFY(run->isRecorded);
                QCOMPARE(session.cursor, 3U);
                COMPARE_TEXT(test::factsAt(run->history, 3),
                             readFile(test::projectFile("tests/fixtures/sets.step-3.tsv")));
                const CellId cell = test::cellNamed(run->history, "loop in");
                COMPARE_TEXT(run->trace.cells[cell].domain->text(run->trace.finalValues[cell],
                                                                 ValueStyle::upTo(99)),
                             "{i, n, one, sum}");
                QVERIFY(!diagnose(run->history).firstNotMonotone);
            }
        }
    }

    void largeSetsTakeRoomOnlyForTheirDifferences() {
        for (const char* analysis : {"live-variables", "reaching-definitions",
                                     "available-expressions", "dominators", "intervals"}) {
            const auto run = test::runOn(growingSets(2000), {analysis});
            saveSession({{run}}, m_path);
            // Whole, the sets have some 20 MB.
            QVERIFY2(columnBytes() < 1'000'000, analysis);
            checkMiddleComesBack(*run);
        }
    }

    void readersTakeRoomOnce() {
        SKIP_WITHOUT_PLUGIN("mlir")
        const std::string reads = QString("READ %a ").repeated(2000).toStdString();
        const auto run =
            test::runOn(test::tensorflow("func.func @f(%a: !r) { WRITE %a " + reads + "return }"));
        saveSession({{run}}, m_path);
        QVERIFY(columnBytes() < 2'000'000);
        const Session session = reopen();
        const Trace& back = session.runs[0]->trace;
        const CellId record = back.cells.ids().back();
        const auto links = back.cells[record].domain->links(back.finalValues[record]);
        QCOMPARE(links.size(), 2001U);
        QVERIFY(std::ranges::is_sorted(links, {}, &Link::operation));
    }

    void aRunThatIsTooLargeForATraceIsRefusedUnwritten() {
        const auto run = test::runOn(growingSets(20'000), {"live-variables"});
        bool hasWritten = false;
        const QString error =
            test::errorOf([&] { writeTrace(*run, [&](std::string_view) { hasWritten = true; }); });
        QVERIFY2(error.contains("save a session") && !hasWritten, qPrintable(error));
    }

    void optionsThatAreGivenOverrideThoseThatWereSaved() {
        saveSession(fullSession(), m_path);
        QVERIFY(openFile(m_path, {}, {"ccp"}).runs[0]->isRecorded);
        const auto fifo = openFile(m_path, {}, {}, {}, {.order = true}).runs[0];
        QVERIFY(!fifo->isRecorded && fifo->options.order == Order());
        COMPARE_TEXT(fifo->options.rules, "upstream");
        QCOMPARE(fifo->trace.pinned.size(), 1U);
        QVERIFY(openFile(m_path, {}, {"divergence"}).runs[0]->trace.pinned.empty());
    }

    void aSavedScriptNeverRunsUnasked() {
        saveSession(fullSession(), m_path);
        alter("UPDATE runs SET analysis = 'mine.js', script = 'while (true) {}'");
        COMPARE_TEXT(reopen().runs[0]->options.script, "while (true) {}");
        QVERIFY(test::errorOf([&] {
                    openFile(m_path, {}, {.rules = "other"});
                }).contains("only if it is named"));
        const auto run = reopen().runs[0];
        QVERIFY(
            test::errorOf([&] { solveAgain(*run, run->options); }).contains("only if it is named"));
    }

    void aSecondWriterIsToldAndLosesNothing() {
        Session session = fullSession();
        const std::string opened = saveSession(session, m_path);
        session.cursor = 3;
        const std::string later = saveSession(session, m_path, opened);
        session.cursor = 4;
        QVERIFY_THROWS_EXCEPTION(SaveConflict, saveSession(session, m_path, opened));
        QCOMPARE(reopen().cursor, 3U);
        COMPARE_TEXT(reopen().revision, later);
        QCOMPARE(filesInFolder(), 1);
    }

    void whatIsNotOursIsNeverReplaced() {
        saveSession(fullSession(), m_path);
        alter("PRAGMA user_version = 3");
        QVERIFY(test::errorOf([&] { reopen(); }).contains("newer"));
        checkSaveIsRefused("newer");
        alter("PRAGMA application_id = 7");
        checkSaveIsRefused("not a Fixscope session");
        std::ofstream(m_path) << test::optimisticLoop;
        checkSaveIsRefused("not a session");
    }

    void aFullDiskLeavesTheOldSession() {
        saveSession(fullSession(), m_path);
        rlimit limit{};
        getrlimit(RLIMIT_FSIZE, &limit);
        const rlimit small{10'000, limit.rlim_max};
        const auto handler = std::signal(SIGXFSZ, SIG_IGN);
        setrlimit(RLIMIT_FSIZE, &small);
        const QString error =
            test::errorOf([&] { saveSession({{test::runOn(test::optimisticLoop)}}, m_path); });
        setrlimit(RLIMIT_FSIZE, &limit);
        std::signal(SIGXFSZ, handler);
        QVERIFY2(error.contains("cannot save"), qPrintable(error));
        checkIsFull(reopen());
        QCOMPARE(filesInFolder(), 1);
    }

    void aReadOnlyFolderGivesAMessage() {
        const Session session = fullSession();
        saveSession(session, m_path);
        std::filesystem::permissions(m_path, std::filesystem::perms{0666});
        std::filesystem::permissions(m_folder->path().toStdString(), std::filesystem::perms{0555});
        const pid_t child = fork();
        if (child == 0) {
            // No mode stops root, so the child gives that up.
            const bool isBound = geteuid() != 0 || setuid(65534) == 0;
            const QString error = test::errorOf([&] { saveSession(session, m_path); });
            _exit(isBound && error.contains("cannot save: Permission denied") ? 0 : 1);
        }
        int status = -1;
        waitpid(child, &status, 0);
        std::filesystem::permissions(m_folder->path().toStdString(), std::filesystem::perms{0700});
        QCOMPARE(status, 0);
        checkIsFull(reopen());
    }

    void killedAtAnySystemCallItLeavesTheOldOrTheNew() {
#ifdef FIXSCOPE_SANITIZED
        QSKIP("A sanitized program makes too many system calls to stop at each.");
#endif
        const std::string module = m_folder->filePath("new.spvasm").toStdString();
        std::ofstream(module) << test::drawShader(1);
        const std::string revision = saveSession(fullSession(), m_path);
        const std::string old = readFile(m_path);
        int olds = 0;
        int news = 0;
        for (int calls = 1;; ++calls) {
            std::ofstream(m_path) << old;
            const bool wasKilled = saveUntil(calls, module);
            const Session found = reopen();
            if (found.runs.size() == 1) {
                COMPARE_TEXT(found.runs[0]->input->bytes, test::drawShader(1));
                news += wasKilled ? 1 : 0;
            } else {
                COMPARE_TEXT(found.revision, revision);
                ++olds;
            }
            if (!wasKilled) {
                break;
            }
        }
        QCOMPARE(filesInFolder(), 2);
        QVERIFY2(olds > 20 && news > 2, qPrintable(QString("%1 and %2").arg(olds).arg(news)));
    }

    void damageIsRefusedOrHarmless() {
        saveSession(fullSession(), m_path);
        const std::string whole = readFile(m_path);
        std::mt19937 random(1);
        int refused = 0;
        for (int attempt = 0; attempt < 300; ++attempt) {
            std::string bytes = whole;
            for (int flips = 0; flips < 8; ++flips) {
                bytes[random() % bytes.size()] = static_cast<char>(random());
            }
            refused += survives(bytes) ? 0 : 1;
        }
        QVERIFY(refused > 50);
        QVERIFY(test::errorOf([&] {
                    readSession(whole.substr(0, whole.size() / 2));
                }).contains("damaged"));
    }

    void columnsThatDoNotFitAreRefusedOrHarmless_data() {
        QTest::addColumn<QString>("analysis");
        QTest::newRow("texts") << "ccp";
        QTest::newRow("sets") << "intervals";
    }
    void columnsThatDoNotFitAreRefusedOrHarmless() {
        QFETCH(const QString, analysis);
        saveSession({{test::runOn(test::optimisticLoop, {analysis.toStdString()})}}, m_path);
        const std::string whole = readFile(m_path);
        Database original(whole);
        std::mt19937 random(2);
        int refused = 0;
        for (Statement row = original.query("SELECT name, data FROM columns"); row.next();) {
            const std::string name = row.text();
            const std::string content = expand(row.text());
            for (int attempt = 0; attempt < 4; ++attempt) {
                std::string changed = content + '\2';
                changed[random() % changed.size()] = static_cast<char>(random() % 128);
                changed.resize(changed.size() - random() % 2);
                const QByteArray hex = QByteArray::fromStdString(compress(changed)).toHex();
                std::ofstream(m_path) << whole;
                alter("UPDATE columns SET data = x'" + hex.toStdString() + "' WHERE name = '" +
                      name + "'");
                refused += survives(readFile(m_path)) ? 0 : 1;
            }
        }
        QVERIFY(refused > 50);
    }

    void aColumnLongerThanThatOfAnyRunIsRefused() {
        saveSession({{test::runOn(test::optimisticLoop)}}, m_path);
        const std::string zeros(mostTableBytes / sizeof(Update) + 1, '\0');
        alter("UPDATE columns SET data = x'" +
              QByteArray::fromStdString(compress(zeros)).toHex().toStdString() +
              "' WHERE name = 'update.cell'");
        QVERIFY(test::errorOf([&] { reopen(); }).contains("longer than that of any run"));
    }

private:
    /// Each block adds a variable to those that are live, and so on.
    static std::string growingSets(int blockCount) {
        std::string text = "@main { value0: int = const 1;";
        std::string all;
        for (int block = 1; block <= blockCount; ++block) {
            text += fmt::format(".b{0}: value{0}: int = add value{1} value0;", block, block - 1);
            all += fmt::format(" value{}", block);
        }
        return text + ".end: print" + all + "; }";
    }

    std::size_t columnBytes() const {
        Database database(readFile(m_path));
        std::size_t bytes = 0;
        for (Statement row = database.query("SELECT data FROM columns"); row.next();) {
            bytes += expand(row.text()).size();
        }
        return bytes;
    }

    void checkMiddleComesBack(const Run& run) const {
        const auto back = reopen().runs.front();
        const CellId cell = test::cellNamed(run.history, "b1000 in");
        for (const std::size_t limit : {std::size_t{40}, std::size_t{600}, std::string::npos}) {
            COMPARE_TEXT(back->trace.cells[cell].domain->text(back->trace.finalValues[cell],
                                                              ValueStyle::upTo(limit)),
                         run.trace.cells[cell].domain->text(run.trace.finalValues[cell],
                                                            ValueStyle::upTo(limit)));
        }
    }

    static Marks fullMarks() {
        using enum Breakpoint::Kind;
        return {
            {{Change, {"main", "i"}, {}, 2, false},
             {Reaches, {"main", "k"}, "varying"},
             {Task, {"main", "body", " -> latch"}},
             {Rule, {}, "folded"},
             {Descent}},
            {{"main", "next"}, {"gone", "x", "{0}", "via y"}},
            {{4, {}, ""}, {7, {}, "Robert'); DROP TABLE notes; --"}, {{}, {"main", "k"}, "één\nπ"}},
            {"i=0"}};
    }

    static Session fullSession() {
        RunOptions options{"ccp", "upstream", Order::parse("lifo"), "main", {}, {"twice=varying"},
                           900};
        options.choices = {{2, TaskId(3)}};
        const auto first =
            openInput({test::optimisticLoop, "loop.spvasm", {}, {{"a.h", "#define A"}}}, options)
                .runs.front();
        const auto cycling =
            test::runOn(readFile(test::projectFile("resources/examples/endless-phi.hlo")),
                        {"dataflow", "phi-2018"});
        return {{first, solveAgain(*first, {"divergence"}), cycling},
                9,
                fullMarks(),
                {{"zoom", "1.5"}}};
    }

    static void checkIsFull(const Session& session) {
        QCOMPARE(session.runs.size(), 3U);
        QCOMPARE(session.runs[0]->program, session.runs[1]->program);
        QVERIFY(session.runs[0]->options == fullSession().runs[0]->options);
        COMPARE_TEXT(session.runs[0]->input->path, "loop.spvasm");
        COMPARE_TEXT(session.runs[0]->input->includes.at("a.h"), "#define A");
        QCOMPARE(session.runs[0]->trace.pinned.size(), 1U);
        QCOMPARE(session.cursor, 9U);
        QVERIFY(session.marks == fullMarks());
        COMPARE_TEXT(session.view.at("zoom"), "1.5");
    }

    static bool survives(const std::string& bytes) {
        return test::errorOf([&] {
                   for (const auto& run : readSession(bytes).runs) {
                       describe(run->history, diagnose(run->history));
                       test::sightAt(*run, run->trace.end());
                       test::sightAt(*run, run->trace.end() / 2);
                   }
               }) == "no error";
    }

    /// Runs `fixscope save`, and kills it as it enters or leaves its nth system call, if it does.
    bool saveUntil(int calls, const std::string& module) const {
        const std::string program =
            QCoreApplication::applicationDirPath().toStdString() + "/fixscope";
        const pid_t child = fork();
        if (child == 0) {
            ptrace(PTRACE_TRACEME, 0, nullptr, nullptr);
            execl(program.c_str(), "fixscope", "save", module.c_str(), "-o", m_path.c_str(),
                  nullptr);
            _exit(1);
        }
        int status = 0;
        waitpid(child, &status, 0);
        for (; calls > 0 && WIFSTOPPED(status); --calls) {
            ptrace(PTRACE_SYSCALL, child, nullptr, nullptr);
            waitpid(child, &status, 0);
        }
        if (!WIFSTOPPED(status)) {
            return false;
        }
        kill(child, SIGKILL);
        waitpid(child, &status, 0);
        return true;
    }

    void checkSaveIsRefused(const char* cause) {
        const std::string before = readFile(m_path);
        const QString error = test::errorOf([&] { saveSession(fullSession(), m_path); });
        QVERIFY2(error.contains(cause), qPrintable(error));
        QVERIFY(readFile(m_path) == before);
    }

    void alter(const std::string& sql) const {
        sqlite3* database = nullptr;
        sqlite3_open(m_path.c_str(), &database);
        const int status = sqlite3_exec(database, ("PRAGMA synchronous = OFF;" + sql).c_str(),
                                        nullptr, nullptr, nullptr);
        sqlite3_close(database);
        QCOMPARE(status, SQLITE_OK);
    }

    Session reopen() const { return openFile(m_path, {}, {}); }
    qsizetype filesInFolder() const {
        return QDir(m_folder->path()).entryList(QDir::Files | QDir::Hidden).size();
    }

    std::unique_ptr<QTemporaryDir> m_folder;
    std::string m_path;
};

FIXSCOPE_TEST(SessionFileTest)
#include "session_file_test.moc"

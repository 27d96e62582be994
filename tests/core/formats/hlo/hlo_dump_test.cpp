#include "core/formats/formats.h"
#include "core/formats/hlo/dump/buffers.h"
#include "core/formats/hlo/dump/difference.h"
#include "core/formats/hlo/dump/pass_log.h"
#include "core/ir/lookup.h"
#include "core/support/system/file.h"
#include "tests/support/fixtures.h"
#include "tests/support/hlo_dump.h"
#include "tests/support/suite.h"

using namespace fixscope;

class HloDumpTest : public QObject {
    Q_OBJECT

private slots:
    void listsModulesAndPassesInOrder() {
        const test::HloDump dump;
        const hlo::DumpDirectory folder(dump.path());
        QCOMPARE(folder.modules.size(), 2U);
        COMPARE_TEXT(folder.modules[0].name, "jit_tiny");
        QVERIFY(!folder.modules[0].hasPasses());
        std::string titles;
        for (const hlo::Snapshot& snapshot : folder.mainModule().snapshots) {
            titles += snapshot.pipeline + '/' + snapshot.title + ' ';
        }
        COMPARE_TEXT(titles, "/before optimizations clean/pipeline-start clean/dce clean/algsimp "
                             "/after optimizations ");
        COMPARE_TEXT(hlo::fileToOpen(dump.path()), folder.modules[1].snapshots[0].path);
        QCOMPARE(folder.find(folder.modules[1].snapshots[2].path)->snapshot, 2U);
    }

    void tellsWhichPassDidWhat() {
        const test::HloDump dump;
        const hlo::DumpedModule module = hlo::DumpDirectory(dump.path()).mainModule();
        const hlo::PassLog log(module);
        const auto history = [&](const std::string& name) {
            std::string text;
            for (const hlo::PassLog::Event& event : log.events.at(name)) {
                text += log.describe(module, event) + "; ";
            }
            return text;
        };
        COMPARE_TEXT(history("waste"), "there from the start; removed by dce in clean; ");
        COMPARE_TEXT(history("out"),
                     "there from the start; operands changed by algsimp in clean; ");
        QVERIFY(history("twice.1").starts_with("added by algsimp in clean; "));
        QVERIFY(history("copy").starts_with("added by a pass that was not dumped"));
    }

    void passesOverADamagedSnapshot() {
        const test::HloDump dump;
        dump.write("module_0007.jit_f.1234.0001.clean.after_cse.before_dce.txt",
                   "HloModule jit_f.1234\nENTRY main {\n  x = f32[2");
        const hlo::PassLog log(hlo::DumpDirectory(dump.path()).mainModule());
        QVERIFY(QString::fromStdString(log.summaries[2].error).contains("before_dce.txt:3:10"));
        QCOMPARE(log.summaries[3].removed, 1U);
    }

    void followsAnInstructionThroughThePasses() {
        const test::HloDump dump;
        const hlo::DumpedModule module = hlo::DumpDirectory(dump.path()).mainModule();
        const auto first = hlo::loadSnapshot(module.snapshots.front());
        const auto last = hlo::loadSnapshot(module.snapshots.back());
        const auto follow = [&](const char* name) {
            return last->id(hlo::follow(*first, findOperation(*first, name), *last));
        };
        COMPARE_TEXT(follow("out"), "out");
        COMPARE_TEXT(follow("twice"), "twice.1");
        COMPARE_TEXT(follow("waste"), "x");
    }

    void saysWhatChanged() {
        const auto read = [](const std::string& entry) {
            return readProgram({"f { p = f32[] parameter(0) }\nENTRY e { " + entry + " }", {}, {}});
        };
        const auto before = read("p = f32[2,2]{1,0} parameter(0)  k = f32[] constant(1)\n"
                                 "c = f32[] call(k), to_apply=f, a=1, metadata={op_name=\"x\"}");
        const auto after = read("p = f32[2,2]{0,1} parameter(0)  k = f32[] constant(2)\n"
                                "c = f32[] call(%k), a=2, to_apply=%f");
        const hlo::Difference difference(hlo::InstructionIndex(before->require<hlo::Module>()),
                                         hlo::InstructionIndex(after->require<hlo::Module>()));
        std::string changes;
        for (const hlo::Difference::Change& change : difference.changed) {
            changes += after->id(change.after) + ": " + change.aspects + "; ";
        }
        COMPARE_TEXT(changes, "p: layout; k: value; c: a; ");
        QVERIFY(difference.added.empty() && difference.removed.empty());
    }

    void ranksTheBuffers() {
        const test::HloDump dump;
        const hlo::BufferAssignment assignment(
            readFile(hlo::DumpDirectory(dump.path()).mainModule().bufferAssignment));
        QCOMPARE(assignment.totalBytes, 2052U);
        QCOMPARE(assignment.buffers.size(), 2U);
        COMPARE_TEXT(assignment.buffers[0].instruction, "copy");
        COMPARE_TEXT(assignment.buffers[0].use, "temporary");
        QCOMPARE(assignment.buffers[0].offset, 512U);
        COMPARE_TEXT(assignment.buffers[1].shapeIndex, "{1}");
    }
};

FIXSCOPE_TEST(HloDumpTest)
#include "hlo_dump_test.moc"

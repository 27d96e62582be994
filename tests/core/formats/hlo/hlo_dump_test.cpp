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

namespace {

std::string historyOf(const hlo::DumpedModule& module, const hlo::PassLog& log,
                      const std::string& name) {
    std::string text;
    for (const hlo::PassLog::Event& event : log.events.at(name)) {
        text += log.describe(module, event) + "; ";
    }
    return text;
}

} // namespace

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
        COMPARE_TEXT(historyOf(module, log, "waste"),
                     "there from the start; removed by dce in clean; ");
        COMPARE_TEXT(historyOf(module, log, "out"),
                     "there from the start; operands changed by algsimp in clean; ");
        QVERIFY(historyOf(module, log, "twice.1").starts_with("added by algsimp in clean; "));
        QVERIFY(historyOf(module, log, "copy").starts_with("added by a pass that was not dumped"));
    }

    void aCloneHasTheHistoryOfItsOriginal() {
        const test::HloDump dump(false);
        const auto write = [&](const char* step, const char* kernel, const char* body) {
            dump.write(QString("module_0009.g.") + step + ".before_x.txt",
                       QByteArray("HloModule g\n") + kernel +
                           "\nENTRY e { x = f32[2,3]{1,0} parameter(0)\n" + body + " }");
        };
        write("0000.p.after_start", "", "ROOT r = f32[2,3]{1,0} sine(x)");
        write("0001.p.after_layout", "",
              "copy = f32[2,3]{0,1} copy(x)  ROOT r = f32[2,3]{1,0} sine(copy)");
        write("0002.p.after_fusion",
              "k { p = f32[2,3]{1,0} parameter(0)  ROOT copy.1 = f32[2,3]{0,1} copy(p) }",
              "f = fusion(x), calls=k  ROOT r = f32[2,3]{1,0} sine(f)");
        write("0003.p.after_insertion",
              "k { p = f32[2,3]{1,0} parameter(0)  ROOT copy.1 = f32[2,3]{0,1} copy(p) }",
              "f = fusion(x), calls=k  copy.2 = f32[2,3]{0,1} copy(f)  ROOT r = f32[2,3]{1,0} "
              "sine(copy.2)");
        const hlo::DumpedModule module = hlo::DumpDirectory(dump.path()).modules.back();
        const hlo::PassLog log(module);
        COMPARE_TEXT(historyOf(module, log, "copy.1"),
                     "added by layout in p; cloned from %copy by fusion in p; ");
        COMPARE_TEXT(historyOf(module, log, "copy"),
                     "added by layout in p; replaced with its clone %copy.1 by fusion in p; ");
        COMPARE_TEXT(historyOf(module, log, "copy.2"), "added by insertion in p; ");
    }

    void listsEachBufferOnce() {
        const hlo::BufferAssignment assignment(
            "allocation 0: size 64, preallocated-temp:\n"
            " value: <1 a @0> (size=32,offset=0): f32[8]\n value: <2 loop{1} (phi) @0> "
            "(size=32,offset=0): f32[8]\n"
            " value: <3 b @0> (size=32,offset=32): f32[8]\n");
        QCOMPARE(assignment.buffers.size(), 2U);
        QCOMPARE(assignment.buffers[0].valueCount, 2U);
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

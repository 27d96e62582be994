#include "core/run/results.h"
#include "tests/support/fixtures.h"
#include "tests/support/plugins.h"
#include "tests/support/runs.h"
#include "tests/support/suite.h"

#include <QProcess>
#include <QRegularExpression>
#include <fmt/format.h>
#include <random>
#include <set>

using namespace fixscope;

namespace {

std::string kernelOf(const std::string& body) {
    return R"(target triple = "amdgcn-amd-amdhsa"
        @flag = addrspace(3) global i32 undef
        declare i32 @llvm.amdgcn.workitem.id.x()
        declare void @llvm.amdgcn.s.barrier()
        define void @wait() { call void @llvm.amdgcn.s.barrier() ret void }
        define amdgpu_kernel void @k(i32 %n) {
        entry: %lane = call i32 @llvm.amdgcn.workitem.id.x()
        )" +
           body + "}";
}

/// Each block goes to the next, and perhaps to any other. Its phi `%wayN` tells the edges apart,
/// `%turnN` counts on from the block before, and a few of the branches are divergent.
std::string randomKernel(std::uint32_t seed) {
    std::mt19937 random(seed);
    const std::size_t count = 4 + random() % 7;
    std::vector<std::set<std::size_t>> sources(count);
    std::vector<std::size_t> other(count);
    for (std::size_t block = 0; block + 1 < count; ++block) {
        other[block] = random() % 3 == 0 ? block + 1 : 1 + random() % (count - 1);
        sources[block + 1].insert(block);
        sources[other[block]].insert(block);
    }
    std::string body = "br label %b0\nb0:\n%turn0 = add i32 %n, 1\n";
    for (std::size_t block = 0; block < count; ++block) {
        if (block > 0) {
            std::string ways;
            std::string turns;
            for (const std::size_t from : sources[block]) {
                ways += fmt::format("{0}[{1}, %b{1}]", ways.empty() ? "" : ", ", from);
                turns += fmt::format("{0}[%turn{1}, %b{1}]", turns.empty() ? "" : ", ", from);
            }
            body += fmt::format("b{0}:\n%way{0} = phi i32 {1}\n%last{0} = phi i32 {2}\n%turn{0} = "
                                "add i32 %last{0}, 1\n",
                                block, ways, turns);
        }
        body += block + 1 == count ? "ret void\n"
                : other[block] == block + 1
                    ? fmt::format("br label %b{}\n", block + 1)
                    : fmt::format(
                          "%c{0} = icmp eq i32 {1}, {0}\nbr i1 %c{0}, label %b{2}, label %b{3}\n",
                          block, random() % 3 == 0 ? "%lane" : "%n", block + 1, other[block]);
    }
    return kernelOf(body);
}

} // namespace

class KernelDivergenceTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        if (!test::hasPlugin("llvm")) {
            QSKIP("LLVM is not installed");
        }
    }

    void aBarrierNeedsTheWholeWorkgroup() {
        const auto headline = [](const std::string& before, const std::string& tested) {
            const std::string body = before + "\n%c = icmp eq i32 " + tested + R"(, 0
                br i1 %c, label %some, label %end
                some: call void @wait() br label %end
                end: ret void)";
            return summarise(*test::runOn(kernelOf(body), {.analysis = "divergence"})).headline;
        };
        const std::string store = "store i32 %lane, ptr addrspace(3) @flag\n";
        const std::string load = "%flag = load i32, ptr addrspace(3) @flag";
        COMPARE_TEXT(headline("", "%lane"), "A barrier may hang.");
        COMPARE_TEXT(headline("", "%n"), "No branch splits a subgroup.");
        COMPARE_TEXT(headline(store + load, "%flag"), "A barrier may hang.");
        COMPARE_TEXT(headline(store + "call void @llvm.amdgcn.s.barrier()\n" + load, "%flag"),
                     "No branch splits a subgroup.");
    }

    /// On an irreducible graph both sides guess, so there ours is only held to LLVM's plain joins.
    void upstreamAgreesWithOpt() {
        int compared = 0;
        for (std::uint32_t seed = 0; seed < 60; ++seed) {
            const std::string module = randomKernel(seed);
            QProcess opt;
            opt.start(FIXSCOPE_LLVM_TOOLS "/opt",
                      {"-passes=print<cycles>,print<uniformity>", "-disable-output"});
            opt.write(module.c_str());
            opt.closeWriteChannel();
            if (!opt.waitForFinished()) {
                QSKIP("opt is not installed");
            }
            const QString report = opt.readAllStandardError();
            QVERIFY2(opt.exitCode() == 0, qPrintable(report));
            const bool isReducible = !report.contains(QRegularExpression(R"(entries\(\S+ )"));
            const test::Solved solved(module, {"divergence", "upstream"});
            for (const auto& match : QRegularExpression(R"((%(way|last|turn)\d+) =)")
                                         .globalMatch(QString::fromStdString(module))) {
                const bool theirs =
                    report.contains(QRegularExpression("DIVERGENT: +" + match.captured(1) + " ="));
                const bool ours =
                    solved.fact(match.captured(1).toStdString()).starts_with("divergent");
                if (isReducible || (theirs && !report.contains("CYCLES ASSU") &&
                                    !report.contains("CYCLES ASSSU"))) {
                    QVERIFY2(ours == theirs,
                             qPrintable(QString("seed %1, %2\n").arg(seed).arg(match.captured(1)) +
                                        module.c_str()));
                    ++compared;
                }
            }
        }
        QVERIFY(compared > 300);
    }
};

FIXSCOPE_TEST(KernelDivergenceTest)
#include "kernel_divergence_test.moc"

#include "core/results/table_text.h"
#include "core/run/changes.h"
#include "tests/support/runs.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

using namespace fixscope;

namespace {

constexpr const char* blurShader = R"(#version 450
#extension GL_KHR_shader_subgroup_basic : require
layout(local_size_x = 16, local_size_y = 4) in;
layout(binding = 0) readonly buffer In { uint taps; mat4 weights[]; };
layout(binding = 1) buffer Out { vec4 results[]; };
vec4 weigh(uint tap, vec4 colour) {
    return weights[tap] * colour;
}
void main() {
    uint lane = gl_LocalInvocationIndex;
    if (gl_SubgroupID > 6) return;
    vec4 sum = vec4(lane);
    for (uint tap = 0; tap < taps; ++tap) {
        if (lane > tap)
            sum = weigh(tap, sum);
    }
    barrier();
    results[lane] = sum;
}
)";

} // namespace

class ShaderSummaryTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        if (!test::hasGlslang()) {
            QSKIP("glslang is not installed");
        }
        m_run = test::runOnFile("blur.comp", blurShader, {.analysis = "divergence"});
        m_summary = summarise(*m_run);
    }

    void itLeadsWithTheBarrier() {
        COMPARE_TEXT(m_summary.headline, "A barrier may hang.");
        COMPARE_TEXT(m_summary.subject, "compute, 16 × 4");
        QVERIFY(m_summary.detail.ends_with("They part on line 11, because of `gl_SubgroupID`."));
    }

    void branchesThatSplitInLoopsComeFirst() {
        COMPARE_TEXT(columns("branches", {0, 1, 3, 5}),
                     "blur.comp:14 divergent 1 gl_LocalInvocationIndex;blur.comp:13 uniform 1 ;"
                     "blur.comp:11 subgroup-uniform 0 gl_SubgroupID;");
    }

    void anAccessHasTheLevelOfItsAddressAndTheLoopsOfItsCallers() {
        COMPARE_TEXT(columns("accesses", {0, 1, 2, 4}),
                     "blur.comp:13 uniform buffer load 1;blur.comp:7 uniform buffer load 1;"
                     "blur.comp:18 divergent buffer store 0;");
    }

    void pressureCountsScalarsThroughVariablesAndCalls() {
        // The matrix and the colour in the callee, and the lane and the tap that its caller keeps.
        COMPARE_TEXT(columns("pressure", {1, 2, 3}),
                     "uniform weights[…] 16;divergent colour 4;divergent lane 1;uniform tap 1;");
        const auto peak = std::ranges::find(m_summary.figures, "peak-scalars", &Figure::name);
        QCOMPARE(peak->value, 22U);
        COMPARE_TEXT(peak->remark, "on line 7, 17 uniform");
        COMPARE_TEXT(columns("functions", {1, 2, 3}), "main uniform 1;weigh divergent 1;");
    }

    void anEditIsToldInFindingsAndLevels() {
        const QString edited = QString(blurShader)
                                   .replace("    if (gl_SubgroupID > 6) return;\n", "")
                                   .replace("= gl_LocalInvocationIndex", "= gl_WorkGroupID.x");
        const auto after = test::runOnFile("blur.comp", edited.toStdString());
        const Changes changes = findChanges({m_run, after});
        QCOMPARE(changes.findings.left.size(), 1U);
        QVERIFY(changes.findings.right.empty());
        std::string levels;
        for (const Changes::LevelChange& change : changes.levels) {
            levels += std::to_string(after->program->source(change.operations.right).line) + ' ' +
                      change.text() + ';';
        }
        COMPARE_TEXT(levels, "13 splits → together;17 each its own → one address;");
    }

private:
    std::string columns(std::string_view name, const std::vector<std::size_t>& wanted) const {
        const SummaryTable& table = *std::ranges::find(m_summary.tables, name, &SummaryTable::name);
        TableText text(m_run->history, "blur.comp", SourceLines(*m_run->program));
        std::string all;
        for (std::size_t row = 0; row < table.rows.size(); ++row) {
            for (const std::size_t column : wanted) {
                all += text.printed(table, row, column) + (column == wanted.back() ? ';' : ' ');
            }
        }
        return all;
    }

    test::SharedRun m_run;
    Summary m_summary;
};

FIXSCOPE_TEST(ShaderSummaryTest)
#include "shader_summary_test.moc"

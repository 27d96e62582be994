#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>

using namespace fixscope;
using test::runFixscope;

class ShaderLintTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        if (!test::hasGlslang()) {
            QSKIP("This build has no glslang.");
        }
    }

    void derivativesNeedUniformQuads() {
        checkMarkedLines("frag", "divergent-derivative", R"(
            in vec2 uv; flat in int id; out vec4 c; uniform sampler2D t;
            uniform U { float k; float w[4]; };
            struct Tap { float gain; vec2 at; };
            float twice(float x) { return 2 * x; }
            vec4 fetch() { return texture(t, uv); } // !
            vec4 unused(float x) { return x > 0 ? texture(t, uv) : vec4(0); }
            void main() {
                Tap tap = Tap(k, uv); tap.gain = twice(k); tap.at.x = twice(uv.x);
                if (tap.gain > 0) c += texture(t, uv);
                if (tap.at.x > 0) c += texture(t, uv); // !
                if (tap.at.x > 0) c += textureLod(t, uv, 0);
                if (id > 0) c.x += dFdx(uv.x);
                if (gl_FrontFacing) c.x += dFdx(uv.x);
                if (gl_SampleID > 0) c.x += dFdx(uv.x); // !
                if (w[int(uv.x)] > 0) c.xy += textureQueryLod(t, uv); // !
                if (uv.y > 0) c += fetch();
                int n = 0; while (n < uv.x) ++n;
                if (n == 2) c.x += fwidth(uv.x); // !
            })");
    }

    void barriersNeedTheirOwnScope() {
        checkMarkedLines("comp", "divergent-barrier", R"(
            layout(local_size_x = 64) in;
            buffer Written { uint count; }; readonly buffer Read { uint limit; };
            shared uint flag; shared uint racing;
            void main() {
                uint lane = gl_LocalInvocationIndex;
                if (gl_WorkGroupID.x < limit) barrier();
                if (count > 0) barrier(); // !
                if (atomicAdd(count, 1) > 0) barrier(); // !
                if (subgroupAdd(lane) > 0) subgroupBarrier();
                if (subgroupAdd(lane) > 0) barrier(); // !
                if (subgroupInclusiveAdd(1) > 1) subgroupBarrier(); // !
                if (subgroupBroadcastFirst(limit) > 0) barrier();
                if (gl_SubgroupID == 0) subgroupBarrier();
                if (lane == 0) flag = count;
                if (flag > 0) barrier(); // !
                barrier();
                if (flag > 0) barrier();
                if (racing > 0) barrier(); // !
                racing = lane;
            })");
    }

    void descriptorIndicesNeedNonUniform() {
        checkMarkedLines("frag", "divergent-descriptor-index", R"(
            in vec2 uv; flat in int id; out vec4 c; uniform sampler2D t[8];
            uniform U { int k; vec4 table[8]; }; readonly buffer B { vec4 v; } buffers[4];
            void main() {
                c = textureLod(t[k], uv, 0) + table[id];
                c += textureLod(t[id], uv, 0); // !
                c += textureLod(t[nonuniformEXT(id)], uv, 0);
                c += buffers[int(uv.x)].v; // !
                c += buffers[nonuniformEXT(int(uv.x)) + 1].v;
                if (uv.x > 0) for (int i = 0; i < k; ++i) c += textureLod(t[i], uv, 0);
                for (;;) {
                    int first = subgroupBroadcastFirst(id);
                    if (first == id) { c += textureLod(t[first], uv, 0); break; }
                }
            })");
    }

    void textTellsTheCausesInTheSourcesWords() {
        const test::Exit exit = runFixscope({"lint", "-"}, flagged);
        QCOMPARE(exit.status, 1);
        const QStringList lines = exit.output.split('\n');
        QVERIFY(lines[0].startsWith("<stdin>:7: warning: `image` is sampled"));
        QVERIFY(lines[0].endsWith("[divergent-derivative]"));
        QCOMPARE(
            lines.mid(1, 4),
            QStringList({"<stdin>:6: note: invocations may go different ways at this branch",
                         "<stdin>:5: note: `edge` depends on which way an invocation came",
                         "<stdin>:5: note: invocations may go different ways at this branch",
                         "<stdin>:5: note: `uv.x` is an input, and each invocation has its own"}));
        QVERIFY(lines[5].startsWith("<stdin>:7: note: fix: sample before the branch"));
    }

    void specializationSwitchesAFindingOff() {
        const test::Exit exit = runFixscope({"lint", "-", "--spec", "outlines=false"}, flagged);
        QCOMPARE(exit.status, 0);
        QVERIFY(exit.output.startsWith("No findings in 1 file. Checked for derivatives"));
    }

    void aSessionIsCheckedLikeItsSource() {
        const QTemporaryDir folder;
        const QString session = folder.filePath("a.fixscope");
        QCOMPARE(runFixscope({"save", "-", "-o", session}, flagged).status, 0);
        QCOMPARE(runFixscope({"lint", session}).output, runFixscope({"lint", "-"}, flagged).output);
    }

    void aFolderIsCheckedWholeDespiteABadFile() {
        const QTemporaryDir folder;
        QVERIFY(QDir(folder.path()).mkdir("deep ü"));
        for (const auto& [name, text] : {std::pair{"deep ü/a.frag", flagged},
                                         {"broken.frag", "#version 450\nvoid main() { x; }"},
                                         {"notes.txt", "Nothing to check."}}) {
            QFile file(folder.filePath(name));
            QVERIFY(file.open(QIODevice::WriteOnly) && file.write(text) > 0);
        }
        const test::Exit exit = runFixscope({"lint", folder.path(), "--format", "sarif"});
        QCOMPARE(exit.status, 2);
        QCOMPARE(exit.errors,
                 folder.filePath("broken.frag") + ":2:15: error: `x`: undeclared identifier\n");
        const QJsonValue run = QJsonDocument::fromJson(exit.output.toUtf8())["runs"][0];
        QCOMPARE(run["invocations"][0]["executionSuccessful"], false);
        QCOMPARE(run["results"].toArray().size(), 1);
        QCOMPARE(run["results"][0]["ruleId"], "divergent-derivative");
        const QJsonValue place = run["results"][0]["locations"][0]["physicalLocation"];
        QCOMPARE(place["region"]["startLine"], 7);
        QVERIFY(place["artifactLocation"]["uri"].toString().endsWith("/deep%20%C3%BC/a.frag"));
        QCOMPARE(run["results"][0]["relatedLocations"].toArray().size(), 4);
    }

private:
    static constexpr const char* flagged = R"(#version 450
        layout(constant_id = 0) const bool outlines = true; in vec2 uv; uniform sampler2D image;
        void main() {
            bool edge = false;
            if (outlines) if (uv.x > 0.9) edge = true;
            if (edge)
                gl_FragDepth = texture(image, uv).x;
        })";

    /// The lines that end in `// !` must be reported, and no others.
    static void checkMarkedLines(const char* stage, const QString& kind, const QByteArray& body) {
        const QByteArray text = "#version 450\n#extension GL_EXT_nonuniform_qualifier : enable\n"
                                "#extension GL_KHR_shader_subgroup_arithmetic : enable\n"
                                "#extension GL_KHR_shader_subgroup_ballot : enable" +
                                body;
        QStringList expected;
        for (int line = 1; const QByteArray& content : text.split('\n')) {
            if (content.endsWith("// !")) {
                expected << QString("%1 <stdin>:%2").arg(kind).arg(line);
            }
            ++line;
        }
        const test::Exit exit =
            runFixscope({"lint", "-", "--stage", stage, "--format", "tsv"}, text);
        QCOMPARE(exit.errors, "");
        QStringList found;
        for (const QString& row : exit.output.split('\n', Qt::SkipEmptyParts)) {
            found << row.split('\t').mid(2).join(' ');
        }
        found.sort();
        expected.sort();
        QCOMPARE(found.join(", "), expected.join(", "));
    }
};

FIXSCOPE_TEST(ShaderLintTest)
#include "shader_lint_test.moc"

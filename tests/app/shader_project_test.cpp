#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QTemporaryDir>

using namespace fixscope;

/// `lint` on a whole project, through the real program.
class ShaderProjectTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        if (!test::hasGlslang()) {
            QSKIP("This build has no glslang.");
        }
    }
    void init() { m_folder = std::make_unique<QTemporaryDir>(); }

    void aCommentAllowsTheFindingOnItsLineOrBelow() {
        write("a.comp", compute("if (lane > 1) barrier(); // fixscope: allow divergent-barrier\n"
                                "if (lane > 2) barrier();\n"
                                "// fixscope: allow other, divergent-barrier (only one lane runs)\n"
                                "if (lane > 3)\n    barrier();\n"
                                "barrier(); /* fixscope: allow divergent-barrier */\n"
                                "#ifdef OFF\n"
                                "if (lane > 4) barrier(); // fixscope: allow divergent-barrier\n"
                                "#endif\n"));
        QCOMPARE(findings(),
                 "a.comp:4 divergent-barrier, a.comp:5 unused-allow, a.comp:8 unused-allow");
        QVERIFY(lint().output.contains("2 findings allowed"));
        const QString expected = findings();
        write(
            "a.comp",
            QByteArray::fromStdString(readFile(path("a.comp").toStdString())).replace('\n', '\r'));
        QCOMPARE(findings(), expected);
    }

    void aCommentFindsItsStatementHoweverThatIsLaidOut() {
        write("a.comp", compute("#line 1\n"
                                "/* fixscope: allow divergent-barrier */ if (lane > 1) barrier();\n"
                                "if (lane > 2) barrier();\n"
                                "if (lane > 3) // fixscope: allow divergent-barrier; one lane\n"
                                "barrier();\n"));
        QCOMPARE(findings(), "a.comp:5 divergent-barrier");
    }

    void aBaselinedFindingThatBecomesAWarningIsNew() {
        const auto shader = [](const QByteArray& first) {
            return "#version 450\nin float x;\nvoid main() { for (int i = 0; i < 4; ++i) {\n" +
                   first + "\ngl_FragDepth += dFdx(x);\n} }";
        };
        write("b.frag", shader("if (x > 0) break;"));
        QCOMPARE(lint({"--write-baseline", path("known")}).status, 0);
        QCOMPARE(lint({"--baseline", path("known")}).status, 0);
        write("known", QByteArray::fromStdString(readFile(path("known").toStdString()))
                           .replace("derivative\t", "derivative (portability)\t"));
        QCOMPARE(findings({"--baseline", path("known")}), "b.frag:5 divergent-derivative");
    }

    void anEntryPointThatShouldBeThereIsNeverPassedOver() {
        write("a.frag", "#version 450\nvoid mian() {}\n");
        write("b.hlsl", "float4 Shade() : SV_Target { return 0; }\n");
        write("c.comp", compute("#if K == 0\nbroken\n#endif\nif (lane > 1) barrier();\n"));
        write("fixscope.toml",
              "permutations.K = [0, 1]\n[[shader]]\nfiles = 'b.*'\nentry = ['Shade', 'Shaed']");
        const QString found = findings();
        for (const char* part : {"no function `main`", "no function `Shaed`",
                                 "with K=0: ", "c.comp:6 divergent-barrier"}) {
            QVERIFY2(found.contains(part), qPrintable(found));
        }
    }

    void aMarkedIndexStaysMarkedThroughVariablesAndCalls() {
        const QByteArray text =
            "Texture2D all[8]; SamplerState s;\n"
            "float4 fetch(Texture2D one) { return one.SampleLevel(s, 0, 0); }\n"
            "float4 main(nointerpolation uint i : A) : SV_Target {\n"
            "uint k = NonUniformResourceIndex(i); Texture2D held = all[k];\n"
            "float4 sum = held.SampleLevel(s, 0, 0) + fetch(all[NonUniformResourceIndex(i)]);\n"
            "return sum + all[i].SampleLevel(s, 0, 0); }\n";
        write("a.hlsl", text);
        write("b.hlsl", "uint NonUniformResourceIndex(uint i) { return i; } " + text);
        QCOMPARE(findings(),
                 "a.hlsl:6 divergent-descriptor-index, b.hlsl:6 divergent-descriptor-index");
    }

    void aMarkedSamplerDoesNotExcuseItsTexture() {
        const auto lintWith = [&](const QByteArray& index) {
            return test::runFixscope(
                {"lint", "-", "--stage", "frag", "--format", "tsv"},
                "Texture2D all[8]; SamplerState samplers[4];\n"
                "float4 main(nointerpolation uint i : ID) : SV_Target { return all[" +
                    index + "].SampleLevel(samplers[NonUniformResourceIndex(i)], 0, 0); }\n");
        };
        QVERIFY(lintWith("i").output.contains("divergent-descriptor-index"));
        QCOMPARE(lintWith("NonUniformResourceIndex(i)").status, 0);
        QCOMPARE(lintWith("3").status, 0);
    }

    void aBaselineHidesTheOldFindingsAndNoOthers() {
        const QByteArray old = "if (lane > 1)\nbarrier();\n";
        write("src/a.comp", compute(old));
        QCOMPARE(lint({"--write-baseline", path("known")}).status, 0);
        QCOMPARE(lint({"--write-baseline", path("known")}).status, 0);
        QCOMPARE(lint({"--write-baseline", path("src/a.comp"), "--force"}).status, 2);
        const QString before = fingerprint();

        write("src/a.comp", compute("// moved\r\n\r\nif (lane > 1)\r\n\tbarrier( ); // why\r\n"));
        QCOMPARE(lint({"--baseline", path("known")}).status, 0);
        QCOMPARE(fingerprint(), before);
        write("src/a.comp", compute("if (lane > 9)\nbarrier();\n" + old));
        QCOMPARE(findings({"--baseline", path("known")}), "src/a.comp:4 divergent-barrier");
        write("src/a.comp", compute(old));
        write("src/copy.comp", compute(old));
        QCOMPARE(findings({"--baseline", path("known")}), "src/copy.comp:4 divergent-barrier");
        QVERIFY(QFile::remove(path("src/a.comp")));
        QCOMPARE(findings({"--baseline", path("known")}), "");
        QVERIFY(lint({"--baseline", path("src/copy.comp")}).errors.contains("not a baseline"));
    }

    void theProjectFileSaysHowToCompileAndWhatToLeaveOut() {
        write("fixscope.toml", R"(include = ["lib"]
                                  defines = ["LIMIT=3"]
                                  exclude = ["vendor/", "*.old.comp"]
                                  [permutations]
                                  EARLY = [false, true]
                                  [[shader]]
                                  files = "src/**/quiet*"
                                  disable = ["divergent-barrier"])");
        write("lib/limit.h", "const uint limit = LIMIT;\n");
        const QByteArray text = compute(
            "#include <limit.h>\n#ifdef EARLY\nif (lane > limit) return;\n#endif\nbarrier();\n");
        for (const char* name :
             {"src/a.comp", "src/quiet.comp", "src/b.old.comp", "vendor/x/a.comp"}) {
            write(name, text);
        }
        QCOMPARE(findings(), "src/a.comp:7 divergent-barrier");
        QVERIFY(lint().output.contains("(with EARLY=1)"));
        write("vendor/sync.h", "if (lane > 1) barrier();\n");
        write("src/c.comp", compute("#include \"../vendor/sync.h\"\n"));
        QCOMPARE(findings(), "src/a.comp:7 divergent-barrier");
        QCOMPARE(test::runFixscope({"solve", path("src/a.comp"), "--quiet"}).status, 0);

        write("fixscope.toml", "\ncompiler = \"./build.sh\"\n");
        QCOMPARE(lint().errors.count("fixscope.toml:2:12: error: expected one of built-in"), 1);
        write("fixscope.toml", "includes = []\n");
        QVERIFY(lint().errors.contains("fixscope.toml:1:1: error: `includes` is none of"));
    }

    void everyEntryPointIsChecked() {
        write(
            "a.hlsl",
            "Texture2D t; SamplerState s;\n"
            "struct V { float4 at : SV_Position; float2 uv : TEXCOORD0; };\n"
            "V Corner(float4 at : POSITION) { V v; v.at = at; v.uv = at.xy; return v; }\n"
            "float4 Plain(V v) : SV_Target { return t.Sample(s, v.uv); }\n"
            "float4 Edge(V v) : SV_Target { if (v.uv.x > 0) return 0; return t.Sample(s, v.uv); }\n"
            "[numthreads(64, 1, 1)] void Sum(uint i : SV_GroupIndex) { if (i > 1) "
            "GroupMemoryBarrierWithGroupSync(); }\n"
            "#ifdef OFF\nfloat4 Gone() : SV_Target { return 0; }\n#endif\n");
        write("b.glsl", "#version 450\n#pragma stage compute\nlayout(local_size_x = 64) in;\n"
                        "void main() { if (gl_LocalInvocationIndex > 1) barrier(); }\n"
                        "#version 330\n#pragma stage : frag\nin float x;\n"
                        "void main() { if (x > 0) gl_FragDepth = dFdx(x); }\n");
        QCOMPARE(findings(), "a.hlsl:5 divergent-derivative, a.hlsl:6 divergent-barrier, b.glsl:4 "
                             "divergent-barrier, b.glsl:8 divergent-derivative");
        QCOMPARE(test::runFixscope({"lint", path("a.hlsl"), "--entry", "Plain"}).status, 0);
    }

    void aFindingThatModulesShareIsToldOnce() {
        write("sync.glsl", "void sync(bool wanted) {\nif (wanted && lane > 1) barrier(); }\n");
        for (const char* name : {"a.comp", "b.comp"}) {
            write(name,
                  "#version 450\nlayout(local_size_x = 64) in;\n#define lane "
                  "gl_LocalInvocationIndex\n#include \"sync.glsl\"\nvoid main() { sync(true); }\n");
        }
        QCOMPARE(test::runFixscope({"fold", path("a.comp"), "-o", path("with-lines.spv")}).status,
                 0);
        QCOMPARE(test::runFixscope(
                     {"fold", path("b.comp"), "--prepare", "strip-debug", "-o", path("b.comp.spv")})
                     .status,
                 0);
        QCOMPARE(findings(), "sync.glsl:2 divergent-barrier");
        QVERIFY(QFile::remove(path("b.comp")));
        QCOMPARE(findings().count("divergent-barrier"), 2);
    }

    void whatIsNotCheckedIsCountedOrAnError() {
        write("a.comp", compute(""));
        write("notes.txt", "Nothing to check.");
        write("Main.java", "import a.b;\nclass A { public static void main(String[] words) {} }");
        write("sizes.glsl", "#define TILE 8\n");
        QCOMPARE(lint().status, 0);
        QVERIFY(lint().output.contains("3 other files skipped"));
        write("b.spv", "oid sha256:1234\n");
        write("c.frag", "");
        QVERIFY(QFile::link(path("gone"), path("d.vert")));
        QCOMPARE(lint().status, 2);
        QCOMPARE(lint().errors.count("error"), 3);
    }

    void aCompilerThatDiesTakesOnlyItsOwnFile() {
        for (const char* name : {"a.comp", "c.comp", "d.comp"}) {
            write(name, compute("if (lane > 1) barrier();\n"));
        }
        // Each bracket costs glslang some frames of its stack.
        write("b.hlsl", "float4 main() : SV_Target { return " + QByteArray(300'000, '(') + "; }");
        QVERIFY(lint().errors.contains("b.hlsl: error: glslang crashed"));
        QCOMPARE(lint().output.count("[divergent-barrier]"), 3);
    }

private:
    static QByteArray compute(const QByteArray& body) {
        return "#version 450\nlayout(local_size_x = 64) in; void main() { uint lane = "
               "gl_LocalInvocationIndex;\n" +
               body + "}\n";
    }

    QString path(const QString& name) const { return m_folder->filePath(name); }
    void write(const QString& name, const QByteArray& text) const {
        QFile file(path(name));
        QVERIFY(QDir().mkpath(QFileInfo(file).path()) && file.open(QIODevice::WriteOnly));
        file.write(text);
    }
    test::Exit lint(const QStringList& options = {}) const {
        return test::runFixscope(QStringList{"lint", m_folder->path()} + options);
    }

    /// Each as FILE:LINE KIND, or else the errors.
    QString findings(const QStringList& options = {}) const {
        const test::Exit exit = lint(options);
        QStringList found;
        const QRegularExpression form(R"(^(.*?:\d+).*: (?:warning|portability): .*\[(.*)\]$)",
                                      QRegularExpression::MultilineOption);
        for (const auto& match : form.globalMatch(exit.output)) {
            found << QDir(m_folder->path()).relativeFilePath(match.captured(1)) + ' ' +
                         match.captured(2);
        }
        found.sort();
        return exit.errors + found.join(", ");
    }

    QString fingerprint() const {
        const QJsonDocument log = QJsonDocument::fromJson(lint({"--format", "sarif"}).bytes);
        const QString found =
            log["runs"][0]["results"][0]["partialFingerprints"]["fixscope/v1"].toString();
        return found.isEmpty() ? throw std::runtime_error("there is no fingerprint") : found;
    }

    std::unique_ptr<QTemporaryDir> m_folder;
};

FIXSCOPE_TEST(ShaderProjectTest)
#include "shader_project_test.moc"

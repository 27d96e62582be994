#include "core/formats/formats.h"
#include "core/formats/shader/dialect.h"
#include "core/formats/spirv/module.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>

using namespace fixscope;

class ShaderSourceTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        if (!test::hasGlslang()) {
            QSKIP("This build has no glslang.");
        }
    }

    void theStageComesFromTheTextOrTheName() {
        const auto stage = [](const char* text, const char* path) {
            return std::string(shader::Dialect(text).stage(path));
        };
        COMPARE_TEXT(stage("void main() {}", "dir.frag/blur.comp.glsl"), "comp");
        COMPARE_TEXT(stage("void main() {}", "blur_ps.hlsl"), "frag");
        COMPARE_TEXT(stage("#pragma shader_stage(vertex)\nvoid main() {}", "a.frag"), "vert");
        COMPARE_TEXT(stage("void main() { gl_Position = vec4(0); }", "a.txt"), "vert");
        COMPARE_TEXT(stage("void main() { /* gl_Position */ }", "a.txt"), "");
        QVERIFY(test::refusal({"void main() {}", "a.txt", {}}).find("--stage") !=
                std::string::npos);
        COMPARE_TEXT(test::refusal({"void main() {}", "a.txt", {.stage = "vertex"}}), "");
    }

    void proseAndOtherLanguagesAreNotShaders() {
        QVERIFY(!shader::Dialect("# Notes\nWrite `#version 450` and `void main()`.").isShader());
        QVERIFY(!shader::Dialect("#include <stdio.h>\nint main() {}").isShader());
        QCOMPARE(shader::Dialect("vec2 f(float fn) { return vec2(fn * (fn + 1.)); }").language({}),
                 shader::Language::Glsl);
        QVERIFY(shader::Dialect("/* A licence. */\r\n#  version 450\r\n").isShader());
    }

    void shadersForEveryApiOpenAsTheyAre() {
        for (const char* text :
             {"precision mediump float; uniform sampler2D t; varying vec2 uv;\n"
              "void main() { gl_FragColor = texture2D(t, uv) + dFdx(uv.x); }",
              "#version 300 es\nprecision highp float; uniform float k; out vec4 c;\n"
              "void main() { c = gl_FragCoord * k; }",
              "void main() { gl_TexCoord[0] = gl_MultiTexCoord0 * 2; gl_Position = ftransform(); }",
              "#version 330 core\n// Größe ×2\nuniform mat4 m; in vec4 p; void main() { "
              "gl_Position = m * p; }",
              "#version 450\nlayout(push_constant) uniform P { float k; };\n"
              "void main() { gl_Position = vec4(k * gl_VertexIndex); }",
              "float4 main(float2 uv : TEXCOORD0) : SV_Target { return uv.xyxy; }"}) {
            const auto program = readProgram({text, "-", {}});
            COMPARE_TEXT(program->sourceText("<stdin>"), text);
            QVERIFY(test::validates(program->compiled));
        }
    }

    void sourcesThatNeedScaffoldingOpenWithTheirOwnFunctions_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<int>("functions");
        QTest::newRow("Shadertoy")
            << "void mainImage(out vec4 c, vec2 p) { c = texture(iChannel1, p) * iTime; }" << 2;
        QTest::newRow("Shadertoy with inputs") << "uniform float iTime;\nvoid mainImage(out vec4 "
                                                  "c, vec2 p) { c = vec4(iTime); } // end"
                                               << 2;
        QTest::newRow("GLSL chunk")
            << "float a(float x) { return x; }\nvec2 a(vec2 x) { return x; }" << 2;
        QTest::newRow("newer chunk")
            << "vec4 at(sampler2D t, uint i) { return texelFetch(t, ivec2(i), 0); }" << 1;
        QTest::newRow("HLSL chunk") << "float3 half_of(float3 x) { return saturate(x / 2); }" << 1;
        QTest::newRow("no version")
            << "layout(push_constant) uniform P { vec4 k; }; void main() { gl_Position = k; }" << 1;
        QTest::newRow("no target") << "void main(float2 uv : TEXCOORD0) { clip(uv.x); }" << 2;
        QTest::newRow("sections")
            << "#type vertex\n#version 330\nvoid main() { gl_Position = vec4(0); }\n#type "
               "fragment\n#version 300 es\nvoid main() { discard; }"
            << 1;
        QTest::newRow("NonUniformResourceIndex")
            << "Texture2D t[4]; float4 main(float x : A, nointerpolation int i : B) : SV_Target {\n"
               "return t[NonUniformResourceIndex(i)].Load(0) + "
               "t[NonUniformResourceIndex(x)].Load(0); }"
            << 2;
    }
    void sourcesThatNeedScaffoldingOpenWithTheirOwnFunctions() {
        QFETCH(const QString, text);
        QFETCH(const int, functions);
        const Input input{text.toStdString(), "-", {}};
        COMPARE_TEXT(test::refusal(input), "");
        const auto program = readProgram(input);
        QCOMPARE(static_cast<int>(program->functions.size()), functions);
        QCOMPARE(program->sourceText("<stdin>"), input.bytes);
        QVERIFY(test::validates(program->compiled));
        for (const OperationId operation : program->operations.ids()) {
            QVERIFY(program->source(operation).line <= text.count('\n') + 1);
        }
    }

    void aModuleThatIsNewerThanTheValidatorIsNotCalledInvalid() {
        const auto validate = [](const QString& from, const QString& to) {
            return test::runFixscope(
                {"validate", "-"}, QString::fromStdString(test::assembly("", {}, "OpSource GLSL 1"))
                                       .replace(from, to)
                                       .toUtf8());
        };
        QCOMPARE(validate("OpSource GLSL", "OpSource Slang").status, 0);
        const test::Exit newer = validate(
            "OpCapability Shader", "OpCapability Shader OpCapability ReplicatedCompositesEXT");
        QVERIFY2(newer.status != 1 || !newer.output.contains("Invalid"), qPrintable(newer.output));
        QCOMPARE(validate("OpCapability Shader", "").status, 1);
    }

    void aSwitchOnABareNameIsOnItsOwnLine() {
        const auto program =
            readProgram({"#version 450\nflat in int i;\nvoid main() {\ngl_FragDepth = 0;\nswitch "
                         "(i) { case 1: discard; }\n}",
                         "a.frag",
                         {}});
        QCOMPARE(
            program->source(program->terminator(program->functions.begin()->blocks.front())).line,
            5U);
        QVERIFY(test::validates(program->compiled));
    }

    void errorsAreInPlace() {
        COMPARE_TEXT(
            test::refusal({"#version 450\nvoid main() {\n  float x = typo;\n}", "a.frag", {}}),
            "3:13: `typo`: undeclared identifier");
        COMPARE_TEXT(
            test::refusal({"#version 450\nvoid main() {\n  a = 1;\n\n  b = 2;\n}", "a.frag", {}}),
            "3:3: `a`: undeclared identifier\n"
            "a.frag:5:3: error: `b`: undeclared identifier");
        const char* hlsl = "float4 shade() : SV_Target { return 1; }";
        COMPARE_TEXT(test::refusal({hlsl, "a.hlsl", {.entry = "main"}}),
                     "0:0: there is no function `main`; name the entry point with --entry");
        COMPARE_TEXT(test::refusal({hlsl, "a.hlsl", {}}), "");
    }

    void includesAndDefinesReachTheCompiler() {
        const QTemporaryDir folder;
        QFile header(folder.filePath("gain.h"));
        QVERIFY(header.open(QIODevice::WriteOnly));
        header.write("\xEF\xBB\xBFint gain() { return BASE + 1; }\r\n");
        header.close();
        Input input{"#version 450\n#include <gain.h>\nvoid main() { gl_FragDepth = gain() * 2; }",
                    "a.frag",
                    {.defines = {"BASE=20"}, .includeFolders = {folder.path().toStdString()}}};
        const auto facts = [&] { return test::Solved(readProgram(input)->compiled).facts(); };
        QVERIFY(facts().find("constant\t42\n") != std::string::npos);
        const std::string path = header.fileName().toStdString();
        COMPARE_TEXT(readProgram(input)->includes.at(0).first, path);

        input.includes[path] = "int gain() { return BASE + 5; }";
        QVERIFY(facts().find("constant\t50\n") != std::string::npos);
        input.includes[path] = "\nint gain() { return oops; }";
        try {
            readProgram(input);
            QFAIL("It compiled.");
        } catch (const InputError& error) {
            QVERIFY(error.describe("a.frag").starts_with(path + ":2:"));
        }
        input.includes[path] = "#include \"gain.h\"\n";
        QVERIFY(test::refusal(input).find("nested more than 64 deep") != std::string::npos);
    }

    void prepareRunsPassesFirst() {
        const char* text = "#version 450\nfloat twice(float x) { return 2 * x; }\nvoid main() {\n"
                           "float d = 0; if (gl_FragCoord.x > 1) d = twice(3); gl_FragDepth = d; }";
        const auto program = readProgram({text, "a.frag", {"inline,ssa"}});
        QCOMPARE(program->functions.size(), 1U);
        QVERIFY(std::ranges::count(program->operations, OperationKind::Phi, &Operation::kind) > 0);
        QVERIFY(test::refusal({text, "a.frag", {"polish"}}).find("no pass `polish`") !=
                std::string::npos);
    }
};

FIXSCOPE_TEST(ShaderSourceTest)
#include "shader_source_test.moc"

#include "core/formats/formats.h"
#include "core/formats/shader/diagnostics.h"
#include "core/support/system/process.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>

using namespace fixscope;

/// The user's own compilers. Scripts stand in for those that Debian does not package.
class ShaderCompilersTest : public QObject {
    Q_OBJECT

private slots:
    void init() {
        m_folder = std::make_unique<QTemporaryDir>();
        m_usualPath = qgetenv("PATH");
    }
    void cleanup() { qputenv("PATH", m_usualPath); }

    void eachCompilersErrorsAreInPlace_data() {
        QTest::addColumn<QString>("log");
        QTest::addColumn<QString>("error");
        QTest::newRow("dxc") << "/m/p/a:1:2: warning: unused\n/m/p/a:2:7: error: use of undeclared "
                                "identifier 'x'\nb = x;\n    ^\n"
                             << "/p/a:2:7: error: use of undeclared identifier 'x'";
        QTest::newRow("glslc")
            << "/m/p/a:2: error: 'x' : undeclared identifier\n1 error generated.\n"
            << "/p/a:2:5: error: `x`: undeclared identifier";
        QTest::newRow("slangc") << "/m/p/a(2): error 30015: undefined identifier 'x'.\n"
                                << "/p/a:2:1: error: undefined identifier 'x'.";
        QTest::newRow("newer slangc")
            << "error[E30015]: undefined identifier\n --> /m/p/a:2:5\n  |\n"
            << "/p/a:2:5: error: undefined identifier";
        QTest::newRow("naga")
            << "Could not parse WGSL:\nerror: expected `;`\n   ┌─ /m/p/a:2:6\n   │\n"
            << "/p/a:2:6: error: expected `;`";
        QTest::newRow("naga's validator") << "error: Entry point is invalid\n  ┌─ a:1:1\n"
                                          << "/p/a:1:1: error: Entry point is invalid";
        QTest::newRow("no place") << "Segmentation fault\n" << "/p/a: error: Segmentation fault";
    }
    void eachCompilersErrorsAreInPlace() {
        QFETCH(const QString, log);
        QFETCH(const QString, error);
        const Input input{"a;\nb = x;\n", "/p/a", {}};
        COMPARE_TEXT(
            shader::errorIn(log.toStdString(), shader::SourceFiles(input, "/m")).describe("/p/a"),
            error.toStdString());
    }

    void aRealCompilerSeesUnsavedTextAndItsIncludes_data() {
        QTest::addColumn<QString>("compiler");
        QTest::newRow("glslangValidator") << "glslang";
        QTest::newRow("glslc") << "glslc";
    }
    void aRealCompilerSeesUnsavedTextAndItsIncludes() {
        QFETCH(const QString, compiler);
        if (!findOnPath(QTest::currentDataTag())) {
            QSKIP("This compiler is not installed.");
        }
        write("outer.h", "#include \"inner.h\"\n");
        const std::string inner = write("inner.h", "int gain() { return 1; }\n");
        Input input{"#version 450\n#extension GL_GOOGLE_include_directive : require\n"
                    "#include \"../outer.h\"\nvoid main() { gl_FragDepth = gain() * K; }",
                    m_folder->filePath("not saved/a.frag").toStdString(),
                    {.defines = {"K=2"}, .compiler = compiler.toStdString()},
                    {{inner, "int gain() { return 21; }\n"}}};
        const auto program = readProgram(input);
        QVERIFY(test::Solved(program->compiled).facts().find("constant\t42\n") !=
                std::string::npos);
        QCOMPARE(program->sourceFiles().front(), input.path);
        QCOMPARE(program->sourceText(inner), input.includes[inner]);
        QVERIFY(test::validates(program->compiled));
        input.bytes += "\nint y = oops;";
        QVERIFY2(test::refusal(input).starts_with("5:9: `oops`"), test::refusal(input).c_str());
    }

    void aLanguageIsNamedWithoutItsCompilerAndOpensWithIt_data() {
        QTest::addColumn<QString>("compiler");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("arguments");
        QTest::newRow("WGSL") << "naga"
                              << "@fragment fn shade() -> @location(0) vec4f { return vec4f(); }"
                              << "a.txt.wgsl ";
        QTest::newRow("Slang")
            << "slangc"
            << "import tools;\n[shader(\"pixel\")] float4 shade() : SV_Target { return 0; }"
            << "-entry shade -stage fragment";
        QTest::newRow("HLSL")
            << "dxc" << "struct P { float3 c; };\n[shader(\"miss\")] void sky(inout P p) {}"
            << "-T lib_6_6";
    }
    void aLanguageIsNamedWithoutItsCompilerAndOpensWithIt() {
        QFETCH(const QString, compiler);
        QFETCH(const QString, text);
        QFETCH(const QString, arguments);
        qputenv("PATH", m_folder->path().toUtf8());
        const Input input{text.toStdString(), "a.txt", {}};
        const QString refusal = QString::fromStdString(test::refusal(input));
        QVERIFY2(refusal.contains(QTest::currentDataTag()) && refusal.contains(compiler),
                 qPrintable(refusal));

        write("made.spv", QByteArray::fromStdString(
                              test::binaryOf(*readProgram({test::assembly(""), {}, {}}))));
        const std::string script = write(compiler, "#!/bin/sh\necho \"$*\" >\"${0%/*}/arguments\"\n"
                                                   "for word; do case $word in *.spv) /bin/cp "
                                                   "\"${0%/*}/made.spv\" \"$word\"; esac; done\n");
        QFile::setPermissions(script.c_str(), QFile::ReadOwner | QFile::ExeOwner);
        QCOMPARE(readProgram(input)->functions.size(), 1U);
        QVERIFY(QString::fromStdString(readFile(m_folder->filePath("arguments").toStdString()))
                    .contains(arguments));
    }

private:
    std::string write(const QString& name, const QByteArray& bytes) const {
        QFile file(m_folder->filePath(name));
        if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size()) {
            throw std::runtime_error("cannot write a fixture");
        }
        return file.fileName().toStdString();
    }

    std::unique_ptr<QTemporaryDir> m_folder;
    QByteArray m_usualPath;
};

FIXSCOPE_TEST(ShaderCompilersTest)
#include "shader_compilers_test.moc"

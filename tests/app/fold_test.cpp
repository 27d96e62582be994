#include "core/formats/formats.h"
#include "core/support/system/file.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QTemporaryDir>

using namespace fixscope;
using test::assembly;

class FoldTest : public QObject {
    Q_OBJECT

private slots:
    void usesNameTheConstantAndDecorationsStayBehind() {
        const std::string folded = fold(assembly(
            R"(%x = OpLoad %int %varying  %sum = OpIAdd %int %2i %3i  %used = OpIMul %int %x %sum
               %pair = OpCompositeConstruct %v2float %1f %2f  %f = OpConvertSToF %float %x
               %scaled = OpVectorTimesScalar %v2float %pair %f)",
            {},
            R"(OpName %sum "sum"  OpName %x "x"  OpName %f "f"  OpDecorate %sum RelaxedPrecision)"));
        QVERIFY(test::validates(folded));
        const QString text = listing(folded);
        QVERIFY(text.contains("= IMul %x 5\n"));
        QVERIFY(text.contains("= VectorTimesScalar {1.0, 2.0} %f\n"));
        QVERIFY(!text.contains("IAdd") && !text.contains("RelaxedPrecision") &&
                !text.contains("sum"));
        QCOMPARE(fold(folded), folded);
    }

    void debugInformationSurvives() {
        const QString text = listing(fold(assembly(
            R"(OpLine %file 4 0  %sum = OpIAdd %int %2i %3i
               %90 = OpExtInst %void %debug DebugValue %80 %sum %80)",
            "%80 = OpExtInst %void %debug DebugInfoNone",
            R"(%debug = OpExtInstImport "OpenCL.DebugInfo.100"  %file = OpString "a.frag")")));
        QVERIFY(text.contains(" 4 0\n%90 = DebugValue %80 5 %80\n"));
    }

    void aModuleWithNothingToFoldIsUnchanged() {
        std::string module =
            test::binaryOf(*readProgram({assembly("%x = OpLoad %int %varying"), {}, {}}));
        QCOMPARE(fold(module), module);
        for (auto word = module.begin(); word != module.end(); word += 4) {
            std::reverse(word, word + 4);
        }
        QCOMPARE(fold(module), module);
    }

    void aTypeThatIsOnlyStoredGetsNoConstants() {
        QString module = QString::fromStdString(
            assembly("%narrow = OpFConvert %half %2f  OpStore %out %narrow",
                     "%output = OpTypePointer Output %half  %out = OpVariable %output Output"));
        module.replace("OpCapability Float16", "OpCapability StorageInputOutput16");
        module.replace("%varying %flat", "%varying %flat %out");
        QVERIFY(test::validates(fold(module.toStdString())));
    }

    void aSpecializationThatIsUsedIsFixedInTheModule() {
        const std::string folded =
            fold(assembly("%x = OpLoad %int %varying  %twice = OpIAdd %int %taps %taps %y = OpIMul "
                          "%int %x %twice",
                          "%taps = OpSpecConstant %int 8", "OpDecorate %taps SpecId 0"),
                 {"--spec", "0=21"});
        QVERIFY(test::validates(folded));
        QVERIFY(listing(folded).contains(" 42\n") && !listing(folded).contains("Spec"));
    }

    void aRunThatStoppedShortWritesNothing() {
        const QString output = m_folder.filePath("short.spv");
        QCOMPARE(test::runFixscope({"fold", "-", "-o", output, "--max-steps", "1"},
                                   assembly("%a = OpIAdd %int %1i %1i").c_str())
                     .status,
                 3);
        QVERIFY(!QFile::exists(output));
        const test::Exit exit =
            test::runFixscope({"fold", "-", "-o", output + "/no"}, assembly("").c_str());
        QCOMPARE(exit.status, 2);
        QVERIFY(exit.errors.startsWith(output + "/no: error: cannot save"));
    }

private:
    std::string fold(const std::string& module, const QStringList& options = {}) const {
        const QString output = m_folder.filePath("folded.spv");
        QFile::remove(output);
        test::runFixscope(QStringList{"fold", "-", "-o", output} + options,
                          QByteArray::fromStdString(module));
        return readFile(output.toStdString());
    }

    static QString listing(const std::string& module) {
        const auto program = readProgram({module, {}, {}});
        std::string text;
        for (const OperationId operation : program->operations.ids()) {
            text += program->text(operation, Verbosity::Brief) + '\n';
        }
        return QString::fromStdString(text);
    }

    QTemporaryDir m_folder;
};

FIXSCOPE_TEST(FoldTest)
#include "fold_test.moc"

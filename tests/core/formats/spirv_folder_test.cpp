#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <bit>
#include <fmt/format.h>
#include <random>
#include <sstream>

using namespace fixscope;

class SpirvFolderTest : public QObject {
    Q_OBJECT

private slots:
    /// The answers were worked out from the specification, and the floats' in exact fractions.
    void foldsInTheTypesOwnWidth() {
        check({{"IAdd %char char:127 char:1", "-128"},
               {"IMul %uchar uchar:200 uchar:2", "144"},
               {"ISub %uint uint:0 uint:1", "4294967295"},
               {"IMul %long long:4294967296 long:-3", "-12884901888"},
               {"UDiv %ulong ulong:18446744073709551615 ulong:10", "1844674407370955161"},
               {"SDiv %int int:-7 int:2", "-3"},
               {"SRem %int int:7 int:2", "1"},
               {"SMod %int int:7 int:4", "3"},
               {"ShiftRightArithmetic %short short:-32768 int:15", "-1"},
               {"ShiftRightLogical %short short:-32768 int:15", "1"},
               {"BitReverse %uint uint:6", "1610612736"},
               {"BitFieldSExtract %int int:240 int:4 int:4", "-1"},
               {"BitFieldInsert %uint uint:255 uint:0 int:2 int:3", "227"},
               {"ULessThan %bool int:-1 int:0", "false"},
               {"SConvert %long char:-2", "-2"},
               {"UConvert %ulong char:-2", "254"},
               {"FAdd %float float:16777216 float:1", "16777216.0"},
               {"FAdd %double double:16777216 double:1", "16777217.0"},
               {"FAdd %half half:2048 half:3", "2052.0"},
               {"FAdd %double double:0.1 double:0.2", "0.30000000000000004"},
               {"FDiv %float float:1 float:3", "0.33333334"},
               {"FNegate %float float:0", "-0.0"},
               {"FMod %float float:-1 float:3", "2.0"},
               {"FRem %float float:-1 float:3", "-1.0"},
               {"ConvertFToS %int float:-2.75", "-2"},
               {"ConvertUToF %float uint:16777219", "16777220.0"},
               {"Bitcast %uint float:1", "1065353216"},
               {"FUnordLessThan %bool float:0x1.8p+128 float:0", "true"},
               {"FOrdNotEqual %bool float:0x1.8p+128 float:0", "false"},
               {"ExtInst %float %glsl Sqrt float:2", "1.4142135"},
               {"ExtInst %float %glsl RoundEven float:2.5", "2.0"},
               {"ExtInst %float %glsl Fract float:-0.25", "0.75"},
               {"ExtInst %float %glsl FMix float:2 float:10 float:0.25", "4.0"},
               {"ExtInst %float %glsl SmoothStep float:0 float:4 float:1", "0.15625"},
               {"ExtInst %int %glsl FindSMsb int:-5", "2"},
               {"ExtInst %int %glsl SClamp int:-9 int:-2 int:5", "-2"}});
    }

    void foldsComposites() {
        check({{"VectorTimesScalar %v2float %u %2f", "{2.0, 4.0}"},
               {"Dot %float %u %v", "5.0"},
               {"MatrixTimesVector %v2float %m %u", "{7.0, 4.0}"},
               {"VectorTimesMatrix %v2float %u %m", "{5.0, 5.0}"},
               {"MatrixTimesMatrix %matrix %m %m", "{{7.0, 4.0}, {6.0, 7.0}}"},
               {"Transpose %matrix %m", "{{1.0, 3.0}, {2.0, 1.0}}"},
               {"VectorShuffle %v3float %u %v 2 1 0", "{3.0, 2.0, 1.0}"},
               {"CompositeConstruct %v3float %0f %v", "{0.0, 3.0, 1.0}"},
               {"CompositeInsert %matrix %0f %m 1 0", "{{1.0, 2.0}, {0.0, 1.0}}"},
               {"CompositeExtract %float %null 1 1", "0.0"},
               {"Select %v2float %false %u %v", "{3.0, 1.0}"}});
    }

    void aShuffleNeedsTheLengthOfItsFirstVector() {
        const test::Solved solved(test::assembly(
            "%first = OpNewerThanUs %newer %result = OpVectorShuffle %v2float %first %pair 0 1",
            "%newer = OpTypeNewerThanUs %pair = OpConstantComposite %v2float %1f %2f"));
        COMPARE_TEXT(solved.fact("%result"), "varying");
    }

    void whatWritesThroughAPointerIsNoExpression() {
        const test::Solved solved(test::assembly("%power = OpVariable %local Function "
                                                 "%split = OpExtInst %float %glsl Frexp %3f %power "
                                                 "%root = OpExtInst %float %glsl Sqrt %3f"),
                                  {"available-expressions"});
        const QString facts = QString::fromStdString(solved.facts());
        QVERIFY2(facts.contains("Sqrt") && !facts.contains("Frexp"), qPrintable(facts));
    }

    void foldsWhatOneOperandDecides() {
        check({{"IMul %int %any %0i", "0"},
               {"BitwiseOr %int %any int:-1", "-1"},
               {"ULessThan %bool %any %0i", "false"},
               {"SLessThan %bool %any %0i", ""},
               {"SDiv %int %0i %any", ""},
               {"FMul %float %anyFloat %0f", ""}});
    }

    void foldsNothingThatIsUndefined() {
        for (const char* undefined : {"SDiv %int %1i %0i",
                                      "UMod %int %1i %0i",
                                      "SDiv %int int:-2147483648 int:-1",
                                      "SRem %long long:-9223372036854775808 long:-1",
                                      "ShiftLeftLogical %int %1i int:32",
                                      "ShiftRightLogical %char char:1 int:8",
                                      "ShiftLeftLogical %int %1i int:-1",
                                      "BitFieldUExtract %int %1i int:30 int:3",
                                      "FDiv %float %1f %0f",
                                      "FMod %float %1f %0f",
                                      "ConvertFToS %int float:2147483648",
                                      "ConvertFToU %uint float:-1",
                                      "VectorExtractDynamic %float %u %2i",
                                      "VectorShuffle %v2float %u %v 0 4294967295",
                                      "ExtInst %float %glsl Sqrt float:-1",
                                      "ExtInst %float %glsl Log %0f",
                                      "ExtInst %float %glsl Pow float:-2 %2f",
                                      "ExtInst %float %glsl Asin %2f",
                                      "ExtInst %float %glsl Atan2 %0f %0f",
                                      "ExtInst %float %glsl Round float:0.5",
                                      "ExtInst %float %glsl FClamp %0f %2f %1f",
                                      "ExtInst %int %glsl UClamp %0i %2i %1i",
                                      "ExtInst %float %glsl SmoothStep %1f %1f %0f",
                                      "ExtInst %v2float %glsl Normalize %zero",
                                      "IAdd %int %undefined %0i"}) {
            check({{undefined, ""}});
        }
        COMPARE_TEXT(fold("IAdd %int int:2147483647 %1i", "OpDecorate %result NoSignedWrap"), "");
        COMPARE_TEXT(fold("FAdd %float %1f %2f", "OpExecutionMode %main RoundingModeRTZ 32"), "");
    }

    void foldsNothingThatDevicesDisagreeOn() {
        check({{"FOrdEqual %bool float:0x1p-140 %0f", ""},
               {"FOrdEqual %bool float:0x1p-126 %0f", "false"},
               {"SRem %int int:-7 int:2", ""},
               {"SMod %int int:7 int:-2", ""},
               {"FMod %float %1f float:0.1", ""},
               {"FRem %float %3f %3f", ""},
               {"FDiv %float float:0x1p127 float:0x1p127", ""},
               {"ExtInst %float %glsl Sin float:1000", ""},
               {"FMul %half half:0x1p-14 half:0.5", ""},
               {"FMul %double double:0x1p-1022 double:0.5", ""},
               {"VectorTimesScalar %v2float %u float:0x1p-127", ""},
               {"MatrixTimesScalar %matrix %m float:0x1p-127", ""},
               {"Bitcast %uint float:0x1p-149", "1"},
               {"QuantizeToF16 %float float:1.0009", ""},
               {"QuantizeToF16 %float float:1.5", "1.5"},
               {"QuantizeToF16 %float float:65536", "inf"},
               {"ExtInst %half %glsl Length half:300", ""},
               {"ExtInst %half %glsl Length half:-200", "200.0"},
               {"ExtInst %float %glsl Normalize float:1e-30", ""},
               {"ExtInst %float %glsl Distance %u %u", "0.0"}});
    }

    void agreesWithThisMachineOnRandomOperands() {
        std::mt19937 random(11);
        for (int round = 0; round < 40; ++round) {
            const auto x = static_cast<std::int16_t>(random());
            const auto y = static_cast<std::int16_t>(random() % 2000 + 1);
            const auto shorts = [&](const char* opcode, int expected) {
                COMPARE_TEXT(fold(fmt::format("{} %short short:{} short:{}", opcode, x, y)),
                             std::to_string(static_cast<std::int16_t>(expected)));
            };
            shorts("IMul", x * y);
            shorts("SDiv", x / y);
            shorts("UDiv", static_cast<std::uint16_t>(x) / y);
            if (x >= 0) {
                shorts("SMod", x % y);
            }
            const float left = static_cast<float>(x) / 77;
            const float right = static_cast<float>(y) / 13;
            const auto floats = [&](const char* opcode, float expected) {
                const std::string folded =
                    fold(fmt::format("{} %float float:{:a} float:{:a}", opcode, left, right));
                QCOMPARE(std::bit_cast<std::uint32_t>(QByteArray::fromStdString(folded).toFloat()),
                         std::bit_cast<std::uint32_t>(expected));
            };
            floats("FSub", left - right);
            floats("FMul", left * right);
            floats("FDiv", left / right);
        }
    }

private:
    /// The constant that an instruction folds to, or nothing. `TYPE:LITERAL` declares an operand.
    static std::string fold(const std::string& instruction, std::string_view decorations = {}) {
        std::string globals = R"(%matrix = OpTypeMatrix %v2float 2  %null = OpConstantNull %matrix
            %u = OpConstantComposite %v2float %1f %2f  %v = OpConstantComposite %v2float %3f %1f
            %zero = OpConstantNull %v2float  %m = OpConstantComposite %matrix %u %v
            %undefined = OpUndef %int )";
        std::string body =
            "%any = OpLoad %int %varying %anyFloat = OpBitcast %float %any\n%result = Op";
        std::istringstream words(instruction);
        for (std::string word; words >> word; body += word + ' ') {
            if (const std::size_t colon = word.find(':'); colon != std::string::npos) {
                const std::string id = "%c" + std::to_string(globals.size());
                globals += fmt::format("{} = OpConstant %{} {}\n", id, word.substr(0, colon),
                                       word.substr(colon + 1));
                word = id;
            }
        }
        const std::string fact =
            test::Solved(test::assembly(body, globals, decorations)).fact("%result");
        return fact == "varying" ? "" : fact.starts_with("constant ") ? fact.substr(9) : "?" + fact;
    }

    static void check(const std::vector<std::pair<std::string, std::string>>& cases) {
        for (const auto& [instruction, expected] : cases) {
            COMPARE_TEXT(fmt::format("{} = {}", instruction, fold(instruction)),
                         fmt::format("{} = {}", instruction, expected));
        }
    }
};

FIXSCOPE_TEST(SpirvFolderTest)
#include "spirv_folder_test.moc"

#include "core/formats/formats.h"
#include "core/formats/spirv/module.h"
#include "core/ir/lookup.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <random>

using namespace fixscope;
using test::assembly;
using test::Solved;

class SpirvReaderTest : public QObject {
    Q_OBJECT

private slots:
    void bothByteOrdersReadAlike() {
        std::vector<spirv::Word> words = tiny();
        const Solved little(bytes(words));
        COMPARE_TEXT(little.fact("%7"), "constant 42");
        COMPARE_TEXT(little.program->functionName(FunctionId(0)), "main");
        for (spirv::Word& word : words) {
            word = __builtin_bswap32(word);
        }
        const Solved big(bytes(words));
        COMPARE_TEXT(big.facts(), little.facts());
        COMPARE_TEXT(big.program->functionName(FunctionId(0)), "main");
    }

    void assemblyGivesTheSameWords() {
        const auto program = read(R"(; Version: 1.0
            OpCapability Shader  OpMemoryModel Logical GLSL450  OpEntryPoint GLCompute %1 "main"
            %2 = OpTypeVoid  %3 = OpTypeFunction %2  %4 = OpTypeInt 32 1  %5 = OpConstant %4 21
            %1 = OpFunction %2 None %3  %6 = OpLabel  %7 = OpIAdd %4 %5 %5  OpReturn OpFunctionEnd)");
        QCOMPARE(test::binaryOf(*program), bytes(tiny()));
    }

    void namesAndLinesStayAsTyped() {
        const Solved solved(assembly("%größe = OpIAdd %int %1i %2i\r\n"
                                     "\t%900 = OpIMul %int %größe %2i ; %ignored = OpNop\r"
                                     "%007 = OpSNegate %int %900"));
        COMPARE_TEXT(solved.fact("%main/%größe"), "constant 3");
        COMPARE_TEXT(solved.fact("%900"), "constant 6");
        COMPARE_TEXT(solved.fact("%007"), "constant -6");
        const Program& program = *solved.program;
        QCOMPARE(program.line(findOperation(program, "%900")),
                 program.line(findOperation(program, "%entry")) + 2);
        COMPARE_TEXT(program.text(findOperation(program, "%900"), Verbosity::Brief),
                     "%900 = IMul %größe 2");
    }

    void anUnknownOpcodeMayDoAnything() {
        std::vector<spirv::Word> words = tiny();
        words[words.size() - 7] = 5U << 16U | 60'000U;
        const Solved binary(bytes(words), {"divergence"});
        COMPARE_TEXT(binary.fact("%7"), "divergent");
        COMPARE_TEXT(binary.program->notes.at(0),
                     "Opcode60000 is not a known instruction, so it may do anything.");

        const Solved text(assembly(R"(%x = OpVariable %local Function  OpStore %x %1i
            OpScribbleFUTURE %x Loudly  %after = OpLoad %int %x
            %made = OpInventFUTURE %int %1i  %sum = OpIAdd %int %made %1i)"));
        COMPARE_TEXT(text.fact("%after"), "varying");
        COMPARE_TEXT(text.fact("%sum"), "varying");
    }

    void anUnknownBranchMayGoToAnyLabelThatItNames() {
        const std::string module =
            assembly("OpForkFUTURE %left %right  %left = OpLabel OpReturn  %right = OpLabel");
        COMPARE_TEXT(Solved(module).fact("%right"), "reached");
        COMPARE_TEXT(Solved(module, {"divergence"}).fact("%left"), "divergent");
    }

    void linesComeFromOpLine() {
        const auto program = read(assembly(
            R"(OpLine %file 2 5  %a = OpIAdd %int %1i %1i  OpBranch %next
               %next = OpLabel  OpLine %file 3 0  %b = OpIAdd %int %a %a
               OpNoLine  %c = OpIAdd %int %b %b)",
            {}, R"(%file = OpString "a.frag"  OpSource GLSL 450 %file "one
tw" OpSourceContinued "o")"));
        COMPARE_TEXT(place(*program, "%a"), "a.frag:2:5");
        COMPARE_TEXT(place(*program, "%next"), "a.frag:3:0");
        COMPARE_TEXT(place(*program, "%c"), ":0:0");
        COMPARE_TEXT(program->sourceText("a.frag"), "one\ntwo");
        QCOMPARE(program->sourceFiles(), std::vector<std::string>{"a.frag"});
    }

    void linesAndNamesComeFromDebugInstructions() {
        const Solved solved(assembly(
            R"(%70 = OpVariable %local Function
               %d1 = OpExtInst %void %debug DebugDeclare %described %70 %none
               %d2 = OpExtInst %void %debug DebugLine %source %3i %3i %1i %1i
               OpStore %70 %2i  %a = OpLoad %int %70  OpBranch %next
               %d3 = OpExtInst %void %debug DebugNoLine
               %next = OpLabel  %b = OpIAdd %int %a %a)",
            R"(%source = OpExtInst %void %debug DebugSource %file %text
               %none = OpExtInst %void %debug DebugInfoNone
               %described = OpExtInst %void %debug DebugLocalVariable %name %none %source %1i %1i %none %0i)",
            R"(%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.101"
               %file = OpString "b.hlsl"  %text = OpString "int gain;"  %name = OpString "gain")"));
        const Program& program = *solved.program;
        COMPARE_TEXT(place(program, "%a"), "b.hlsl:3:1");
        COMPARE_TEXT(place(program, "%b"), ":0:0");
        COMPARE_TEXT(program.sourceText("b.hlsl"), "int gain;");
        COMPARE_TEXT(program.name(findOperation(program, "%70")), "%gain");
        COMPARE_TEXT(solved.fact("%b"), "constant 4");
    }

    void anInvalidModuleStillLoads() {
        const std::string module = assembly(R"(%early = OpIAdd %int %late %1i
            %late = OpIAdd %int %1i %1i  %lost = OpIAdd %int %nowhere %1i
            %mixed = OpCompositeExtract %int %1i 7  %circle = OpCopyObject %int %circle)");
        const Solved solved(module);
        COMPARE_TEXT(solved.fact("%early"), "constant 3");
        COMPARE_TEXT(solved.fact("%lost"), "varying");
        COMPARE_TEXT(solved.fact("%mixed"), "varying");
        COMPARE_TEXT(solved.program->notes.at(0),
                     "%nowhere is used but never defined, so it may be anything.");
        QCOMPARE(test::runFixscope({"validate", "-"}, module.c_str()).status, 1);
    }

    void badTextIsRefusedWithPlaceAndCause() {
        const auto refusal = [](const char* text) { return test::refusal({text, {}, {}}); };
        COMPARE_TEXT(refusal(" \n"), "1:1: the file is empty");

        QVERIFY(refusal("Dear reader,").starts_with("1:1: this is none of the formats"));
        COMPARE_TEXT(refusal("OpCapability Shader\n  OpMemoryModel Logical"),
                     "2:3: OpMemoryModel ends before its last operand");
        COMPARE_TEXT(refusal("%t = OpTypeInt 8 0\n%c = OpConstant %t 256"),
                     "2:20: expected an integer of 8 bits, not `256`");
        COMPARE_TEXT(refusal("%t = OpTypeVoid\n%t = OpTypeBool"), "2:1: %t is defined twice");
        COMPARE_TEXT(refusal("OpTypeVoid"), "1:1: OpTypeVoid needs a result, as in `%x = `");
        QVERIFY(test::refusal({assembly("OpBranch %1i %next = OpLabel"), {}, {}})
                    .ends_with("%1i is not a block of this function"));
    }

    void everyTruncationIsRefused() {
        const std::string whole = bytes(tiny());
        for (std::size_t length = 1; length < whole.size(); ++length) {
            QVERIFY2(test::refusal({whole.substr(0, length), {}, {}}).starts_with("1:"),
                     std::to_string(length).c_str());
        }
        COMPARE_TEXT(test::refusal({whole.substr(0, whole.size() - 12), {}, {}}),
                     "1:141: the file ends in the middle of OpIAdd");
        const test::Exit exit = test::runFixscope({"solve", "-"}, QByteArray(whole.data(), 10));
        QCOMPARE(exit.status, 2);
        QCOMPARE(exit.errors,
                 "<stdin>:1:11: error: the file ends in the middle of the SPIR-V header\n");
    }

    void aDamagedModuleIsRefusedOrSolved() {
        const auto program = read(assembly(
            R"(%x = OpVariable %pairs Function  %y = OpAccessChain %local %x %1i  OpStore %y %2i
               OpBranch %head  %head = OpLabel  %i = OpPhi %int %0i %entry %got %body
               %more = OpSLessThan %bool %i %3i  OpLoopMerge %end %body None
               OpBranchConditional %more %body %end
               %body = OpLabel  %got = OpFunctionCall %int %get %x  OpBranch %head  %end = OpLabel)",
            R"(%pair = OpTypeStruct %int %int  %pairs = OpTypePointer Function %pair
               %getter = OpTypeFunction %int %pairs)",
            {},
            R"(%get = OpFunction %int None %getter  %p = OpFunctionParameter %pairs  %in = OpLabel
               %all = OpLoad %pair %p  %one = OpCompositeExtract %int %all 1  OpReturnValue %one
               OpFunctionEnd)"));
        const std::vector<spirv::Word> whole = spirv::wordsIn(test::binaryOf(*program));
        std::mt19937 random(5);
        int solvedCount = 0;
        for (int round = 0; round < 3000; ++round) {
            std::vector<spirv::Word> words = whole;
            for (int change = 0; change < 2; ++change) {
                words[words.size() - 1 - random() % 130] =
                    static_cast<spirv::Word>(random() % words[3]);
            }
            try {
                for (const char* analysis : {"ccp", "divergence"}) {
                    const Solved solved(bytes(words), {analysis});
                    QVERIFY(solved.trace.converged && !solved.facts().empty());
                }
                ++solvedCount;
            } catch (const InputError& error) {
                QCOMPARE(error.place().line, 1U);
            }
        }
        QVERIFY(solvedCount > 100);
    }

private:
    /// `%7 = 21 + 21`, written out by the specification's numbers.
    static std::vector<spirv::Word> tiny() {
        const auto head = [](spirv::Word length, spirv::Word opcode) {
            return length << 16U | opcode;
        };
        return {0x07230203,
                0x00010000,
                0,
                8,
                0,
                head(2, 17),
                1,
                head(3, 14),
                0,
                1,
                head(5, 15),
                5,
                1,
                0x6E69616D,
                0,
                head(2, 19),
                2,
                head(3, 33),
                3,
                2,
                head(4, 21),
                4,
                32,
                1,
                head(4, 43),
                4,
                5,
                21,
                head(5, 54),
                2,
                1,
                0,
                3,
                head(2, 248),
                6,
                head(5, 128),
                4,
                7,
                5,
                5,
                head(1, 253),
                head(1, 56)};
    }
    static std::string bytes(const std::vector<spirv::Word>& words) {
        return std::string(spirv::bytesOf(words));
    }
    static std::unique_ptr<Program> read(std::string text) {
        return readProgram({std::move(text), {}, {}});
    }
    static std::string place(const Program& program, std::string_view name) {
        const auto [file, line, column] = program.source(findOperation(program, name));
        return std::string(file) + ':' + std::to_string(line) + ':' + std::to_string(column);
    }
};

FIXSCOPE_TEST(SpirvReaderTest)
#include "spirv_reader_test.moc"

#include "tests/core/analyses/random_shader.h"

#include <fmt/format.h>
#include <random>
#include <utility>
#include <variant>
#include <vector>

namespace fixscope::test {
namespace {

constexpr int helperCount = 3;

constexpr const char* prelude = R"(; Version: 1.3
    OpCapability Shader  OpCapability GroupNonUniformArithmetic  OpCapability GroupNonUniformBallot
    OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %f0 "main" %varying %flat %output
    OpExecutionMode %f0 OriginUpperLeft  OpDecorate %flat Flat
    %void = OpTypeVoid  %bool = OpTypeBool  %int = OpTypeInt 32 1
    %k0 = OpConstant %int 0  %k1 = OpConstant %int 1  %k2 = OpConstant %int 2
    %k3 = OpConstant %int 3  %k4 = OpConstant %int 4
    %array = OpTypeArray %int %k4  %record = OpTypeStruct %int %array  %zeros = OpConstantNull %record
    %local = OpTypePointer Function %int  %records = OpTypePointer Function %record
    %private = OpTypePointer Private %int  %in = OpTypePointer Input %int
    %out = OpTypePointer Output %int  %pushed = OpTypePointer PushConstant %int
    %action = OpTypeFunction %void  %helper = OpTypeFunction %int %int %local %records
    %varying = OpVariable %in Input  %flat = OpVariable %in Input  %output = OpVariable %out Output
    %uniform = OpVariable %pushed PushConstant  %global = OpVariable %private Private %k1
)";

/// A place for some statements, which go on in the block that is open.
struct Hole {
    int depth = 0;
    std::string breakTarget = {};
    std::string continueTarget = {};
    /// If not empty, the statements end their block: with a jump to here, or with an early exit.
    std::string next = {};
};
using Piece = std::variant<std::string, Hole>;

class Generator {
public:
    explicit Generator(std::uint32_t seed) : m_random(seed), m_wildness(seed % 4 + 1) {}

    std::string generate() {
        std::string text = prelude;
        for (m_function = 0; m_function <= helperCount; ++m_function) {
            text += function();
        }
        return text;
    }

private:
    unsigned below(unsigned bound) { return static_cast<unsigned>(m_random() % bound); }
    std::string fresh() { return fmt::format("%t{}", ++m_lastId); }
    std::string own(std::string_view name) const { return fmt::format("%{}{}", name, m_function); }
    std::string compute(const std::string& instruction) {
        std::string id = fresh();
        m_text += fmt::format("{} = Op{}\n", id, instruction);
        return id;
    }

    std::string function() {
        std::string text =
            m_function == 0
                ? "%f0 = OpFunction %void None %action\n"
                : fmt::format(
                      "%f{0} = OpFunction %int None %helper %n{0} = OpFunctionParameter %int "
                      "%p{0} = OpFunctionParameter %local %q{0} = OpFunctionParameter %records\n",
                      m_function);
        text += fmt::format("%entry{0} = OpLabel  %a{0} = OpVariable %local Function %k2 "
                            "%b{0} = OpVariable %local Function %k0 "
                            "%r{0} = OpVariable %records Function %zeros\n",
                            m_function);
        std::string body;
        m_counters.clear();
        for (std::vector<Piece> pending{Hole{0}, Hole{0}}; !pending.empty();) {
            const Piece piece = std::move(pending.back());
            pending.pop_back();
            if (const auto* hole = std::get_if<Hole>(&piece)) {
                m_pieces.clear();
                fill(*hole);
                pending.insert(pending.end(), m_pieces.rbegin(), m_pieces.rend());
            } else {
                body += std::get<std::string>(piece);
            }
        }
        leave();
        return text + m_counters + body + std::exchange(m_text, {}) + "OpFunctionEnd\n";
    }

    void leave() {
        const std::string result = value();
        m_text += m_function == 0 ? "OpStore %output " + result + " OpReturn\n"
                                  : "OpReturnValue " + result + '\n';
    }

    std::string place() {
        const bool isPassed = m_function != 0 && below(3) == 0;
        const std::string record = own(isPassed ? "q" : "r");
        switch (below(8)) {
        case 0:
            return "%global";
        case 1:
            return compute("AccessChain %local " + record + " %k0");
        case 2:
            return compute(fmt::format("AccessChain %local {} %k1 %k{}", record, below(2)));
        case 3: {
            const std::string index =
                compute("BitwiseAnd %int %k3 " + compute("Load %int " + own("b")));
            return compute("AccessChain %local " + record + " %k1 " + index);
        }
        default:
            return own(isPassed ? "p" : below(2) == 0 ? "a" : "b");
        }
    }

    std::string value() {
        if (below(16) < m_wildness) {
            return compute(below(2) == 0 ? "Load %int %varying" : "Load %int %flat");
        }
        switch (below(8)) {
        case 0:
        case 1:
            return fmt::format("%k{}", below(4));
        case 2:
            return compute("Load %int %uniform");
        case 3:
            return m_function == 0 ? "%k1" : own("n");
        default:
            return compute("Load %int " + place());
        }
    }

    std::string condition() {
        const std::string left = value();
        return compute(fmt::format("SLessThan %bool {} %k{}", left, 1 + below(3)));
    }

    void addHole(Hole hole) {
        m_pieces.emplace_back(std::exchange(m_text, {}));
        m_pieces.emplace_back(std::move(hole));
    }

    void fill(const Hole& hole) {
        for (unsigned count = 1 + below(3); count > 0; --count) {
            const unsigned kind = below(hole.depth < 3 ? 12 : 7);
            kind < 7     ? simpleStatement(kind)
            : kind < 10  ? branch(hole)
            : kind == 10 ? loop(hole)
                         : choice(hole);
        }
        if (const unsigned exit = below(24); hole.next.empty()) {
            // The block stays open.
        } else if (exit < 4 && !hole.breakTarget.empty()) {
            m_text += "OpBranch " + hole.breakTarget + '\n';
        } else if (exit < 7 && !hole.continueTarget.empty()) {
            m_text += "OpBranch " + hole.continueTarget + '\n';
        } else if (exit == 7 || exit == 8) {
            leave();
        } else {
            m_text += exit == 9 && below(2) == 0 ? "OpKill\n" : "OpBranch " + hole.next + '\n';
        }
        m_pieces.emplace_back(std::exchange(m_text, {}));
    }

    void simpleStatement(unsigned kind) {
        std::string result = value();
        if (kind == 0 && m_function < helperCount) {
            const bool passesOn = m_function != 0 && below(2) == 0;
            const int callee =
                m_function + 1 +
                static_cast<int>(below(helperCount - static_cast<unsigned>(m_function)));
            result = compute(fmt::format("FunctionCall %int %f{} {} {} {}", callee, result,
                                         own(passesOn ? "p" : "a"), own(passesOn ? "q" : "r")));
        } else if (kind == 1 && below(3) == 0) {
            result = compute((below(2) == 0 ? "GroupNonUniformIAdd %int %k3 Reduce "
                                            : "GroupNonUniformBroadcastFirst %int %k3 ") +
                             result);
        } else if (kind == 2 && m_function != 0 && below(3) == 0) {
            const bool copiesIn = below(2) == 0;
            const std::string whole = compute("Load %record " + own(copiesIn ? "q" : "r"));
            m_text += fmt::format("OpStore {} {}\n", own(copiesIn ? "r" : "q"), whole);
        } else if (kind < 5) {
            const std::string other = value();
            result = compute("BitwiseAnd %int %k3 " + compute("IAdd %int " + result + ' ' + other));
        }
        const std::string target = place();
        m_text += fmt::format("OpStore {} {}\n", target, result);
    }

    void branch(const Hole& outer) {
        const std::string test = condition();
        const std::string merge = fresh();
        const std::string first = fresh();
        const std::string second = below(2) == 0 ? merge : fresh();
        m_text += fmt::format("OpSelectionMerge {} None OpBranchConditional {} {} {}\n", merge,
                              test, first, second);
        for (const std::string& arm : {first, second}) {
            if (arm != merge) {
                m_text += arm + " = OpLabel\n";
                addHole({outer.depth + 1, outer.breakTarget, outer.continueTarget, merge});
            }
        }
        m_text += merge + " = OpLabel\n";
    }

    void choice(const Hole& outer) {
        const std::string selector = value();
        const std::string merge = fresh();
        const std::string first = fresh();
        const std::string second = fresh();
        m_text +=
            fmt::format("OpSelectionMerge {0} None OpSwitch {1} {0} 1 {2} 2 {3}\n{2} = OpLabel\n",
                        merge, selector, first, second);
        addHole({outer.depth + 1, merge, outer.continueTarget, below(2) == 0 ? second : merge});
        m_text += second + " = OpLabel\n";
        addHole({outer.depth + 1, merge, outer.continueTarget, merge});
        m_text += merge + " = OpLabel\n";
    }

    /// The counter is its own, and the bound is at most 3.
    void loop(const Hole& outer) {
        const std::string counter = fresh();
        const std::string header = fresh();
        const std::string test = fresh();
        const std::string body = fresh();
        const std::string latch = fresh();
        const std::string merge = fresh();
        m_counters += counter + " = OpVariable %local Function\n";
        m_text +=
            fmt::format("OpStore {0} %k0 OpBranch {1}\n{1} = OpLabel OpLoopMerge {2} {3} None "
                        "OpBranch {4}\n{4} = OpLabel\n",
                        counter, header, merge, latch, test);
        const std::string count = compute("Load %int " + counter);
        const std::string bound = compute("BitwiseAnd %int %k3 " + value());
        const std::string more = compute("SLessThan %bool " + count + ' ' + bound);
        m_text +=
            fmt::format("OpBranchConditional {0} {1} {2}\n{1} = OpLabel\n", more, body, merge);
        m_text += below(2) == 0 ? "" : fmt::format("OpStore {} {}\n", own("b"), count);
        addHole({outer.depth + 1, merge, latch, latch});
        m_text += latch + " = OpLabel\n";
        const std::string next = compute("IAdd %int %k1 " + compute("Load %int " + counter));
        m_text +=
            fmt::format("OpStore {} {} OpBranch {}\n{} = OpLabel\n", counter, next, header, merge);
    }

    std::mt19937 m_random;
    /// How often a value is read from an input, out of 16.
    unsigned m_wildness;
    int m_function = 0;
    int m_lastId = 0;
    std::string m_text;
    std::string m_counters;
    std::vector<Piece> m_pieces;
};

} // namespace

std::string randomShader(std::uint32_t seed) {
    return Generator(seed).generate();
}

} // namespace fixscope::test

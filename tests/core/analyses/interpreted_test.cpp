// Runs random Bril programs, and holds each constant and interval against what really happens.

#include "core/debug/facts.h"
#include "tests/support/fixtures.h"
#include "tests/support/random_bril.h"
#include "tests/support/suite.h"

#include <map>
#include <sstream>

using namespace fixscope;
using test::RandomBril;

namespace {

using Environment = std::map<std::string, std::int64_t>;

/// None where Bril's interpreter stops with an error.
std::optional<std::int64_t> interpret(const RandomBril::Instruction& instruction,
                                      const Environment& environment) {
    const std::string& operation = instruction.operation;
    std::vector<std::string> names = instruction.arguments;
    if (operation == "get" || operation == "set") {
        names = {operation == "get" ? instruction.dest + '\'' : names.back()};
    }
    std::vector<std::int64_t> inputs;
    for (const std::string& name : names) {
        if (!environment.contains(name)) {
            return {};
        }
        inputs.push_back(environment.at(name));
    }
    if (inputs.size() < 2) {
        return inputs.empty()       ? instruction.literal
               : operation == "not" ? 1 - inputs[0]
                                    : inputs[0];
    }
    const std::int64_t a = inputs[0];
    const std::int64_t b = inputs[1];
    const auto bitsA = static_cast<std::uint64_t>(a);
    const auto bitsB = static_cast<std::uint64_t>(b);
    if (operation == "div") {
        return b == 0    ? std::optional<std::int64_t>()
               : b == -1 ? static_cast<std::int64_t>(0 - bitsA)
                         : a / b;
    }
    const std::map<std::string, std::uint64_t> results{
        {"add", bitsA + bitsB}, {"sub", bitsA - bitsB}, {"mul", bitsA * bitsB},
        {"and", bitsA & bitsB}, {"or", bitsA | bitsB},  {"eq", a == b},
        {"lt", a < b},          {"le", a <= b},         {"gt", a > b},
        {"ge", a >= b}};
    return static_cast<std::int64_t>(results.at(operation));
}

/// What the two analyses claim of one program.
class Claims {
public:
    Claims(const RandomBril& bril, const RunOptions& intervals) {
        const test::Solved ccp(bril.text);
        forEachFact(ccp.history, ccp.trace.end(), [&](const Fact& fact) {
            if (!ccp.program->isImplicit(fact.operation)) {
                m_constants[ccp.program->line(fact.operation)] = {fact.state, fact.detail};
            }
        });
        const test::Solved solved(bril.text, intervals);
        isComplete = ccp.trace.converged && solved.trace.converged &&
                     std::ranges::none_of(solved.trace.updates, [&](const Update& update) {
                         return solved.trace.breaksMonotonicity(update);
                     });
        forEachFact(solved.history, solved.trace.end(), [&](const Fact& fact) {
            auto& bounds = m_bounds[fact.id + ' ' + fact.state];
            std::istringstream words(fact.detail);
            for (std::string word; words >> word && word != "unreached";) {
                const std::size_t open = word.find("=[");
                bounds[word.substr(0, open)] = {bound(word.substr(open + 2)),
                                                bound(word.substr(word.find(',') + 1))};
            }
        });
    }

    bool allowResult(std::uint32_t line, std::int64_t value) {
        const auto& [state, detail] = m_constants.at(line);
        constantsChecked += state == "constant" ? 1 : 0;
        return state == "varying" || detail == std::to_string(value) ||
               detail == (value != 0 ? "true" : "false");
    }
    bool allowState(const std::string& point, const Environment& environment) {
        const auto& bounds = m_bounds.at(point);
        return std::ranges::all_of(environment, [&](const auto& variable) {
            const auto found = bounds.find(variable.first);
            if (found == bounds.end()) {
                return false;
            }
            const auto [low, high] = found->second;
            boundsChecked += low < high && (low > INT64_MIN || high < INT64_MAX) ? 1 : 0;
            return low <= variable.second && variable.second <= high;
        });
    }

    bool isComplete = false;
    std::size_t constantsChecked = 0;
    std::size_t boundsChecked = 0;

private:
    static std::int64_t bound(const std::string& text) {
        return text.starts_with("-inf")   ? INT64_MIN
               : text.starts_with("+inf") ? INT64_MAX
                                          : std::stoll(text);
    }

    std::map<std::uint32_t, std::pair<std::string, std::string>> m_constants;
    std::map<std::string, std::map<std::string, std::pair<std::int64_t, std::int64_t>>> m_bounds;
};

void runPhis(const RandomBril::Block& block, std::size_t from, Environment& environment) {
    const Environment before = environment;
    for (const RandomBril::Instruction& phi : block) {
        if (phi.operation == "phi") {
            const auto input = std::ranges::find(phi.labels, from) - phi.labels.begin();
            const auto found = before.find(phi.arguments[static_cast<std::size_t>(input)]);
            environment.erase(phi.dest);
            if (found != before.end()) {
                environment[phi.dest] = found->second;
            }
        }
    }
}

/// Says where a run first contradicts a claim, if it does.
std::string findContradiction(const RandomBril& bril, Claims& claims, Environment environment) {
    for (std::size_t block = 0, visits = 0; visits < 40; ++visits) {
        const std::string label = RandomBril::label(block);
        if (!claims.allowState(label + " in", environment)) {
            return label + " in";
        }
        std::optional<std::int64_t> result;
        for (const RandomBril::Instruction& instruction : bril.blocks[block]) {
            const bool isPhi = instruction.operation == "phi";
            if (isPhi && !environment.contains(instruction.dest)) {
                continue;
            }
            result = isPhi ? environment[instruction.dest] : interpret(instruction, environment);
            if (!result) {
                return {};
            }
            const std::string dest =
                instruction.operation == "set" ? instruction.arguments[0] + '\'' : instruction.dest;
            if (!dest.empty()) {
                environment[dest] = *result;
                if (!claims.allowResult(instruction.line, *result)) {
                    return "line " + std::to_string(instruction.line);
                }
            }
        }
        if (!claims.allowState(label + " out", environment)) {
            return label + " out";
        }
        const auto& successors = bril.successors(block);
        if (successors.empty()) {
            break;
        }
        const std::size_t next = *result != 0 ? successors.front() : successors.back();
        runPhis(bril.blocks[next], block, environment);
        block = next;
    }
    return {};
}

} // namespace

class InterpretedTest : public QObject {
    Q_OBJECT

private slots:
    void everyConstantAndIntervalIsTrue() {
        std::size_t constants = 0;
        std::size_t bounds = 0;
        for (std::uint32_t seed = 0; seed < 600; ++seed) {
            const RandomBril bril(seed, seed % 50 == 0 ? 120 : 9, seed % 2 == 0);
            Claims claims(bril, {.analysis = "intervals",
                                 .rules = seed % 7 == 0 ? "no-narrowing" : "default",
                                 .order = {orders[seed % orders.size()].kind, seed}});
            QVERIFY2(claims.isComplete, bril.text.c_str());
            for (const auto& [a, b] : {std::pair<std::int64_t, std::int64_t>{0, 0},
                                       {1, 7},
                                       {3, -2},
                                       {INT64_MAX, 1},
                                       {-1, INT64_MIN}}) {
                const std::string wrong =
                    findContradiction(bril, claims, {{"a", a}, {"b", b}, {"p", (a ^ seed) & 1}});
                QVERIFY2(wrong.empty(), (wrong + " in\n" + bril.text).c_str());
            }
            constants += claims.constantsChecked;
            bounds += claims.boundsChecked;
        }
        // An analysis that knew nothing would never be contradicted.
        QVERIFY(constants > 20'000);
        QVERIFY(bounds > 20'000);
    }
};

FIXSCOPE_TEST(InterpretedTest)
#include "interpreted_test.moc"

#include "core/analyses/ccp/folding.h"
#include "core/analyses/divergence/levels.h"
#include "core/debug/narrator.h"
#include "core/formats/formats.h"
#include "tests/core/analyses/lock_step.h"
#include "tests/core/analyses/random_shader.h"
#include "tests/support/shaders.h"
#include "tests/support/suite.h"

#include <QRegularExpression>

using namespace fixscope;
using test::Solved;

class LockStepTest : public QObject {
    Q_OBJECT

private slots:
    void whatIsCalledConstantOrUniformIs() {
        Tally tally;
        for (std::uint32_t seed = 0; seed < shaderCount(); ++seed) {
            std::string module = test::randomShader(seed);
            // Half of them are tried with their variables turned into phis.
            if (seed % 8 >= 4) {
                module = readProgram({module, {}, {"ssa"}})->compiled;
            }
            observe(module, "default", seed, tally);
            QVERIFY2(tally.wrong.isEmpty(),
                     qPrintable(QString("seed %1: %2").arg(seed).arg(tally.wrong)));
        }
        QVERIFY(tally.constantLoads > 500);
        QVERIFY(tally.uniformLoads > 500);
        QVERIFY(tally.partial > 500);
    }

    void theUpstreamRulesAreCaughtOut() {
        Tally tally;
        for (std::uint32_t seed = 0; seed < shaderCount() && tally.wrong.isEmpty(); ++seed) {
            observe(test::randomShader(seed), "upstream", seed, tally);
        }
        QVERIFY(!tally.wrong.isEmpty());
    }

    void foldingKeepsTheOutputAndTheModuleValid() {
        const auto outputs = [](const Program& program, std::uint32_t seed) {
            return test::runInLockStep(program.require<spirv::Module>(), seed,
                                       [](auto, const auto&) {});
        };
        for (std::uint32_t seed = 0; seed < shaderCount() / 6; ++seed) {
            const Solved solved(test::randomShader(seed));
            const std::string folded(
                spirv::bytesOf(foldConstants(*solved.program, solved.trace).words));
            QCOMPARE(outputs(*readProgram({folded, {}, {}}), seed), outputs(*solved.program, seed));
            QVERIFY(test::validates(folded));
        }
    }

    void promotingVariablesKeepsTheOutputAndTheModuleValid() {
        const auto outputs = [](const Program& program, std::uint32_t seed) {
            return test::runInLockStep(program.require<spirv::Module>(), seed,
                                       [](auto, const auto&) {});
        };
        for (std::uint32_t seed = 0; seed < shaderCount() / 6; ++seed) {
            const auto plain = readProgram({test::randomShader(seed), {}, {}});
            const auto promoted = readProgram({test::randomShader(seed), {}, {"ssa"}});
            QCOMPARE(outputs(*promoted, seed), outputs(*plain, seed));
            QVERIFY(test::validates(promoted->compiled));
        }
    }

    void everyOrderGivesTheSameStates() {
        for (std::uint32_t seed = 0; seed < shaderCount() / 6; ++seed) {
            for (const char* analysis : {"ccp", "divergence"}) {
                const auto states = [&](const char* order) {
                    const Solved solved(test::randomShader(seed),
                                        {analysis, "default", Order::parse(order)});
                    // The id that raised a level does depend on the order.
                    return QString::fromStdString(solved.facts())
                        .remove(QRegularExpression("\t%\\w+\n"))
                        .remove('\n')
                        .remove('\t');
                };
                const QString expected = states("fifo");
                for (const char* order : {"lifo", "rpo", "random:7"}) {
                    QCOMPARE(states(order), expected);
                }
            }
        }
    }

    void everyStepHasWordsWithNothingLeftBlank() {
        for (std::uint32_t seed = 0; seed < 6; ++seed) {
            for (const char* analysis : {"ccp", "divergence"}) {
                const Solved solved(test::randomShader(seed), {analysis});
                const Narrator narrator(solved.history);
                const QRegularExpression blank(R"(\{(\d[.a-z]*|[.a-z]+)\})");
                for (const UpdateId id : solved.trace.updates.ids()) {
                    const Update& update = solved.trace.updates[id];
                    const QString words = QString::fromStdString(
                        narrator.fill(update.rule->sentence, update.cell, id) +
                        narrator.fill(update.rule->brief, update.cell, id));
                    QVERIFY2(!words.contains(blank), qPrintable(words));
                }
            }
        }
    }

private:
    struct Tally {
        QString wrong;
        int constantLoads = 0;
        int uniformLoads = 0;
        int partial = 0;
    };

    /// Set FIXSCOPE_SHADERS for a longer search.
    static std::uint32_t shaderCount() {
        return static_cast<std::uint32_t>(
            std::max(120, qEnvironmentVariableIntValue("FIXSCOPE_SHADERS")));
    }

    static void observe(const std::string& bytes, const char* rules, std::uint32_t seed,
                        Tally& tally) {
        const Solved constants(bytes, {"ccp", rules});
        const Solved levels(bytes, {"divergence", rules});
        const auto& module = constants.program->require<spirv::Module>();
        test::runInLockStep(module, seed, [&](OperationId operation, const test::Results& results) {
            const OperationKind kind = module.operations[operation].kind;
            const bool isPointer = module.typeOf(operation).opcode == spv::OpTypePointer;
            if (kind != OperationKind::Label && (isPointer || results.begin()->second.empty())) {
                return;
            }
            const bool isLoad = module.opcode(operation) == spv::OpLoad;
            const auto [constantDomain, constant] = factOf(constants, operation);
            const std::string claimed = constantDomain->detail(constant, ValueStyle::printed());
            const auto [levelDomain, value] = factOf(levels, operation);
            // The lanes reconverge maximally, so they must agree even where that is not promised.
            const Level level = divergence::LevelDomain::read(*levelDomain, value)->actual;
            const std::size_t group = level == Level::Uniform     ? test::laneCount
                                      : level == Level::Subgroup  ? test::subgroupSize
                                      : level == Level::Divergent ? 1
                                                                  : test::quadSize;
            tally.constantLoads += isLoad && !claimed.empty() ? 1 : 0;
            tally.uniformLoads += isLoad && claimed.empty() && group == test::laneCount ? 1 : 0;
            tally.partial += group != 1 && group != test::laneCount ? 1 : 0;
            for (const auto& [lane, result] : results) {
                const auto first = results.lower_bound(lane / group * group);
                const auto last = results.lower_bound(lane / group * group + group);
                const bool agrees =
                    kind == OperationKind::Label
                        ? static_cast<std::size_t>(std::distance(first, last)) == group
                        : first->second == result;
                if (!agrees || constantDomain->state(constant).tone == Tone::Absent ||
                    (!claimed.empty() && integersIn(claimed) != result)) {
                    tally.wrong = QString::fromStdString(
                        module.id(operation) + " is not " +
                        (agrees ? constantDomain->text(constant, ValueStyle::upTo(99))
                                : levelDomain->text(value, ValueStyle::upTo(99))));
                }
            }
        });
    }

    static std::pair<const Domain*, Value> factOf(const Solved& solved, OperationId operation) {
        const CellId cell = solved.history.cellsOf(operation).front();
        return {solved.trace.cells[cell].domain, solved.trace.finalValues[cell]};
    }

    static test::Integers integersIn(const std::string& constant) {
        test::Integers integers;
        for (const QString& word :
             QString::fromStdString(constant).remove('{').remove('}').split(", ")) {
            integers.push_back(word == "true" ? 1 : word.toInt());
        }
        return integers;
    }
};

FIXSCOPE_TEST(LockStepTest)
#include "lock_step_test.moc"

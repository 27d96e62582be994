// Makes random modules that can also be run, and holds the analyses against what really happens.

#include "core/debug/facts.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

#include <algorithm>
#include <fmt/format.h>
#include <functional>
#include <map>
#include <random>
#include <set>

namespace fixscope::test::soundness {

struct RunValue {
    std::uint64_t bits = 0;
    /// The position that made it.
    std::string origin;
};
using Triple = std::array<RunValue, 3>;

struct Machine {
    /// These positions compute rubbish.
    std::set<std::string> spoiled;
    std::map<std::string, std::set<std::string>> originsSeen;

    RunValue hold(const std::string& name, RunValue value) {
        value.bits ^= spoiled.contains(name + "{}") ? 0xBADU : 0U;
        originsSeen[name + "{}"].insert(value.origin);
        return value;
    }
};

/// Each computation takes and returns three numbers. A loop runs while its first is odd.
class RandomHlo {
public:
    explicit RandomHlo(unsigned seed) : m_random(seed) {
        text = "HloModule m\nodd { s = (s32[], s32[], s32[]) parameter(0)\n"
               "n = get-tuple-element(s), index=0\nROOT o = pred[] convert(n) }\n";
        for (int count = 0; count < 5; ++count) {
            addComputation();
        }
    }

    std::string run(Machine& machine, std::uint64_t input) const {
        Triple arguments;
        for (std::size_t at = 0; at < 3; ++at) {
            arguments[at] = {mix(input, at), fmt::format("p{}{{{}}}", m_bodies.size() - 1, at)};
        }
        const Triple result = m_bodies.back()(machine, arguments);
        return fmt::format("{} {} {}", result[0].bits, result[1].bits, result[2].bits);
    }

    std::string text;

private:
    using Body = std::function<Triple(Machine&, const Triple&)>;
    using Values = std::map<std::string, RunValue>;
    using Step = std::function<void(Machine&, Values&)>;

    static std::uint64_t mix(std::uint64_t left, std::uint64_t right) {
        return ((left * 31 + right + 7) * 0x9E3779B97F4A7C15U) >> 7U;
    }
    static Triple gather(Values& values, const std::array<std::string, 3>& names) {
        return {values[names[0]], values[names[1]], values[names[2]]};
    }
    std::string pick() { return m_names[m_random() % m_names.size()]; }
    std::string fresh() { return m_names.emplace_back(fmt::format("v{}", m_count++)); }

    std::function<void(Machine&, Values&, const Triple&)> unpack(const std::string& tuple) {
        const std::array names{fresh(), fresh(), fresh()};
        for (std::size_t at = 0; at < 3; ++at) {
            text += fmt::format("{} = get-tuple-element({}), index={}\n", names[at], tuple, at);
        }
        return [names](Machine& machine, Values& values, const Triple& triple) {
            for (std::size_t at = 0; at < 3; ++at) {
                values[names[at]] = machine.hold(names[at], triple[at]);
            }
        };
    }

    Step addSum() {
        const std::string left = pick();
        const std::string right = pick();
        const std::string name = fresh();
        text += fmt::format("{} = add({}, {})\n", name, left, right);
        return [=](Machine& machine, Values& values) {
            values[name] =
                machine.hold(name, {mix(values[left].bits, values[right].bits), name + "{}"});
        };
    }

    Step addCaller() {
        const std::array inputs{pick(), pick(), pick()};
        const std::string selector = pick();
        const std::size_t kind = m_random() % 3;
        const std::size_t one = m_random() % m_bodies.size();
        const std::size_t other = m_random() % m_bodies.size();
        const std::string name = fmt::format("c{}", m_count++);
        const std::string tuple = fmt::format("tuple({}, {}, {})", inputs[0], inputs[1], inputs[2]);
        const std::array forms{
            fmt::format("call({}), to_apply=f{}", tuple, one),
            fmt::format("while({}), condition=odd, body=f{}", tuple, one),
            fmt::format("conditional({0}, {1}, {1}), branch_computations={{f{2}, f{3}}}", selector,
                        tuple, one, other)};
        text += fmt::format("{} = {}\n", name, forms[kind]);
        return [=, this, store = unpack(name)](Machine& machine, Values& values) {
            Triple triple = gather(values, inputs);
            if (kind == 1) {
                for (int round = 0; round < 3 && triple[0].bits % 2 == 1; ++round) {
                    triple = m_bodies[one](machine, triple);
                }
            } else {
                const bool takesOther = kind == 2 && values[selector].bits % 2 == 1;
                triple = m_bodies[takesOther ? other : one](machine, triple);
            }
            store(machine, values, triple);
        };
    }

    void addComputation() {
        m_names.clear();
        text += fmt::format("f{0} {{ p{0} = (s32[], s32[], s32[]) parameter(0)\n", m_bodies.size());
        const auto store = unpack(fmt::format("p{}", m_bodies.size()));
        std::vector<Step> steps;
        for (auto left = m_random() % 4; left != 0; --left) {
            steps.push_back(m_bodies.empty() || m_random() % 4 == 0 ? addSum() : addCaller());
        }
        const std::array outputs{pick(), pick(), pick()};
        text += fmt::format("ROOT r{} = tuple({}, {}, {}) }}\n", m_bodies.size(), outputs[0],
                            outputs[1], outputs[2]);
        m_bodies.emplace_back([=](Machine& machine, const Triple& arguments) {
            Values values;
            store(machine, values, arguments);
            for (const Step& step : steps) {
                step(machine, values);
            }
            return gather(values, outputs);
        });
    }

    std::mt19937 m_random;
    std::vector<Body> m_bodies;
    std::vector<std::string> m_names;
    int m_count = 0;
};

} // namespace fixscope::test::soundness

using namespace fixscope;

class HloSoundnessTest : public QObject {
    Q_OBJECT
    using Machine = test::soundness::Machine;
    using RandomHlo = test::soundness::RandomHlo;

private slots:
    void whatIsDeadDoesNotMatter() {
        std::size_t spoiledCount = 0;
        for (unsigned seed = 0; seed < seeds; ++seed) {
            const RandomHlo module(seed);
            for (const char* rules : {"default", "upstream"}) {
                const test::Solved solved(module.text, {.rules = rules});
                Machine sound;
                Machine spoiled;
                forEachFact(solved.history, solved.trace.end(), [&](const Fact& fact) {
                    if (fact.state == "dead") {
                        spoiled.spoiled.insert(fact.id);
                    }
                });
                spoiledCount += spoiled.spoiled.size();
                for (std::uint64_t input = 0; input < inputs; ++input) {
                    QVERIFY2(module.run(sound, input) == module.run(spoiled, input),
                             module.text.c_str());
                }
            }
        }
        QVERIFY(spoiledCount > seeds);
    }

    void aSetWithNoPhiHasEveryValueThatArrives() {
        std::size_t checked = 0;
        for (unsigned seed = 0; seed < seeds; ++seed) {
            const RandomHlo module(seed);
            Machine machine;
            for (std::uint64_t input = 0; input < inputs; ++input) {
                module.run(machine, input);
            }
            const test::Solved solved(module.text, {.analysis = "dataflow"});
            std::map<std::string, QStringList> sets;
            QStringList phis;
            forEachFact(solved.history, solved.trace.end(), [&](const Fact& fact) {
                sets[fact.id] = QString::fromStdString(fact.detail).split(' ');
                phis += fact.state == "phi" ? sets[fact.id] : QStringList();
            });
            for (const auto& [id, origins] : machine.originsSeen) {
                const QStringList& set = sets[id];
                if (std::ranges::any_of(set, [&](const auto& one) { return phis.contains(one); })) {
                    continue;
                }
                for (const std::string& origin : origins) {
                    QVERIFY2(set.contains(origin.c_str()), (id + '\n' + module.text).c_str());
                    ++checked;
                }
            }
        }
        QVERIFY(checked > seeds);
    }

    void everyOrderIsMonotoneAndAgrees() {
        for (unsigned seed = 0; seed < seeds; ++seed) {
            const RandomHlo module(seed);
            for (const auto& [analysis, rules] : {std::pair("liveness", "default"),
                                                  {"liveness", "upstream"},
                                                  {"dataflow", "default"},
                                                  {"dataflow", "upstream"}}) {
                std::set<std::string> answers;
                for (const OrderInfo& order : orders) {
                    const test::Solved solved(module.text, {analysis, rules, {order.kind, seed}});
                    answers.insert(solved.facts());
                    QVERIFY(std::ranges::none_of(solved.trace.updates, [&](const Update& update) {
                        return solved.trace.breaksMonotonicity(update);
                    }));
                }
                QVERIFY2(answers.size() == 1, (analysis + module.text).c_str());
            }
        }
    }

private:
    static constexpr unsigned seeds = 150;
    static constexpr std::uint64_t inputs = 6;
};

FIXSCOPE_TEST(HloSoundnessTest)
#include "hlo_soundness_test.moc"

// Compares `ccp --rules upstream` with MLIR's own pass, on generated programs. Each value is handed
// to a probe, so the pass's output shows which of them it has replaced with a constant.

#include "tests/support/plugins.h"
#include "tests/support/suite.h"

#include <QRegularExpression>
#include <fmt/format.h>
#include <random>

using namespace fixscope;

namespace {

class RandomMlir {
public:
    explicit RandomMlir(unsigned seed) : m_random(seed) {
        text = fmt::format("func.func @f{}(%n: i8) {{\n", seed);
        m_scopes.push_back({{"%n"}});
        for (int step = 0; step < 40 || m_scopes.size() > 1; ++step) {
            const std::size_t choice = step < 40 ? below(12) : 0;
            if (choice < 2 && m_scopes.size() > 1) {
                close();
            } else if (choice == 2 || choice == 3) {
                open(choice == 2);
            } else if (choice == 4 && m_scopes.size() == 1) {
                branch();
            } else {
                compute();
            }
        }
        text += "return\n}\n";
    }

    std::string text;

private:
    struct Scope {
        std::vector<std::string> values;
        std::string result = {};
        bool awaitsElse = false;
    };

    std::size_t below(std::size_t count) { return m_random() % count; }
    std::string fresh() { return fmt::format("%v{}", m_count++); }
    std::string any() {
        const Scope& scope = m_scopes[below(m_scopes.size())];
        return scope.values.empty() ? "%n" : scope.values[below(scope.values.size())];
    }
    void define(const std::string& name) {
        m_scopes.back().values.push_back(name);
        text += fmt::format("\"test.probe\"({0}) {{of = \"{0}\"}} : (i8) -> ()\n", name);
    }
    std::string condition() {
        const std::string name = fresh();
        const std::string left = any();
        text += fmt::format("{} = arith.cmpi {}, {}, {} : i8\n", name, below(2) == 0 ? "slt" : "ne",
                            left, any());
        return name;
    }

    void compute() {
        // With a subtraction, the pass can also find (a + b) - a where only b is constant. We find
        // that only if b is a literal.
        constexpr std::array operations{"addi", "minsi", "muli", "andi", "ori", "maxsi"};
        const std::string name = fresh();
        const std::string left = any();
        const std::string right = any();
        text += below(2) == 0 ? fmt::format("{} = arith.constant {} : i8\n", name, below(3))
                              : fmt::format("{} = arith.{} {}, {} : i8\n", name,
                                            operations[below(operations.size())], left, right);
        define(name);
    }

    void open(bool isLoop) {
        const std::string result = fresh();
        const std::string carried = fresh();
        text += isLoop
                    ? fmt::format(
                          "{} = scf.for {} = %n to %n step %n iter_args({} = {}) -> i8 : i8 {{\n",
                          result, fresh(), carried, any())
                    : fmt::format("{} = scf.if {} -> i8 {{\n", result, condition());
        m_scopes.push_back({{}, result, !isLoop});
        if (isLoop) {
            define(carried);
        }
    }

    void close() {
        text += fmt::format("scf.yield {} : i8\n}}", any());
        const Scope closed = std::exchange(m_scopes.back(), {{}, m_scopes.back().result});
        text += closed.awaitsElse ? " else {\n" : "\n";
        if (!closed.awaitsElse) {
            m_scopes.pop_back();
            define(closed.result);
        }
    }

    /// A block that loops back to itself, or goes on, with an argument either way.
    void branch() {
        const std::string carried = fresh();
        const std::string leaving = fresh();
        const std::size_t label = m_count;
        text +=
            fmt::format("cf.br ^loop{}({} : i8)\n^loop{}({}: i8):\n", label, any(), label, carried);
        define(carried);
        compute();
        const std::string again = condition();
        const std::string back = any();
        text += fmt::format(
            "cf.cond_br {0}, ^loop{1}({2} : i8), ^next{1}({3} : i8)\n^next{1}({4}: i8):\n", again,
            label, back, any(), leaving);
        define(leaving);
    }

    std::mt19937 m_random;
    std::vector<Scope> m_scopes;
    std::size_t m_count = 0;
};

} // namespace

class MlirSccpTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { SKIP_WITHOUT_PLUGIN("mlir") }

    void agreesWithMlirOpt() {
        std::string module;
        for (unsigned seed = 0; seed < 200; ++seed) {
            module += RandomMlir(seed).text;
        }
        const QString output = QString::fromStdString(
            test::runTool("mlir-opt", {"--allow-unregistered-dialect", "--sccp"}, module));
        if (test::runTool("mlir-opt", {"--version"}, "").empty()) {
            QSKIP("mlir-opt is not installed");
        }
        QHash<QString, QString> ours;
        for (const QString& row :
             QString::fromStdString(test::Solved(module, {.rules = "upstream"}).facts())
                 .split('\n')) {
            ours[row.section('\t', 0, 1)] = row.section('\t', 2);
        }
        // The pass names a constant after its value.
        const QRegularExpression pattern(
            "@(f\\d+)|probe.\\(%(?:c(-?\\d+)_i8)?\\w*\\) \\{of = .(%v\\d+)");
        QString function;
        std::array<int, 2> counts{};
        for (const QRegularExpressionMatch& match : pattern.globalMatch(output)) {
            function = match.hasCaptured(1) ? match.captured(1) : function;
            const QString value = function + '\t' + match.captured(3);
            // Where no run comes, the pass still rewrites the uses of literals.
            if (!match.hasCaptured(1) && !ours.value(value).startsWith("unknown")) {
                const QString theirs =
                    match.hasCaptured(2) ? "constant\t" + match.captured(2) : "varying\t";
                QVERIFY2(ours.value(value) == theirs,
                         (value.toStdString() + " should be " + theirs.toStdString() + " in\n" +
                          RandomMlir(function.mid(1).toUInt()).text)
                             .c_str());
                ++counts[match.hasCaptured(2) ? 1 : 0];
            }
        }
        QVERIFY(counts[0] > 1000 && counts[1] > 1000);
    }
};

FIXSCOPE_TEST(MlirSccpTest)
#include "mlir_sccp_test.moc"

// Holds the set analyses against their definitions, which speak of paths and not of equations.

#include "tests/support/fixtures.h"
#include "tests/support/random_bril.h"
#include "tests/support/suite.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <functional>
#include <set>

using namespace fixscope;
using test::RandomBril;

namespace {

using Stops = std::function<bool(const RandomBril::Instruction&)>;
using Point = std::pair<std::size_t, std::size_t>;

/// The points, as a block and the position of the next instruction, that some path leads to from
/// `start` without passing an instruction that stops it.
std::set<Point> follow(const RandomBril& bril, Point start, const Stops& stops) {
    std::set<Point> reached;
    for (std::vector<Point> pending{start}; !pending.empty();) {
        const auto [block, position] = pending.back();
        pending.pop_back();
        if (!reached.emplace(block, position).second) {
            continue;
        }
        if (position == bril.blocks[block].size()) {
            for (const std::size_t successor : bril.successors(block)) {
                pending.emplace_back(successor, 0);
            }
        } else if (!stops(bril.blocks[block][position])) {
            pending.emplace_back(block, position + 1);
        }
    }
    return reached;
}

std::set<Point> reachable(const RandomBril& bril) {
    return follow(bril, {0, 0}, [](const auto&) { return false; });
}

bool readsVariable(const RandomBril::Instruction& instruction, const std::string& variable) {
    return std::ranges::count(instruction.arguments, variable) != 0;
}

/// For each member, the points at which it is in the set.
using Membership = std::map<std::string, std::set<Point>>;

Membership liveByPaths(const RandomBril& bril) {
    Membership live;
    for (const std::string variable : {"a", "b", "p", "q", "r", "x", "y", "z"}) {
        const auto isRead = [&](Point point) {
            const RandomBril::Block& block = bril.blocks[point.first];
            return point.second < block.size() && readsVariable(block[point.second], variable);
        };
        for (std::size_t block = 0; block < bril.blocks.size(); ++block) {
            for (const Point& point : {Point{block, 0}, Point{block, bril.blocks[block].size()}}) {
                const auto assigns = [&](const auto& at) { return at.dest == variable; };
                if (std::ranges::any_of(follow(bril, point, assigns), isRead)) {
                    live[variable].insert(point);
                }
            }
        }
    }
    return live;
}

Membership reachingByPaths(const RandomBril& bril, const Program& program) {
    std::map<std::uint32_t, std::string> idOnLine;
    for (const OperationId operation : program.operations.ids()) {
        if (!program.isImplicit(operation) && program.operations[operation].hasResult) {
            idOnLine[program.line(operation)] = program.id(operation);
        }
    }
    Membership reaching;
    const auto define = [&](const std::string& id, const std::string& variable, Point point) {
        reaching[id] = follow(bril, point, [&](const auto& at) { return at.dest == variable; });
    };
    for (const char* parameter : {"a", "b", "p"}) {
        define(parameter, parameter, {0, 0});
    }
    for (const auto& [block, position] : reachable(bril)) {
        if (position < bril.blocks[block].size() && !bril.blocks[block][position].dest.empty()) {
            const auto& instruction = bril.blocks[block][position];
            define(idOnLine.at(instruction.line), instruction.dest, {block, position + 1});
        }
    }
    return reaching;
}

std::string expressionOf(const RandomBril::Instruction& instruction) {
    const bool counts = !instruction.dest.empty() && !instruction.arguments.empty() &&
                        instruction.operation != "id";
    return counts
               ? fmt::format("{}({})", instruction.operation, fmt::join(instruction.arguments, ","))
               : "";
}

Membership availableByPaths(const RandomBril& bril) {
    Membership available;
    const std::set<Point> all = reachable(bril);
    for (const RandomBril::Block& home : bril.blocks) {
        for (const RandomBril::Instruction& computing : home) {
            const std::string expression = expressionOf(computing);
            if (expression.empty() || !available.emplace(expression, all).second) {
                continue;
            }
            // It is missing from the entry, and from each assignment of an operand, until computed.
            for (const auto& [block, position] : all) {
                if (Point(block, position) == Point(0, 0) ||
                    (position > 0 &&
                     readsVariable(computing, bril.blocks[block][position - 1].dest))) {
                    const auto computes = [&](const auto& at) {
                        return expressionOf(at) == expression;
                    };
                    for (const Point& point : follow(bril, {block, position}, computes)) {
                        available[expression].erase(point);
                    }
                }
            }
        }
    }
    return available;
}

Membership dominatingByPaths(const RandomBril& bril) {
    Membership dominating;
    for (std::size_t block = 0; block < bril.blocks.size(); ++block) {
        const auto avoiding =
            follow(bril, {0, 0}, [&](const auto& at) { return &at == bril.blocks[block].data(); });
        std::set<Point>& points = dominating[RandomBril::label(block)];
        std::ranges::set_difference(reachable(bril), avoiding, std::inserter(points, points.end()));
    }
    return dominating;
}

} // namespace

class ByPathsTest : public QObject {
    Q_OBJECT

private slots:
    void everyOrderGivesTheDefinition_data() {
        QTest::addColumn<QString>("analysis");
        for (const char* name :
             {"live-variables", "reaching-definitions", "available-expressions", "dominators"}) {
            QTest::newRow(name) << name;
        }
    }

    void everyOrderGivesTheDefinition() {
        QFETCH(QString, analysis);
        for (std::uint32_t seed = 0; seed < 120; ++seed) {
            const RandomBril bril(seed, seed % 60 == 0 ? 130 : 8, false);
            const test::Solved solved(bril.text,
                                      {.analysis = analysis.toStdString(),
                                       .order = {orders[seed % orders.size()].kind, seed}});
            const bool isBackward = analysis == "live-variables";
            const Membership expected = isBackward                 ? liveByPaths(bril)
                                        : analysis == "dominators" ? dominatingByPaths(bril)
                                        : analysis == "available-expressions"
                                            ? availableByPaths(bril)
                                            : reachingByPaths(bril, *solved.program);
            const std::set<Point> reached = reachable(bril);
            const std::string facts = solved.facts();
            for (std::size_t block = 0; block < bril.blocks.size(); ++block) {
                for (const Point& point :
                     {Point{block, 0}, Point{block, bril.blocks[block].size()}}) {
                    std::vector<std::string> members;
                    for (const auto& [member, points] : expected) {
                        if (points.contains(point)) {
                            members.push_back(member);
                        }
                    }
                    const std::string row =
                        fmt::format("main\tL{}\t{}\t{}\n", block, point.second == 0 ? "in" : "out",
                                    fmt::join(members, " "));
                    QVERIFY2((!isBackward && !reached.contains(point)) ||
                                 facts.find(row) != std::string::npos,
                             (row + bril.text).c_str());
                }
            }
        }
    }
};

FIXSCOPE_TEST(ByPathsTest)
#include "by_paths_test.moc"

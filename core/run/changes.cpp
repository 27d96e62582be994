#include "core/run/changes.h"

#include "core/analyses/registry.h"
#include "core/ir/matching.h"
#include "core/ir/scope_titles.h"
#include "core/results/stacking.h"

#include <algorithm>
#include <fmt/format.h>
#include <future>
#include <map>
#include <set>

namespace fixscope {
namespace {

constexpr std::array bothSides{Side::Left, Side::Right};

/// The summaries of the analyses with checks, as one. Of two figures or measures with one name the
/// first is kept, and that is the leading analysis's.
Summary wholeSummary(const std::shared_ptr<const Run>& run, const std::stop_token& stop) {
    std::vector<const AnalysisInfo*> chosen = checkedAnalyses(*run->program);
    std::ranges::stable_partition(
        chosen, [](const AnalysisInfo* analysis) { return analysis->leads != nullptr; });
    std::vector<std::shared_ptr<const Run>> runs;
    for (const AnalysisInfo* analysis : chosen) {
        const RunOptions options{std::string(analysis->name)};
        runs.push_back(options == run->options ? withOwnLattices(run, stop)
                                               : solveAgain(*run, options, stop));
    }
    if (runs.empty()) {
        runs.push_back(withOwnLattices(run, stop));
    }
    Summary whole;
    for (const std::shared_ptr<const Run>& each : runs) {
        Summary summary = summarise(*each);
        const auto addNew = [](auto& from, auto& to, auto name) {
            for (auto& item : from) {
                if (std::ranges::find(to, item.*name, name) == to.end()) {
                    to.push_back(std::move(item));
                }
            }
        };
        addNew(summary.figures, whole.figures, &Figure::name);
        addNew(summary.measures, whole.measures, &Measure::title);
        addNew(summary.tables, whole.tables, &SummaryTable::name);
        addNew(summary.charts, whole.charts, &Chart::title);
        std::ranges::move(summary.findings, std::back_inserter(whole.findings));
    }
    return whole;
}

class ChangeFinder {
public:
    ChangeFinder(Both<const Program*> programs, Both<Summary> summaries)
        : m_programs(programs), m_summaries(std::move(summaries)),
          m_matching(*programs.left, *programs.right) {}

    Changes find() && {
        compareFigures();
        compareMeasures();
        compareFindings();
        compareLevels();
        compareOperations();
        for (const Side side : bothSides) {
            if (!m_summaries[side].charts.empty()) {
                const Chart& chart = m_summaries[side].charts.front();
                m_changes.chartTitle = chart.title;
                m_changes.chartUnit = chart.unit;
                m_changes.curves[side] = Stacking(chart, chart.groupings.front()).totals;
            }
        }
        return std::move(m_changes);
    }

private:
    /// A figure that only one side has is 0 on the other, unless it comes from outside the module.
    void compareFigures() {
        std::vector<std::string_view> names;
        std::vector<Changes::Amount>& amounts = m_changes.figures;
        for (const Side side : bothSides) {
            for (const Figure& figure : m_summaries[side].figures) {
                const std::vector<Figure>& others = m_summaries[opposite(side)].figures;
                if (figure.isFromOutside &&
                    std::ranges::find(others, figure.name, &Figure::name) == others.end()) {
                    continue;
                }
                const auto at =
                    static_cast<std::size_t>(std::ranges::find(names, figure.name) - names.begin());
                if (at == names.size()) {
                    names.push_back(figure.name);
                    amounts.push_back({figure.title, figure.unit, {}});
                }
                amounts[at].values[side] = figure.value;
                amounts[at].operations[side] = figure.operation;
            }
        }
        std::erase_if(amounts,
                      [](const Changes::Amount& amount) { return amount.distance() == 0; });
    }

    void compareMeasures() {
        std::vector<std::pair<std::string, std::map<std::string, Changes::Amount>>> all;
        for (const Side side : bothSides) {
            for (const Measure& measure : m_summaries[side].measures) {
                if (!measure.addsUp) {
                    continue;
                }
                auto entry = std::ranges::find_if(
                    all, [&](const auto& each) { return each.first == measure.title; });
                if (entry == all.end()) {
                    entry = all.insert(entry, {measure.title, {}});
                }
                addByScope(side, measure, entry->second);
            }
        }
        for (const auto& [title, scopes] : all) {
            Changes::Breakdown breakdown{title, {}};
            for (const auto& [scope, amount] : scopes) {
                if (amount.distance() != 0) {
                    breakdown.scopes.push_back(amount);
                }
            }
            std::ranges::stable_sort(breakdown.scopes, std::greater(), &Changes::Amount::distance);
            if (!breakdown.scopes.empty()) {
                m_changes.breakdowns.push_back(std::move(breakdown));
            }
        }
    }

    void addByScope(Side side, const Measure& measure,
                    std::map<std::string, Changes::Amount>& scopes) const {
        for (const OperationId operation : measure.values.ids()) {
            if (measure.values[operation] == 0) {
                continue;
            }
            const std::string scope = scopeTitleOf(*m_programs[side], operation);
            Changes::Amount& amount =
                scopes
                    .try_emplace(
                        scope,
                        Changes::Amount{scope.empty() ? Changes::noScope : scope, measure.unit, {}})
                    .first->second;
            amount.values[side] += measure.values[operation];
            OperationId& heaviest = amount.operations[side];
            heaviest = heaviest && measure.values[heaviest] >= measure.values[operation]
                           ? heaviest
                           : operation;
        }
    }

    /// Two findings of a kind are one if their operations are paired. Of the rest, those in one
    /// scope are taken to have moved.
    void compareFindings() {
        Both<std::vector<Finding>>& rest = m_changes.findings;
        rest = {m_summaries.left.findings, m_summaries.right.findings};
        const auto cancel = [&](auto keyOf) {
            std::multimap<std::pair<std::string_view, std::string>, Finding*> later;
            for (Finding& finding : rest.right) {
                later.emplace(std::pair(finding.kind, keyOf(Side::Right, finding.operation)),
                              &finding);
            }
            std::erase_if(rest.left, [&](const Finding& finding) {
                const auto found = later.find({finding.kind, keyOf(Side::Left, finding.operation)});
                if (found == later.end()) {
                    return false;
                }
                found->second->kind = {};
                later.erase(found);
                return true;
            });
            std::erase_if(rest.right, [](const Finding& finding) { return finding.kind.empty(); });
        };
        cancel([&](Side side, OperationId operation) {
            return std::to_string(
                (side == Side::Left ? m_matching.inLater[operation] : operation).value);
        });
        cancel([&](Side side, OperationId operation) {
            return scopeTitleOf(*m_programs[side], operation);
        });
    }

    void compareLevels() {
        for (const SummaryTable& now : m_summaries.right.tables) {
            const auto old =
                std::ranges::find(m_summaries.left.tables, now.name, &SummaryTable::name);
            if (!now.comparesLevels || old == m_summaries.left.tables.end()) {
                continue;
            }
            std::map<OperationId, Badge> before;
            for (std::size_t row = 0; row < old->rows.size(); ++row) {
                before.emplace(old->rows[row].operation, std::get<Badge>(old->field(row, 1)));
            }
            std::set<std::tuple<std::string_view, std::uint32_t, std::string>> told;
            for (std::size_t row = 0; row < now.rows.size(); ++row) {
                const OperationId operation = now.rows[row].operation;
                const auto was = before.find(m_matching.inEarlier[operation]);
                const Badge& level = std::get<Badge>(now.field(row, 1));
                if (was == before.end() || was->second.name == level.name) {
                    continue;
                }
                const Changes::LevelChange change{{was->first, operation}, {was->second, level}};
                const SourcePosition source = m_programs.right->source(operation);
                if (!source || told.emplace(source.file, source.line, change.text()).second) {
                    m_changes.levels.push_back(change);
                }
            }
        }
    }

    void compareOperations() {
        for (const Side side : bothSides) {
            const Program& program = *m_programs[side];
            const auto& counterparts =
                side == Side::Left ? m_matching.inLater : m_matching.inEarlier;
            std::vector<OperationId>& own = m_changes.operations[side];
            std::ranges::copy_if(program.operations.ids(), std::back_inserter(own),
                                 [&](OperationId operation) {
                                     return !counterparts[operation] && isCode(program, operation);
                                 });
            std::ranges::stable_sort(own, std::greater(), [&](OperationId operation) {
                return weightOf(side, operation);
            });
        }
        for (const OperationId operation : m_matching.changed) {
            if (isCode(*m_programs.right, operation)) {
                m_changes.changed.push_back({m_matching.inEarlier[operation], operation});
            }
        }
        std::ranges::stable_sort(
            m_changes.changed, std::greater(), [&](const Both<OperationId>& pair) {
                const Both<std::uint64_t> weights{weightOf(Side::Left, pair.left),
                                                  weightOf(Side::Right, pair.right)};
                return std::pair(Changes::Amount{.values = weights}.distance(), weights.right);
            });
    }

    /// The largest amount that any measure gives an operation. The units differ, but all are costs.
    std::uint64_t weightOf(Side side, OperationId operation) const {
        std::uint64_t weight = 0;
        for (const Measure& measure : m_summaries[side].measures) {
            weight = std::max(weight, measure.values[operation]);
        }
        return weight;
    }

    static bool isCode(const Program& program, OperationId operation) {
        const OperationKind kind = program.operations[operation].kind;
        return kind != OperationKind::Declaration && kind != OperationKind::Annotation &&
               kind != OperationKind::Label;
    }

    Both<const Program*> m_programs;
    Both<Summary> m_summaries;
    Matching m_matching;
    Changes m_changes;
};

} // namespace

std::uint64_t Changes::Amount::distance() const {
    return std::max(values.left, values.right) - std::min(values.left, values.right);
}

std::string Changes::Amount::text() const {
    return amountText(values.left, unit) + " → " + amountText(values.right, unit);
}

std::string Changes::Amount::deltaText() const {
    const char* sign = values.right < values.left ? "−" : "+";
    std::string delta = sign + amountText(distance(), unit);
    if (values.left == 0 || values.right == 0 || values.right / 10 >= values.left) {
        return delta;
    }
    const double percent = 100 * static_cast<double>(distance()) / static_cast<double>(values.left);
    return percent < 0.5 ? delta : fmt::format("{}, {}{:.0f}%", delta, sign, percent);
}

std::string differenceText(const Both<const Program*>& programs, Both<OperationId> pair) {
    std::map<std::string, Both<std::string>> byTitle;
    for (const Side side : bothSides) {
        for (Property& property : propertiesWithoutNames(*programs[side], pair[side])) {
            byTitle[property.title][side] = std::move(property.text);
        }
    }
    std::string text;
    for (const auto& [title, values] : byTitle) {
        if (values.left != values.right) {
            text += fmt::format("{}{} {} → {}", text.empty() ? "" : "; ", title,
                                values.left.empty() ? "none" : values.left,
                                values.right.empty() ? "none" : values.right);
        }
    }
    return text;
}

std::vector<std::uint64_t> resampled(std::span<const std::uint64_t> curve, std::size_t width) {
    std::vector<std::uint64_t> heights;
    for (std::size_t column = 0; column < width; ++column) {
        const std::size_t first = column * curve.size() / width;
        const std::size_t last = std::max((column + 1) * curve.size() / width, first + 1);
        heights.push_back(std::ranges::max(curve.subspan(first, last - first)));
    }
    return heights;
}

Changes findChanges(const Both<std::shared_ptr<const Run>>& runs, const std::stop_token& stop) {
    auto later = std::async(wholeSummary, runs.right, stop);
    Summary earlier = wholeSummary(runs.left, stop);
    return ChangeFinder({runs.left->program.get(), runs.right->program.get()},
                        {std::move(earlier), later.get()})
        .find();
}

} // namespace fixscope

#include "core/run/results.h"

#include "core/analyses/ccp/constant_domain.h"
#include "core/analyses/framework/dense/member.h"
#include "core/analyses/registry.h"
#include "core/results/causes.h"
#include "core/results/causes_by_line.h"
#include "core/results/plain_summary.h"
#include "core/run/open_findings.h"
#include "core/support/error.h"
#include "core/support/set_text.h"
#include "core/support/text.h"

#include <algorithm>
#include <set>

namespace fixscope {
namespace {

/// Null for a script, and for an analysis that this version does not have.
const AnalysisInfo* builtInAnalysis(const Run& run) {
    const auto found = std::ranges::find_if(analyses(), [&](const AnalysisInfo* analysis) {
        return analysis->name == run.options.analysis && analysis->appliesTo(*run.program);
    });
    return found == analyses().end() ? nullptr : *found;
}

bool takeSameSteps(const Trace& left, const Trace& right) {
    return left.end() == right.end() &&
           std::ranges::equal(left.cells, right.cells, {}, &CellRecord::anchor,
                              &CellRecord::anchor) &&
           std::ranges::equal(
               left.updates, right.updates, [&](const Update& one, const Update& other) {
                   return one.cell == other.cell && one.rule->name == other.rule->name &&
                          (!one.cell || left.state(one.cell, one.after).name ==
                                            right.state(other.cell, other.after).name);
               });
}

/// Graver and then heavier findings come first. Those that weigh nothing keep the source's order.
auto importanceOf(const Program& program, const Finding& finding) {
    const auto [file, line, column] =
        finding.weight == 0 ? program.source(finding.operation) : SourcePosition();
    return std::tuple(finding.severity, ~finding.weight, file, line);
}

/// The options under which a check runs: the user's, as far as they fit another analysis.
RunOptions optionsFor(const AnalysisInfo& analysis, const RunOptions& shown) {
    if (shown.analysis == analysis.name) {
        return shown;
    }
    RunOptions options{std::string(analysis.name),
                       shown.rules == "upstream" ? "upstream" : "default"};
    options.specializations = shown.specializations;
    return options;
}

const dense::Problem* problemOf(const Run& run, CellId cell) {
    return dynamic_cast<const dense::Problem*>(run.trace.cells[cell].domain);
}

} // namespace

std::shared_ptr<const Run> withOwnLattices(const std::shared_ptr<const Run>& run,
                                           const std::stop_token& stop) {
    if (!run->isRecorded || builtInAnalysis(*run) == nullptr) {
        return run;
    }
    try {
        const auto fresh = solveAgain(*run, run->options, stop);
        return takeSameSteps(run->trace, fresh->trace) ? fresh : run;
    } catch (const InputError&) {
        return run;
    }
}

Summary summarise(const Run& run) {
    const AnalysisInfo* analysis =
        run.isRecorded || !run.trace.converged ? nullptr : builtInAnalysis(run);
    const Check* check = analysis == nullptr ? nullptr : analysis->check;
    check = check != nullptr && check->isFor(*run.program) ? check : nullptr;
    Summary summary;
    if (check != nullptr) {
        summary.findings = openFindings(run, *check);
        std::ranges::stable_sort(summary.findings, {}, [&](const Finding& finding) {
            return importanceOf(*run.program, finding);
        });
    }
    if (analysis != nullptr && analysis->summarise != nullptr) {
        analysis->summarise(run.history, summary);
    }
    completeSummary(run.history, check, summary);
    return summary;
}

std::vector<Cause> tellWhy(const Run& run, Question question) {
    const AnalysisInfo* analysis = run.isRecorded ? nullptr : builtInAnalysis(run);
    return tellWhy(run.history, analysis == nullptr ? nullptr : analysis->retell, question);
}

Membership tellMember(const Run& run, CellId cell, std::string_view member, Moment moment) {
    if (const dense::Problem* problem = problemOf(run, cell)) {
        auto [isMember, causes] = dense::explainMember(run.history, *problem, cell, member, moment);
        return {isMember, std::move(causes)};
    }
    const Domain& domain = *run.trace.cells[cell].domain;
    if (dynamic_cast<const ConstantDomain*>(&domain) != nullptr ||
        domain.report() == Domain::Report::WithCause ||
        domain.report() == Domain::Report::StateAlone) {
        throw InputError("the facts of this analysis are not sets, so they have no members");
    }
    // Any other set is followed through the causes that have the member too.
    const auto has = [&](Question question) {
        const std::string detail = run.trace.cells[question.cell].domain->detail(
            run.history.valueBefore(question.cell, question.horizon), ValueStyle::printed());
        return std::ranges::count(membersOf(detail), withoutSigil(member), withoutSigil) > 0;
    };
    Question question{cell, run.history.horizonAt(moment)};
    Membership membership{has(question), {}};
    for (std::set<std::pair<CellId, UpdateId>> seen;;) {
        const Answer answer = explain(run.history, question);
        if (!seen.insert(answer.key()).second) {
            return membership;
        }
        membership.causes.push_back({run.trace.cells[answer.cell].anchor.operation,
                                     inBrief(Narrator(run.history), answer, answer), answer.cell,
                                     answer.step});
        const auto next = std::ranges::find_if(answer.causes, has);
        if (next == answer.causes.end() || !membership.isMember) {
            return membership;
        }
        question = *next;
    }
}

std::vector<std::string> membersOf(const Run& run, CellId cell, Moment moment, std::size_t most) {
    const dense::Problem* problem = problemOf(run, cell);
    return problem == nullptr ? std::vector<std::string>()
                              : problem->members(run.history.valueAt(cell, moment), {}, most);
}

Findings findAll(const std::shared_ptr<const Run>& run, const std::stop_token& stop) {
    Findings findings;
    for (const AnalysisInfo* analysis : checkedAnalyses(*run->program)) {
        const RunOptions options = optionsFor(*analysis, run->options);
        const auto checked =
            options == run->options && !run->isRecorded ? run : solveAgain(*run, options, stop);
        if (checked->trace.converged) {
            findings.checked.push_back(analysis->check->subject);
            for (Finding& finding : openFindings(*checked, *analysis->check)) {
                findings.found.push_back({std::move(finding), checked});
            }
        }
    }
    std::ranges::stable_sort(findings.found, {}, [&](const RunFinding& each) {
        return importanceOf(*run->program, each.finding);
    });
    return findings;
}

SummaryTable tableOf(const Findings& findings) {
    using Type = SummaryTable::Column::Type;
    SummaryTable table("findings", "Findings",
                       {{"level", "Level", Type::Badge},
                        {"message", "Finding", Type::Prose},
                        {"code", "Code", Type::SourceLine},
                        {"kind", "Kind", Type::Code}});
    for (const auto& [finding, run] : findings.found) {
        const std::string_view level = severityName(finding.severity);
        table.add({finding.operation},
                  {Badge{level, level,
                         finding.severity == Severity::Warning ? Tone::Coarse : Tone::Partial},
                   finding.message, std::string(finding.kind)});
    }
    return table;
}

} // namespace fixscope

#include "tests/support/runs.h"

#include "core/analyses/registry.h"
#include "core/debug/facts.h"
#include "core/debug/narrator.h"
#include "core/debug/waiting.h"
#include "core/debug/why.h"
#include "core/open/open.h"
#include "core/support/error.h"
#include "core/support/system/file.h"
#include "tests/support/drawn_shader.h"
#include "tests/support/fixtures.h"

#include <filesystem>
#include <fmt/format.h>
#include <set>

namespace fixscope::test {

SharedRun runOnFile(std::string name, std::string bytes, const RunOptions& options) {
    return openInput({std::move(bytes), std::move(name), {}}, options).runs.front();
}

SharedRun runOn(std::string bytes, const RunOptions& options) {
    return openInput({std::move(bytes), "module", {}}, options).runs.front();
}

std::vector<SharedRun> runsOfEveryAnalysis() {
    std::set<std::filesystem::path> paths;
    for (const auto& entry :
         std::filesystem::directory_iterator(projectFile("resources/examples"))) {
        if (entry.path().filename() != "index.tsv") {
            paths.insert(entry.path());
        }
    }
    std::vector<SharedRun> modules{runOn(optimisticLoop), runOn(drawShader(7))};
    for (const auto& path : paths) {
        try {
            modules.push_back(openFile(path, {}, {}).runs.front());
        } catch (const InputError& error) {
            // Its reader may not be part of this build.
            qWarning("%s", error.describe(path).c_str());
        }
    }
    std::vector<SharedRun> runs;
    for (const SharedRun& module : modules) {
        for (const AnalysisInfo* analysis : analyses()) {
            for (const RuleSet& rules : analysis->ruleSets) {
                if (analysis->appliesTo(*module->program)) {
                    RunOptions options{std::string(analysis->name), std::string(rules.name)};
                    // Some rules climb for ever, and tests look at every step.
                    options.maxSteps = 400;
                    runs.push_back(solveAgain(*module, options));
                }
            }
        }
    }
    return runs;
}

std::string factsAt(const History& history, Moment moment) {
    std::string rows;
    forEachFact(history, moment, [&](const Fact& fact) {
        rows += fmt::format("{}\t{}\t{}\t{}\n", fact.scope, fact.id, fact.state, fact.detail);
    });
    return rows;
}

std::string sightAt(const Run& run, Moment moment) {
    const Trace& trace = run.trace;
    const Narrator narrator(run.history);
    std::string text = factsAt(run.history, moment);
    if (moment > 0) {
        // A stored lattice cuts a long value short in its own way, so sentences are compared in
        // parts.
        text += fmt::format("{} {} {}", narrator.tell(moment).empty(), narrator.tellQueued(moment),
                            trace.phaseOf(moment).name);
        for (const CellId read : trace.readsOf(moment)) {
            text += "\nread " + narrator.name(read);
        }
        for (const UpdateId id : trace.updatesOf(moment)) {
            const Update& update = trace.updates[id];
            text += fmt::format("\n{} {} {} {}", update.rule->name, update.rule->brief,
                                update.rule->sentence, update.about.value);
            for (const CellId cause : trace.causesOf(id)) {
                text += ' ' + narrator.name(cause);
            }
            if (!update.cell) {
                continue;
            }
            const Answer answer =
                explain(run.history, {update.cell, run.history.horizonAt(moment)});
            text += fmt::format("\n{} {} {} {}", narrator.value(update.cell, update.after, 500),
                                trace.breaksMonotonicity(update), answer.causes.size(),
                                answer.rule->name);
            for (const Link& link : trace.cells[update.cell].domain->links(update.after)) {
                text += fmt::format(" {}:{}:{}", link.operation.value, link.label, link.group);
            }
        }
    }
    std::multiset<std::string> waiting;
    for (const std::uint32_t position : Waiting(trace).at(moment, SIZE_MAX)) {
        const Visit& visit = trace.visits[position];
        waiting.insert(fmt::format("\nwaits {} {}", narrator.name(trace.tasks[visit.task].anchor),
                                   position < trace.end() ? narrator.tellOrigin(visit) : ""));
    }
    for (const std::string& line : waiting) {
        text += line;
    }
    return text;
}

CellId cellNamed(const History& history, std::string_view name) {
    const CellName wanted = CellName::parse(history.program(), name);
    for (const CellId cell : history.cellsOf(wanted.operation)) {
        if (wanted.names(history.trace(), cell)) {
            return cell;
        }
    }
    throw InputError("there is no cell " + std::string(name));
}

QString errorOf(const std::function<void()>& work) {
    try {
        work();
    } catch (const InputError& error) {
        return QString::fromStdString(error.describe("FILE"));
    }
    return "no error";
}

} // namespace fixscope::test

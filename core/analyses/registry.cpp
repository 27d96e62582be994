#include "core/analyses/registry.h"

#include "core/analyses/ccp/ccp.h"
#include "core/analyses/classic/available_expressions.h"
#include "core/analyses/classic/dominance.h"
#include "core/analyses/classic/intervals.h"
#include "core/analyses/classic/live_variables.h"
#include "core/analyses/classic/reaching_definitions.h"
#include "core/analyses/divergence/divergence.h"
#include "core/analyses/hlo/dataflow.h"
#include "core/analyses/hlo/liveness.h"
#include "core/analyses/hlo/memory/memory.h"
#include "core/analyses/script/script.h"
#include "core/analyses/tensorflow/resource_aliases.h"
#include "core/analyses/tensorflow/side_effects.h"
#include "core/ir/lookup.h"
#include "core/results/finding.h"
#include "core/support/error.h"
#include "core/support/system/file.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fixscope {
namespace {

constexpr std::array allAnalyses{
    &ccp::info,
    &divergence::info,
    &hlo_liveness::info,
    &hlo_dataflow::info,
    &hlo_memory::info,
    &side_effects::info,
    &resource_aliases::info,
    &live_variables::info,
    &reaching_definitions::info,
    &available_expressions::info,
    &dominance::info,
    &intervals::info,
};

void checkRules(const AnalysisInfo& analysis, std::string_view rules) {
    std::vector<std::string_view> names;
    std::ranges::transform(analysis.ruleSets, std::back_inserter(names), &RuleSet::name);
    if (std::ranges::find(names, rules) == names.end()) {
        throw InputError(fmt::format("{} has no rules named `{}`; it has {}", analysis.name, rules,
                                     fmt::join(names, ", ")));
    }
}

std::vector<FunctionId> chooseFunctions(const Program& program, std::string_view name) {
    const FunctionId first = name.empty() ? program.entryFunction() : findFunction(program, name);
    if (!first || program.functions[first].blocks.empty()) {
        throw InputError(name.empty() ? "no function in the module has a body"
                                      : fmt::format("the function `{}` has no body", name));
    }
    std::vector<FunctionId> chosen{first};
    for (const FunctionId function : program.functions.ids()) {
        if (name.empty() && function != first && !program.functions[function].blocks.empty()) {
            chosen.push_back(function);
        }
    }
    return chosen;
}

SolverSettings settingsFor(const Program& program, const RunOptions& options,
                           std::stop_token stop) {
    SolverSettings settings{options.order, options.maxSteps, std::move(stop)};
    // No set has more members than the program has operations, so no set grows this often. A user
    // who names a number of steps wants to see a climb go that far.
    if (options.maxSteps == SolverSettings::usualMaxSteps) {
        settings.maxChanges = 2000 + 2 * program.operations.size();
    }
    settings.choices = options.choices;
    const FunctionId scope =
        options.function.empty() ? FunctionId() : findFunction(program, options.function);
    for (const std::string& pin : options.pins) {
        settings.pins.push_back(Pin::parse(program, pin, scope));
    }
    return settings;
}

} // namespace

std::span<const AnalysisInfo* const> analyses() {
    return allAnalyses;
}

std::vector<const AnalysisInfo*> checkedAnalyses(const Program& program) {
    std::vector<const AnalysisInfo*> found;
    std::ranges::copy_if(allAnalyses, std::back_inserter(found), [&](const AnalysisInfo* analysis) {
        return analysis->check != nullptr && analysis->appliesTo(program) &&
               analysis->check->isFor(program);
    });
    return found;
}

const AnalysisInfo& findAnalysis(const Program& program, std::string_view name) {
    if (name.ends_with(".js") && script::info.appliesTo(program)) {
        return script::info;
    }
    std::vector<std::string_view> names;
    for (const AnalysisInfo* analysis : allAnalyses) {
        if (analysis->appliesTo(program)) {
            if (name.empty() || analysis->name == name || analysis->alias == name) {
                return *analysis;
            }
            names.push_back(analysis->name);
        }
    }
    throw InputError(fmt::format("there is no analysis `{}` for {}; there are {}", name,
                                 program.format().title, fmt::join(names, ", ")));
}

std::string scriptText(const RunOptions& options) {
    if (!options.namesScript() || !options.script.empty()) {
        return options.script;
    }
    try {
        return readFile(options.analysis);
    } catch (const InputError& error) {
        throw InputError(options.analysis, error.place(), error.what());
    }
}

Trace solve(const Program& program, const RunOptions& options, const std::stop_token& stop) {
    const AnalysisInfo& info = findAnalysis(program, options.analysis);
    checkRules(info, options.rules);
    const std::string script = scriptText(options);
    Solver solver(settingsFor(program, options, stop));
    const auto analysis =
        info.make(solver, {program, chooseFunctions(program, options.function), options.rules,
                           options.specializations, options.analysis, script, stop});
    return std::move(solver).run(*analysis);
}

} // namespace fixscope

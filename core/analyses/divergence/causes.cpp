#include "core/analyses/divergence/causes.h"

#include "core/analyses/divergence/rules.h"
#include "core/ir/execution_model.h"

#include <algorithm>
#include <fmt/format.h>
#include <ranges>

namespace fixscope {
namespace {

namespace rules = divergence;

enum class Where : std::uint8_t {
    Here,
    AtAbout,
    AtBranch, ///< At the end of the block that the conclusion is about.
};

/// In `text`, {0} is the name of the variable or function concerned and {1} is the mnemonic.
struct Wording {
    const Rule* rule;
    std::string_view text;
    Where where = Where::Here;
};

constexpr std::string_view partsHere = "invocations may go different ways at this branch";
constexpr std::string_view readsOwn = "each invocation has its own `{0}`";
constexpr std::string_view perPrimitive = "`{0}` may differ from one primitive to the next";

constexpr auto wordings = std::to_array<Wording>({
    {&rules::conditionRaises, partsHere, Where::AtBranch},
    {&rules::choosesPath, partsHere, Where::AtBranch},
    {&rules::choosesReturn, partsHere, Where::AtBranch},
    {&rules::opaqueBranch, partsHere, Where::AtBranch},
    {&rules::choosesIteration, "this branch may make invocations go round the loop differently",
     Where::AtBranch},
    {&rules::someLeave, "this branch may let only some invocations leave early", Where::AtBranch},
    {&rules::mayNotReconverge,
     "this branch is only partly uniform, so nothing promises that paths meet again inside it",
     Where::AtBranch},
    {&rules::notPromised,
     "control is only partly uniform here, so nothing promises that these paths meet again",
     Where::AtBranch},
    {&rules::calledFrom, "the function is called here", Where::AtAbout},
    {&rules::leftApart, "invocations may part inside `{0}`, and need not be together after it"},
    {&rules::someAreKilled, "`{0}` may discard only some invocations"},
    {&rules::stored, "`{0}` gets a value here that may differ"},
    {&rules::pathDecides, "`{0}` depends on which way an invocation came"},
    {&rules::leavesLoop, "`{0}` comes out of a loop that invocations may leave at different times"},
    {&rules::indexRaises, "the index into `{0}` may differ"},
    {&rules::readsInput, "`{0}` is an input, and each invocation has its own"},
    {&rules::builtInOwn, readsOwn},
    {&rules::readsOwn, readsOwn},
    {&rules::readsFlat, perPrimitive},
    {&rules::builtInPerPrimitive, perPrimitive},
    {&rules::builtInPerSubgroup, "`{0}` is the same only within a subgroup"},
    {&rules::readsWritable,
     "this shader also writes to `{0}`, so each invocation may read something different"},
    {&rules::readsEscaped, "what `{0}` holds cannot be followed"},
    {&rules::readsUnknown, "what `{0}` holds cannot be followed"},
    {&rules::atomic, "an atomic operation gives each invocation its own result"},
    {&rules::ownResult, "{1} may give each invocation its own result"},
    {&rules::opaque, "{1} is not a known instruction"},
    {&rules::sharedInGroup, "the result of {1} is the same only within a subgroup"},
    {&rules::sharedInQuad, "the result of {1} is the same only within a quad"},
    {&rules::runsApart, "invocations may run {1} in separate groups"},
    {&rules::callNotFollowed, "the call of `{0}` cannot be followed"},
    {&rules::fromOutside, "the function may be called in ways that cannot be followed"},
    {&rules::readsUnwritten,
     "`{0}` is not declared readonly, although this shader never writes to it"},
    {&rules::readsVolatile, "`{0}` is volatile, so each invocation may read something different"},
    {&rules::repacked,
     "a shader call before this may have moved the invocation to another subgroup"},
    {&rules::discardKills, "a discard that depends on this was compiled as a kill",
     Where::AtBranch},
    {&rules::continuesApart, "invocations that continue from here need not wait for the others",
     Where::AtBranch},
});

} // namespace

std::vector<Cause> inShaderTerms(const History& history, std::span<const Answer> answers) {
    const Program& program = history.program();
    const auto model = program.require<Parallel>().makeExecutionModel(false);
    const auto lineOf = [&](const Cause& cause) {
        const SourcePosition position = program.source(cause.operation);
        return position ? position.line : program.line(cause.operation);
    };
    std::vector<Cause> causes;
    for (const Answer& answer : answers) {
        // Only the two ends of a long chain are told.
        constexpr std::ptrdiff_t linksAtEachEnd = 100;
        if (&answer - answers.data() >= linksAtEachEnd &&
            &answers.back() - &answer >= linksAtEachEnd) {
            continue;
        }
        const auto* wording = std::ranges::find(
            wordings, answer.rule->name, [](const Wording& each) { return each.rule->name; });
        if (wording == wordings.end()) {
            continue;
        }
        const OperationId here = history.trace().cells[answer.cell].anchor.operation;
        const OperationId about =
            answer.update ? history.trace().updates[answer.update].about : OperationId();
        std::string name = about ? model->nameInSource(here, about) : program.id(here);
        if (name.empty() && wording->text.find("{0}") != std::string_view::npos) {
            if (!answer.causes.empty()) {
                continue;
            }
            name = program.id(about);
        }
        Cause cause{wording->where == Where::Here || !about ? here : about,
                    fmt::format(fmt::runtime(wording->text), name, program.mnemonic(here)),
                    answer.cell, answer.step};
        if (const BlockId block = program.operations[cause.operation].block;
            block && wording->where == Where::AtBranch) {
            cause.operation = program.terminator(block);
        }
        const FunctionId owner = about ? program.functionOf(about) : FunctionId();
        const bool isResult = owner && program.functions[owner].header == about;
        if (isResult && answer.rule->name == rules::stored.name) {
            cause.text = fmt::format("`{}` returns a value here that may differ", name);
        } else if (isResult && answer.rule->name == rules::pathDecides.name) {
            cause.text = fmt::format("the result of `{}` depends on which return is taken", name);
        }
        const auto repeats = [&](const Cause& earlier) {
            return earlier.text == cause.text && lineOf(earlier) == lineOf(cause);
        };
        if (std::ranges::none_of(std::span(causes).last(std::min<std::size_t>(causes.size(), 12)),
                                 repeats)) {
            causes.push_back(std::move(cause));
        }
    }
    return causes;
}

UpdateId FirstCauses::lastChange(CellId cell, UpdateId horizon) const {
    for (const UpdateId update : std::views::reverse(m_history.updatesBefore(cell, horizon))) {
        if (m_history.trace().updates[update].changed()) {
            return update;
        }
    }
    return {};
}

std::string FirstCauses::nameFor(CellId cell) {
    const Trace& trace = m_history.trace();
    std::vector<UpdateId> way;
    UpdateId end = lastChange(cell, m_history.horizonAt(trace.end()));
    while (end && !m_ends.contains(end.value)) {
        way.push_back(end);
        const UpdateId next =
            trace.causesOf(end).empty() ? UpdateId() : lastChange(trace.causesOf(end).front(), end);
        m_ends.emplace(end.value, end);
        end = next ? next : end;
    }
    if (!end) {
        return m_history.program().name(trace.cells[cell].anchor.operation);
    }
    end = m_ends[end.value];
    for (const UpdateId link : way) {
        m_ends[link.value] = end;
    }
    // A cause that never changed was divergent from the start, as a parameter may be.
    if (!trace.causesOf(end).empty()) {
        return m_history.program().name(trace.cells[trace.causesOf(end).front()].anchor.operation);
    }
    const OperationId operation = trace.cells[trace.updates[end].cell].anchor.operation;
    const std::string name =
        trace.updates[end].about ? m_model.nameInSource(operation, trace.updates[end].about) : "";
    return name.empty() ? m_history.program().mnemonic(operation) : name;
}

} // namespace fixscope

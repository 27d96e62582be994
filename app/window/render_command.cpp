#include "app/commands/open.h"
#include "app/window/commands.h"
#include "core/open/open.h"
#include "core/run/results.h"
#include "views/export/export.h"
#include "views/shell/document.h"
#include "views/widgets/text.h"

namespace fixscope {

ExitStatus renderCommand(const Invocation& invocation, Arranger& arranger) {
    const QString path = toQt(invocation.output);
    const bool isTable = namesTable(path);
    if (invocation.steps && invocation.steps->first > invocation.steps->second) {
        throw InputError("--steps must not end before it starts");
    }
    const Session session = openSession(invocation);
    const std::shared_ptr<const Run> run = session.runs.front();
    const auto within = [&](std::uint64_t step) {
        return static_cast<Moment>(std::min<std::uint64_t>(step, run->trace.end()));
    };
    const Moment moment = invocation.moment(run->trace);
    const Moments moments = invocation.steps ? Moments{within(invocation.steps->first),
                                                       within(invocation.steps->second)}
                                             : Moments{isTable ? 0 : moment, moment};
    const OutputPolicy policy = outputPolicyFor(*run, invocation.file, invocation.force);
    if (isTable) {
        exportTable(*run, moments, path, policy);
    } else {
        // As in the window, the result speaks of source lines, and steps of instructions.
        const bool isResult = moments.first == run->trace.end();
        const bool isPlain = !isResult || invocation.showsInstructions;
        SceneRequest request{run, {findGraphKind(run->history, invocation.graph)}};
        request.summary = isResult ? std::make_shared<const Summary>(summarise(*run)) : nullptr;
        request.options.function = startingFunction(*run);
        request.options.showsSource =
            !isPlain && speaksOfLines(*run) && hasSourceLines(*run, request.options.function);
        request.options.hidesPlumbing = !isPlain;
        request.opensAll = invocation.expandAll;
        request.isWhole = true;
        const Theme theme(invocation.theme == "dark");
        exportPictures(Scene(request, nullptr, theme.characterWidth, arranger), theme, moments,
                       path, policy);
    }
    return reportEnding(invocation.file, run->history);
}

} // namespace fixscope

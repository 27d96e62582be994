#include "core/teaching/scene.h"

#include "core/debug/narrator.h"
#include "core/solver/cell_name.h"
#include "core/support/error.h"
#include "core/teaching/prediction.h"

#include <charconv>
#include <fmt/format.h>

namespace fixscope {
namespace {

CellId cellNamed(const History& history, std::string_view text) {
    const CellName name = CellName::parse(history.program(), text);
    for (const CellId cell : history.cellsOf(name.operation)) {
        if (name.names(history.trace(), cell)) {
            return cell;
        }
    }
    throw InputError(fmt::format("this analysis has no fact `{}`", text));
}

/// The cell and the value in `CELL is VALUE`. The value may be left out.
std::pair<CellId, std::string_view> claimIn(const History& history, std::string_view text) {
    const std::size_t verb = text.find(" is ");
    return {cellNamed(history, text.substr(0, verb)),
            verb == std::string_view::npos ? "" : text.substr(verb + 4)};
}

void findMoment(const History& history, std::string_view text, LessonScene& scene) {
    const Trace& trace = history.trace();
    if (text == "start" || text == "end") {
        scene.moment = text == "end" ? trace.end() : 0;
        return;
    }
    if (text.starts_with("step ")) {
        const char* end = text.data() + text.size();
        const auto [last, error] = std::from_chars(text.data() + 5, end, scene.moment);
        if (error != std::errc() || last != end || scene.moment > trace.end()) {
            throw InputError(fmt::format("the run has the steps 0 to {}", trace.end()));
        }
        return;
    }
    if (text.starts_with("rule ")) {
        for (const Update& update : trace.updates) {
            if (update.rule->name == text.substr(5)) {
                scene.moment = update.step;
                scene.cell = update.cell;
                return;
            }
        }
        throw InputError(fmt::format("no step of the run uses the {}", text));
    }
    if (text.find(" is ") == std::string_view::npos) {
        throw InputError("a moment is `start`, `end`, `step N`, `rule NAME` or `FACT is VALUE`");
    }
    const auto [cell, value] = claimIn(history, text);
    for (const UpdateId id : history.updatesOf(cell)) {
        const Update& update = trace.updates[id];
        if (update.changed() && judge(*trace.cells[cell].domain, update.after, value).isRight) {
            scene.moment = update.step;
            scene.cell = cell;
            return;
        }
    }
    throw InputError(fmt::format("no step makes it true that {}", text));
}

void findSelection(const History& history, std::string_view text, LessonScene& scene) {
    const auto [cell, claimed] = claimIn(history, text);
    const Value value = history.valueAt(cell, scene.moment);
    const Domain& domain = *history.trace().cells[cell].domain;
    if (!claimed.empty() && !judge(domain, value, claimed).isRight) {
        throw InputError(fmt::format("at step {}, {} is {}", scene.moment,
                                     Narrator(history).name(cell),
                                     domain.text(value, ValueStyle::upTo(200))));
    }
    scene.cell = cell;
}

std::string withNumbers(std::string text, Moment moment, Moment end) {
    for (const auto& [mark, number] :
         {std::pair<std::string_view, Moment>{"{step}", moment}, {"{steps}", end}}) {
        for (std::size_t found = 0; (found = text.find(mark, found)) != std::string::npos;) {
            text.replace(found, mark.size(), std::to_string(number));
        }
    }
    return text;
}

} // namespace

LessonScene findScene(const Lesson& lesson, const LessonPage& page, const History& history) {
    LessonScene scene;
    std::size_t line = page.at.line;
    try {
        findMoment(history, page.at.text, scene);
        if (!page.select.text.empty()) {
            line = page.select.line;
            findSelection(history, page.select.text, scene);
        }
        if (page.asks() && !cellToPredict(history, scene.moment, scene.cell)) {
            throw InputError(fmt::format("the page `{}` has an answer, but its step concludes "
                                         "nothing that could be predicted",
                                         page.title));
        }
    } catch (const InputError& error) {
        throw InputError(lesson.path, {line, 1}, error.what());
    }
    scene.text = withNumbers(page.text, scene.moment, history.trace().end());
    scene.answer = withNumbers(page.answer, scene.moment, history.trace().end());
    return scene;
}

} // namespace fixscope

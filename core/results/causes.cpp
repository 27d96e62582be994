#include "core/results/causes.h"

#include "core/results/causes_by_line.h"
#include "core/results/unit.h"

#include <algorithm>
#include <set>

namespace fixscope {
namespace {

constexpr std::size_t mostLinksOfFinding = 6;
constexpr std::size_t mostRowsOfWhy = 9;
/// A module may have many findings, so the search from each is bounded.
constexpr std::size_t longestSearch = 1000;

/// The answers met by always asking after the first cause.
std::vector<Answer> firstCauses(const History& history, Question question) {
    std::vector<Answer> answers;
    for (std::set<std::pair<CellId, UpdateId>> seen; answers.size() < longestSearch;) {
        Answer answer = explain(history, question);
        if (!seen.insert(answer.key()).second) {
            break;
        }
        answers.push_back(std::move(answer));
        if (answers.back().causes.empty()) {
            break;
        }
        question = answers.back().causes.front();
    }
    return answers;
}

/// The two ends say the most: what happened here, and where it began.
std::size_t dropMiddle(std::vector<Cause>& causes, std::size_t most) {
    const std::size_t dropped = causes.size() - std::min(causes.size(), most);
    if (dropped > 0) {
        causes.erase(causes.begin() + static_cast<std::ptrdiff_t>(most) - 2, causes.end() - 2);
    }
    return dropped;
}

/// An analysis may say several things of one line. They make one row.
std::vector<Cause> joinLines(const Program& program, std::vector<Cause> causes) {
    std::vector<Cause> rows;
    for (Cause& cause : causes) {
        const SourcePosition here = program.source(cause.operation);
        const SourcePosition above =
            rows.empty() ? SourcePosition() : program.source(rows.back().operation);
        if (here && here.line == above.line && here.file == above.file && !cause.position) {
            // The last thing said is nearest to the origin, so it replaces any between.
            std::string& text = rows.back().text;
            text = text.substr(0, text.find(", because ")) + ", because " + cause.text;
        } else {
            rows.push_back(std::move(cause));
        }
    }
    return rows;
}

} // namespace

std::vector<Cause> tellWhy(const History& history, Reteller retell, Question question) {
    std::vector<Cause> causes;
    if (retell != nullptr) {
        causes = joinLines(history.program(), retell(history, firstCauses(history, question)));
    }
    if (causes.empty()) {
        causes = causesByLine(history, question);
    }
    // An analysis leaves out a line that only passes a fact along, but the line in question stays.
    const Answer root = explain(history, question);
    const OperationId operation = history.trace().cells[root.cell].anchor.operation;
    if (const SourcePosition source = history.program().source(operation);
        source && !causes.front().position &&
        source.line != history.program().source(causes.front().operation).line) {
        const Narrator narrator(history, Narrator::Terms::Source);
        causes.insert(causes.begin(),
                      {operation,
                       narrator.name(root.cell) + " is " + narrator.value(root.cell, root.value),
                       root.cell, root.step});
    }
    if (causes.size() > mostRowsOfWhy) {
        const std::size_t dropped = dropMiddle(causes, mostRowsOfWhy - 1);
        causes.insert(causes.end() - 2,
                      {{}, "and so on, through " + countOf(dropped, "more cause")});
    }
    return causes;
}

std::vector<Cause> causeChain(const History& history, Reteller retell, const Finding& finding) {
    if (!finding.cause) {
        return {};
    }
    const Question question{finding.cause, history.horizonAt(history.trace().end())};
    const std::vector<Answer> chain = firstCauses(history, question);
    std::vector<Cause> causes = retell == nullptr ? std::vector<Cause>() : retell(history, chain);
    for (const Answer& answer : retell == nullptr ? std::span(chain) : std::span<const Answer>()) {
        causes.push_back(
            {history.trace().cells[answer.cell].anchor.operation, {}, answer.cell, answer.step});
    }
    dropMiddle(causes, mostLinksOfFinding);
    for (Cause& cause : causes) {
        if (cause.text.empty()) {
            const Answer& answer = *std::ranges::find(chain, cause.cell, &Answer::cell);
            cause.text = inBrief(Narrator(history), answer, answer);
        }
    }
    return causes;
}

} // namespace fixscope

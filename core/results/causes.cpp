#include "core/results/causes.h"

#include "core/debug/narrator.h"
#include "core/debug/why.h"

#include <set>

namespace fixscope {
namespace {

constexpr std::size_t longestChain = 6;
/// A module may have many findings, so the search from each is bounded. One that is retold goes
/// further, because most of its links are left out.
constexpr std::size_t longestSearch = 32;
constexpr std::size_t longestRetoldSearch = 1000;

/// The answers met by always asking after the first cause.
std::vector<Answer> firstCauses(const History& history, CellId cell, std::size_t limit) {
    std::vector<Answer> answers;
    std::set<std::pair<CellId, UpdateId>> seen;
    for (Question question{cell, history.horizonAt(history.trace().end())};;) {
        Answer answer = explain(history, question);
        if (!seen.insert(answer.key()).second) {
            return answers;
        }
        answers.push_back(std::move(answer));
        if (answers.back().causes.empty() || answers.size() == limit) {
            return answers;
        }
        question = answers.back().causes.front();
    }
}

Cause inBrief(const History& history, const Answer& answer) {
    const Narrator narrator(history);
    return {history.trace().cells[answer.cell].anchor.operation,
            narrator.name(answer.cell) + " is " + narrator.value(answer.cell, answer.value) + ": " +
                narrator.fill(answer.rule->brief, answer.cell, answer.update)};
}

/// The two ends say the most: what happened here, and where it began.
template <typename Link>
void dropMiddle(std::vector<Link>& links) {
    if (links.size() > longestChain) {
        links.erase(links.begin() + longestChain - 2, links.end() - 2);
    }
}

} // namespace

std::vector<Cause> causeChain(const History& history, Reteller retell, const Finding& finding) {
    if (!finding.cause) {
        return {};
    }
    std::vector<Cause> causes;
    if (retell != nullptr) {
        causes = retell(history, firstCauses(history, finding.cause, longestRetoldSearch));
        dropMiddle(causes);
        return causes;
    }
    std::vector<Answer> answers = firstCauses(history, finding.cause, longestSearch);
    dropMiddle(answers);
    causes.reserve(answers.size());
    for (const Answer& answer : answers) {
        causes.push_back(inBrief(history, answer));
    }
    return causes;
}

} // namespace fixscope

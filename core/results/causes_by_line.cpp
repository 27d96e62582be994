#include "core/results/causes_by_line.h"

#include "core/ir/source_names.h"
#include "core/results/unit.h"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

namespace fixscope {
namespace {

constexpr std::size_t mostAnswersWalked = 5000;
/// This many instructions in a row that only pass a fact along are folded into one row.
constexpr std::size_t shortestFold = 3;

/// The answers about one line, in the order in which they were met.
struct LineOfCauses {
    std::vector<Answer> answers;
    /// Each of them has one cause that matters, which is in the same state.
    bool isPlain = true;
};

class CauseWalk {
public:
    explicit CauseWalk(const History& history)
        : m_history(history), m_trace(history.trace()), m_program(history.program()),
          m_narrator(history, Narrator::Terms::Source) {}

    std::vector<Cause> tell(Question root) {
        walk(root);
        std::vector<Cause> causes;
        for (auto line = m_lines.begin(); line != m_lines.end();) {
            const bool mayFold =
                line != m_lines.begin() && !m_program.source(operationOf(line->answers.front()));
            const auto end =
                mayFold ? std::find_if_not(line, m_lines.end(), std::mem_fn(&LineOfCauses::isPlain))
                        : line;
            const auto length = static_cast<std::size_t>(end - line);
            causes.push_back(rowFor(*line));
            if (length >= shortestFold) {
                causes.back().text +=
                    ", and so on through " + countOf(length - 1, "more instruction");
            }
            line = length >= shortestFold ? end : line + 1;
        }
        return causes;
    }

private:
    OperationId operationOf(const Answer& answer) const {
        return m_trace.cells[answer.cell].anchor.operation;
    }
    Tone toneOf(Question question) const {
        return m_trace.state(question.cell, m_history.valueBefore(question.cell, question.horizon))
            .tone;
    }

    /// One cause at the top of its lattice is enough to put a fact there. Otherwise all count, but
    /// for literals, and for the blocks and edges that merely run.
    std::vector<Question> causesThatMatter(const Answer& answer) const {
        const Tone tone = m_trace.state(answer.cell, answer.value).tone;
        const bool isAboutControl =
            m_trace.cells[answer.cell].anchor.kind != Anchor::Kind::Operation;
        std::vector<Question> causes;
        for (const Question& cause : answer.causes) {
            if (tone == Tone::Coarse && toneOf(cause) == Tone::Coarse) {
                return {cause};
            }
            const Anchor& anchor = m_trace.cells[cause.cell].anchor;
            const bool merelyRuns = anchor.kind != Anchor::Kind::Operation &&
                                    toneOf(cause) == Tone::Precise && !m_trace.isMain(cause.cell) &&
                                    (!isAboutControl || tone != Tone::Precise);
            const Operation& operation = m_program.operations[anchor.operation];
            if (!merelyRuns && (operation.kind != OperationKind::Constant || operation.block)) {
                causes.push_back(cause);
            }
        }
        return causes;
    }

    void walk(Question root) {
        std::set<std::pair<CellId, UpdateId>> seen;
        std::map<std::pair<std::string_view, std::uint32_t>, std::size_t> sourceLines;
        std::map<OperationId, std::size_t> instructions;
        for (std::vector<Question> pending{root};
             !pending.empty() && seen.size() < mostAnswersWalked;) {
            const Question question = pending.back();
            pending.pop_back();
            Answer answer = explain(m_history, question);
            if (!seen.insert(answer.key()).second) {
                continue;
            }
            const std::vector<Question> causes = causesThatMatter(answer);
            pending.insert(pending.end(), causes.rbegin(), causes.rend());
            const SourcePosition source = m_program.source(operationOf(answer));
            const std::size_t number =
                source
                    ? sourceLines.try_emplace({source.file, source.line}, m_lines.size())
                          .first->second
                    : instructions.try_emplace(operationOf(answer), m_lines.size()).first->second;
            m_lines.resize(std::max(m_lines.size(), number + 1));
            m_lines[number].isPlain &= causes.size() == 1 && toneOf(causes[0]) == toneOf(question);
            m_lines[number].answers.push_back(std::move(answer));
        }
    }

    /// A fact at the top got there through the last thing on its line. Any other is the work of the
    /// first thing that computes.
    Cause rowFor(const LineOfCauses& line) const {
        const Answer& subject = line.answers.front();
        const auto computes = [&](const Answer& answer) {
            const Anchor& anchor = m_trace.cells[answer.cell].anchor;
            const bool joinsContexts = anchor.context == 0 && !answer.causes.empty() &&
                                       m_trace.cells[answer.causes[0].cell].anchor.context != 0;
            return !joinsContexts && !mentionOf(m_program, anchor.operation);
        };
        const bool isTop = m_trace.state(subject.cell, subject.value).tone == Tone::Coarse;
        const auto found =
            isTop ? line.answers.end() : std::ranges::find_if(line.answers, computes);
        const Answer& reason = found == line.answers.end() ? line.answers.back() : *found;
        return {operationOf(subject), inBrief(m_narrator, subject, reason), subject.cell,
                subject.step};
    }

    const History& m_history;
    const Trace& m_trace;
    const Program& m_program;
    Narrator m_narrator;
    std::vector<LineOfCauses> m_lines;
};

} // namespace

std::string inBrief(const Narrator& narrator, const Answer& subject, const Answer& reason) {
    return narrator.name(subject.cell) + " is " + narrator.value(subject.cell, subject.value) +
           ": " + narrator.fill(reason.rule->brief, reason.cell, reason.update);
}

std::vector<Cause> causesByLine(const History& history, Question question) {
    return CauseWalk(history).tell(question);
}

} // namespace fixscope

#include "app/commands/commands.h"
#include "app/commands/open.h"
#include "core/debug/facts.h"
#include "core/debug/mentions.h"
#include "core/debug/narrator.h"
#include "core/ir/lookup.h"
#include "core/results/table_text.h"
#include "core/run/results.h"
#include "core/run/sources.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>
#include <fmt/format.h>
#include <set>

namespace fixscope {
namespace {

/// Without source, a tree of causes is printed whole if it has no more rows than this.
constexpr std::size_t shortTree = 30;
constexpr std::size_t mostHoldingsTold = 8;
constexpr std::size_t longestCode = 100;

/// A fact to explain.
struct Topic {
    CellId cell;
    /// Its first words: "`x`, as assigned at a.frag:6,". Empty for the fact's own name.
    std::string subject = {};
};

bool isShort(const History& history, Question root) {
    std::set<std::pair<CellId, UpdateId>> explained;
    std::vector<Question> rows{root};
    for (std::size_t row = 0; row < rows.size() && rows.size() <= shortTree; ++row) {
        if (const Answer answer = explain(history, rows[row]);
            explained.insert(answer.key()).second) {
            rows.insert(rows.end(), answer.causes.begin(), answer.causes.end());
        }
    }
    return rows.size() <= shortTree;
}

class WhyPrinter {
public:
    WhyPrinter(const Invocation& invocation, const Run& run)
        : m_invocation(invocation), m_run(run), m_program(*run.program),
          m_moment(invocation.moment(run.trace)), m_lines(sourceLinesOf(run)),
          m_scope(run.options.function.empty() ? FunctionId()
                                               : findFunction(m_program, run.options.function)) {}

    void print() {
        std::vector<Topic> topics = topicsOfLine();
        const auto mentions = topics.empty() ? findMentions(m_program, m_invocation.id, m_scope)
                                             : std::vector<OperationId>();
        topics = topics.empty() ? topicsOfVariable(mentions) : topics;
        if (topics.empty() && printLiterals(mentions)) {
            return;
        }
        topics = topics.empty() ? topicsOfName() : topics;
        for (std::size_t number = 0; const Topic& topic : topics) {
            fmt::print("{}", number++ == 0 ? "" : "\n");
            if (number > mostHoldingsTold && !topic.subject.empty()) {
                return fmt::print("… and {} more. Name one as SOURCE:LINE.\n",
                                  topics.size() - mostHoldingsTold);
            }
            m_invocation.member.empty() ? printFact(topic) : printMember(topic);
        }
    }

private:
    std::string placeOf(OperationId operation) const {
        return placeText(m_program, operation, m_run.input->path);
    }

    /// Empty unless the id is written SOURCE:LINE. Each outcome of the line is a topic.
    std::vector<Topic> topicsOfLine() const {
        const std::vector<OperationId> operations =
            findLine(m_program, m_invocation.id, m_run.input->path);
        std::vector<Topic> topics;
        for (const LineMention& mention : mentionsIn(m_run.history, operations)) {
            if (mention.isOutcome) {
                topics.push_back({mention.highestAt(m_run.history, m_moment)});
            }
        }
        if (topics.empty() && !operations.empty()) {
            const CellId cell = cellToExplain(m_run.history, operations.back(), m_moment);
            if (!cell) {
                throw InputError("this analysis has no fact about " + m_invocation.id);
            }
            topics.push_back({cell});
        }
        return topics;
    }

    /// A literal that is assigned and never read has no fact. Returns whether there was one.
    bool printLiterals(std::span<const OperationId> mentions) const {
        bool hasAny = false;
        for (const OperationId operation : mentions) {
            const Mention mention = *mentionOf(m_program, operation);
            if (m_program.operations[mention.value].kind == OperationKind::Constant) {
                fmt::print("`{}`, as assigned at {}, is the literal {}.\n", mention.name,
                           placeOf(operation), m_program.name(mention.value));
                hasAny = true;
            }
        }
        return hasAny;
    }

    /// A variable stands for what it holds.
    std::vector<Topic> topicsOfVariable(std::span<const OperationId> mentions) const {
        std::vector<Topic> topics;
        for (const auto& [operation, cell, kind] : holdingsOf(m_run.history, mentions, m_moment)) {
            const std::string name = mentionOf(m_program, operation)->name;
            const bool meets = m_program.isImplicit(operation);
            topics.push_back(
                {cell, fmt::format("`{}`, {} {},", name.empty() ? m_invocation.id : name,
                                   meets                         ? "where its assignments meet in"
                                   : kind == Mention::Kind::Read ? "as read at"
                                                                 : "as assigned at",
                                   meets ? m_program.name(m_program.label(
                                               m_program.operations[operation].block))
                                         : placeOf(operation))});
        }
        return topics;
    }

    std::vector<Topic> topicsOfName() const {
        const CellName name = CellName::parse(m_program, m_invocation.id, m_scope);
        std::vector<Topic> topics;
        for (const CellId cell : m_run.history.cellsOf(name.operation)) {
            if (name.part.empty() || name.names(m_run.trace, cell)) {
                topics.push_back({cell});
            }
        }
        // The cells of calling contexts, and scaffolding, come up among the causes of the others.
        const auto isBackground = [&](const Topic& topic) {
            const CellRecord& record = m_run.trace.cells[topic.cell];
            return record.anchor.context != 0 || record.domain->report() == Domain::Report::Nothing;
        };
        if (!std::ranges::all_of(topics, isBackground)) {
            std::erase_if(topics, isBackground);
        }
        if (topics.empty()) {
            throw InputError("this analysis has no fact about " + m_program.name(name.operation) +
                             name.part);
        }
        return topics;
    }

    void printFact(const Topic& topic) {
        const Question question{topic.cell, m_run.history.horizonAt(m_moment)};
        const Answer answer = explain(m_run.history, question);
        const bool hasSource = !m_program.sourceFiles().empty();
        const Narrator narrator(m_run.history, hasSource ? Narrator::Terms::Source
                                                         : Narrator::Terms::Instructions);
        const std::string value = narrator.value(topic.cell, answer.value, 200);
        const std::vector<Cause> causes =
            m_invocation.showsInstructions ? std::vector<Cause>() : tellWhy(m_run, question);
        const bool isInSequence = std::ranges::any_of(
            causes, [](const Cause& cause) { return cause.position.has_value(); });
        if (m_invocation.showsInstructions ||
            (!hasSource && !isInSequence && isShort(m_run.history, question))) {
            if (!topic.subject.empty()) {
                fmt::print("{} is {}.\n", topic.subject, value);
            }
            return printWhy(m_run.history, question);
        }
        fmt::print("{} is {}.\n\n",
                   topic.subject.empty() ? narrator.name(topic.cell) : topic.subject, value);
        printCauses(causes);
    }

    void printMember(const Topic& topic) {
        const Membership membership = tellMember(m_run, topic.cell, m_invocation.member, m_moment);
        fmt::print("`{}` is {}in the set at {}.\n\n", m_invocation.member,
                   membership.isMember ? "" : "not ", Narrator(m_run.history).name(topic.cell));
        printCauses(membership.causes);
    }

    void printCauses(std::span<const Cause> causes) {
        for (const Cause& cause : causes) {
            const std::string text =
                oneLine(cause.text) + (cause.position    ? fmt::format(" [at {}]", *cause.position)
                                       : cause.step == 0 ? ""
                                                         : fmt::format(" [step {}]", cause.step));
            const std::string_view code = cause.operation ? m_lines.of(cause.operation) : "";
            if (!cause.operation) {
                fmt::print("    {}\n", text);
            } else if (code.empty()) {
                fmt::print("{}: {}\n", placeOf(cause.operation), text);
            } else {
                fmt::print("{}: {}\n    {}\n", placeOf(cause.operation), oneLine(code, longestCode),
                           text);
            }
        }
    }

    const Invocation& m_invocation;
    const Run& m_run;
    const Program& m_program;
    Moment m_moment;
    SourceLines m_lines;
    FunctionId m_scope;
};

} // namespace

ExitStatus whyCommand(const Invocation& invocation) {
    const auto run = withOwnLattices(openSession(invocation).runs.front());
    WhyPrinter(invocation, *run).print();
    return reportEnding(invocation.file, run->history);
}

} // namespace fixscope

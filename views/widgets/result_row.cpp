#include "views/widgets/result_row.h"

#include "views/widgets/text.h"

#include <QRegularExpression>
#include <algorithm>

namespace fixscope {
namespace {

/// Which state is the commonest shows well enough in this many cells, evenly spread.
constexpr std::uint32_t cellsSampled = 20'000;

} // namespace

bool outranks(const Callout& one, const Callout& other) {
    return std::tie(one.isAlarm, one.tone) > std::tie(other.isAlarm, other.tone);
}

Chip chipOf(const Callout& callout) {
    return {(callout.isAlarm ? "▲ " : "") + toQt(callout.text), callout.tone, {}, callout.isAlarm};
}

ResultRows::ResultRows(const History& history, const Summary& summary)
    : m_history(history), m_dropsDetails(!summary.measures.empty()) {
    const Trace& trace = history.trace();
    std::map<std::pair<std::string_view, Tone>, std::size_t> counts;
    std::size_t total = 0;
    for (std::uint32_t index = 0; index < trace.cells.size();
         index += 1 + trace.cells.size() / cellsSampled) {
        const CellId cell(index);
        const Anchor& anchor = trace.cells[cell].anchor;
        // A literal is its own fact, and has no chip.
        if (trace.isMain(cell) && anchor.context == 0 &&
            history.program().operations[anchor.operation].block) {
            const State& state = trace.state(cell, trace.finalValues[cell]);
            ++counts[{state.name, state.tone}];
            ++total;
        }
    }
    for (const auto& [state, count] : counts) {
        if (2 * count > total) {
            std::tie(m_commonState, m_commonTone) = state;
        }
    }
    for (const Callout& callout : summary.callouts) {
        m_callouts.emplace(callout.operation, &callout);
    }
}

bool ResultRows::isCommon(CellId cell) const {
    const Trace& trace = m_history.trace();
    const Value value = trace.finalValues[cell];
    return trace.state(cell, value).name == m_commonState &&
           (m_dropsDetails || !trace.cells[cell].domain->hasDetail(value));
}

bool ResultRows::isInked(Tone tone) const {
    // Where a fact is reported with its cause, the news is that it rose. Elsewhere it is a precise
    // value.
    const bool risesFromCauses =
        m_history.trace().mainDomain().report() == Domain::Report::WithCause;
    return risesFromCauses ? tone > Tone::Precise : tone == Tone::Precise && tone != m_commonTone;
}

const Callout* ResultRows::callout(OperationId operation, bool isLine) const {
    const Callout* best = nullptr;
    for (auto [entry, end] = m_callouts.equal_range(operation); entry != end; ++entry) {
        if ((isLine || !entry->second->isAboutLine) &&
            (best == nullptr || outranks(*entry->second, *best))) {
            best = entry->second;
        }
    }
    return best;
}

Row ResultRows::row(OperationId operation) const {
    Row row = rowOf(m_history, operation, m_history.trace().end(),
                    [&](CellId cell) { return !isCommon(cell); });
    if (const Callout* own = callout(operation, false)) {
        row.chips.push_back(chipOf(*own));
    }
    return row;
}

std::vector<Token> sourceTokens(std::string_view text) {
    static const QRegularExpression lexemes(
        R"re((?<literal>"[^"]*"|\b(?:\d[\w.]*|true|false)\b\.?))re"
        R"re(|(?<keyword>\b(?:if|else|for|while|do|switch|case|default|break|continue|return)re"
        R"re(|discard|struct|const|static|uniform|in|out|inout|shared|def|class|with|import|void)re"
        R"re(|char|long|unsigned|(?:bool|u?int|float|half|double|[biud]?vec|mat)\d?(?:x\d)?)\b))re"
        R"re(|(?<name>\w+)|[^\w"]{1,8}|")re",
        QRegularExpression::UseUnicodePropertiesOption);
    std::vector<Token> tokens;
    for (const auto& match : lexemes.globalMatch(toQt(text))) {
        tokens.push_back({match.hasCaptured("keyword")   ? TokenKind::Opcode
                          : match.hasCaptured("literal") ? TokenKind::Literal
                          : match.hasCaptured("name")    ? TokenKind::Name
                                                         : TokenKind::Plain,
                          match.captured().toStdString()});
    }
    return tokens;
}

} // namespace fixscope

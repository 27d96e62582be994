#include "views/source/source_facts.h"

#include "views/shell/document.h"
#include "views/widgets/result_row.h"
#include "views/widgets/text.h"

#include <QRegularExpression>
#include <QTextBlock>

namespace fixscope {
namespace {

constexpr std::size_t chipsOnALine = 2;
/// Of the operations on a line, only this many are asked about their blocks and breakpoints.
constexpr std::size_t operationsAsked = 64;

} // namespace

std::uint32_t numberOf(const QTextBlock& block) {
    return static_cast<std::uint32_t>(block.blockNumber() + 1);
}

std::span<const OperationId> SourceFacts::firstOperationsOn(std::uint32_t line) const {
    const std::span<const OperationId> all = m_file.operationsOn(line);
    return all.first(std::min(all.size(), operationsAsked));
}

std::uint32_t SourceFacts::lineOf(OperationId operation) const {
    if (!operation) {
        return 0;
    }
    const Program& program = m_document.program();
    const std::uint32_t line = m_file.kind == SourceFile::Kind::Listing
                                   ? program.line(operation)
                                   : program.source(operation).line;
    return std::ranges::binary_search(m_file.operationsOn(line), operation) ? line : 0;
}

const SourceFacts::Line& SourceFacts::line(const QTextBlock& block) const {
    const auto [entry, isNew] = m_lines.try_emplace(block.blockNumber());
    Line& line = entry->second;
    if (!isNew) {
        return line;
    }
    line.mentions = mentionsIn(m_document.history(), m_file.operationsOn(numberOf(block)));
    if (m_file.kind == SourceFile::Kind::Listing) {
        return line;
    }
    // Each run of names and dots goes to the mention that spells the most of it. What is assigned
    // comes first in a line, so it takes the first of its name.
    static const QRegularExpression paths(R"(//.*|[A-Za-z_][\w.]*)");
    std::vector<bool> isPlaced(line.mentions.size());
    for (const QRegularExpressionMatch& path : paths.globalMatch(block.text())) {
        std::optional<std::pair<int, std::size_t>> best;
        for (std::size_t number = 0; number < line.mentions.size(); ++number) {
            const LineMention& mention = line.mentions[number];
            const QString name = toQt(mention.name);
            const bool isWhole = (path.captured() + '.').startsWith(name + '.');
            const bool sharesStart = path.captured().section('.', 0, 0) == name.section('.', 0, 0);
            const int fit = (isWhole ? 2 : 0) + (mention.isOutcome && !isPlaced[number] ? 1 : 0);
            if (sharesStart && (!mention.isOutcome || !isPlaced[number]) &&
                (!best || fit > best->first)) {
                best = {fit, number};
            }
        }
        if (best) {
            isPlaced[best->second] = true;
            line.occurrences.push_back({static_cast<int>(path.capturedStart()),
                                        static_cast<int>(path.capturedLength()), best->second});
        }
    }
    return line;
}

Chip SourceFacts::chipFor(const LineMention& mention) const {
    const History& history = m_document.history();
    const Moment moment = m_document.cursor();
    const CellId highest = mention.highestAt(history, moment);
    const std::vector<Chip> own =
        chipsOf(history, history.trace().cells[highest].anchor.operation, moment);
    Chip chip = *std::ranges::max_element(own, {}, &Chip::tone);
    const bool differs = std::ranges::any_of(mention.values, [&](OperationId value) {
        const CellId cell = highestCell(history, value, moment);
        return history.toneAt(cell, moment) == chip.tone &&
               history.valueAt(cell, moment) != history.valueAt(highest, moment);
    });
    chip.text += differs ? ", …" : "";
    chip.cell = highest;
    return chip;
}

void SourceFacts::takeSummary() const {
    const Summary* summary = m_document.summary().get();
    if (std::exchange(m_summarised, summary) == summary) {
        return;
    }
    for (const Callout& callout : summary->callouts) {
        const Callout*& best = m_callouts[lineOf(callout.operation)];
        best = best == nullptr || outranks(callout, *best) ? &callout : best;
    }
    if (const Measure* measure = gutterMeasure()) {
        const auto largest = static_cast<double>(
            std::max<std::uint64_t>(1, *std::ranges::max_element(measure->values)));
        for (const auto& [line, operations] : m_file.lines) {
            for (const OperationId operation : operations) {
                m_shares[line] = std::max(
                    m_shares[line], static_cast<double>(measure->values[operation]) / largest);
            }
        }
    }
}

const Callout* SourceFacts::calloutOn(std::uint32_t line) const {
    if (m_document.resultRows() == nullptr) {
        return nullptr;
    }
    takeSummary();
    const auto found = m_callouts.find(line);
    return found == m_callouts.end() ? nullptr : found->second;
}

const Measure* SourceFacts::gutterMeasure() const {
    if (m_document.resultRows() == nullptr) {
        return nullptr;
    }
    const std::vector<Measure>& measures = m_document.summary()->measures;
    const auto found = std::ranges::find(measures, Measure::Use::Gutter, &Measure::use);
    return found == measures.end() ? nullptr : &*found;
}

double SourceFacts::gutterShare(std::uint32_t line) const {
    takeSummary();
    const auto found = m_shares.find(line);
    return found == m_shares.end() ? 0 : found->second;
}

std::vector<Chip> SourceFacts::chipsOn(const QTextBlock& block) const {
    if (m_file.kind == SourceFile::Kind::Listing) {
        const auto operations = m_file.operationsOn(numberOf(block));
        return operations.empty() ? std::vector<Chip>() : m_document.row(operations.front()).chips;
    }
    if (const Callout* callout = calloutOn(numberOf(block))) {
        return {chipOf(*callout)};
    }
    const ResultRows* result = m_document.resultRows();
    std::vector<Chip> chips;
    QStringList names;
    for (const LineMention& mention : line(block).mentions) {
        if (!mention.isOutcome || chips.size() == chipsOnALine) {
            continue;
        }
        // Where Result colours a name by its state, only a value earns a chip.
        const Chip chip = chipFor(mention);
        const CellRecord& record = m_document.trace().cells[chip.cell];
        const bool isNews =
            result == nullptr ||
            (!result->isCommon(chip.cell) && record.domain->report() != Domain::Report::WithCause &&
             (mention.name.empty() ||
              record.domain->hasDetail(m_document.trace().finalValues[chip.cell])));
        if (isNews && std::ranges::count(chips, chip.text, &Chip::text) == 0) {
            chips.push_back(chip);
            names << toQt(mention.name);
        }
    }
    for (std::size_t chip = 0; chips.size() > 1 && chip < chips.size(); ++chip) {
        chips[chip].text.prepend(names.takeFirst() + ' ');
    }
    return chips;
}

std::optional<Tone> SourceFacts::controlOn(std::uint32_t line) const {
    const History& history = m_document.history();
    std::optional<Tone> worst;
    for (const OperationId operation : firstOperationsOn(line)) {
        const Operation& record = history.program().operations[operation];
        // A compiler puts the end of one statement and the start of the next on either line.
        const bool isGlue =
            record.kind == OperationKind::Annotation ||
            (record.kind == OperationKind::Label && m_file.kind != SourceFile::Kind::Listing);
        if (!record.block || isGlue || !history.program().hasControlFlow()) {
            continue;
        }
        Tone tone = m_document.row(operation).isDim ? Tone::Absent : Tone::Precise;
        for (const CellId cell : shownCells(history, history.program().label(record.block))) {
            const Tone own =
                history.trace().state(cell, history.valueAt(cell, m_document.cursor())).tone;
            const bool isControl = history.trace().cells[cell].anchor.part == 0;
            tone = tone != Tone::Absent && isControl ? std::max(tone, own) : tone;
        }
        if (!worst || record.kind != OperationKind::Terminator) {
            worst = std::max(worst.value_or(tone), tone);
        }
    }
    return worst;
}

QString SourceFacts::warningOn(std::uint32_t line) const {
    for (const OperationId operation : firstOperationsOn(line)) {
        if (QString warning = m_document.row(operation).warning; !warning.isEmpty()) {
            return warning;
        }
    }
    return {};
}

QColor SourceFacts::dotOn(std::uint32_t line) const {
    for (const OperationId operation : firstOperationsOn(line)) {
        if (const QColor dot = m_document.row(operation).dot; dot.isValid()) {
            return dot;
        }
    }
    return {};
}

OperationId SourceFacts::operationAt(const QTextBlock& block, int column) const {
    const Line& here = line(block);
    const auto operations = m_file.operationsOn(numberOf(block));
    const auto standIn = [&](const LineMention& mention) {
        const OperationId value =
            m_document.trace()
                .cells[mention.highestAt(m_document.history(), m_document.cursor())]
                .anchor.operation;
        return std::ranges::binary_search(operations, value) ? value : OperationId();
    };
    for (const auto& [start, length, mention] : here.occurrences) {
        if (column >= start && column <= start + length && standIn(here.mentions[mention])) {
            return standIn(here.mentions[mention]);
        }
    }
    if (operations.empty()) {
        return {};
    }
    if (const Callout* callout = calloutOn(numberOf(block))) {
        return callout->operation;
    }
    for (const LineMention& mention : here.mentions) {
        if (mention.isOutcome && standIn(mention)) {
            return standIn(mention);
        }
    }
    const auto real = std::ranges::find_if(operations, [&](OperationId operation) {
        return m_document.program().operations[operation].kind != OperationKind::Annotation;
    });
    return real == operations.end() ? operations.front() : *real;
}

} // namespace fixscope

#include "views/widgets/row.h"

#include "core/debug/narrator.h"
#include "core/support/text.h"
#include "views/widgets/text.h"

#include <algorithm>
#include <map>

namespace fixscope {
namespace {

constexpr std::size_t mostChips = 2;
constexpr std::size_t chipPadding = 3;
constexpr std::size_t longestDescription = 600;

Chip labelledChip(const History& history, CellId cell, Value value, bool isAlone) {
    Chip chip = chipOf(history, cell, value);
    const std::string& part = history.trace().partOf(history.trace().cells[cell].anchor);
    if (!isAlone && !part.empty()) {
        chip.text = toQt(part).trimmed() + ' ' + chip.text;
    }
    return chip;
}

} // namespace

QString Row::text() const {
    QString said;
    for (const Token& token : tokens) {
        said += toQt(token.text);
    }
    said += aside.isEmpty() || said.isEmpty() ? aside : "  " + aside;
    for (const Chip& chip : chips) {
        said += "  " + chip.text;
    }
    return note.isEmpty() ? said : said + "  " + note;
}

bool isListed(const History& history, OperationId operation) {
    return !history.program().isImplicit(operation) || !history.cellsOf(operation).empty();
}

Chip chipOf(const History& history, CellId cell, Value value) {
    return {toQt(Narrator(history).value(cell, value)), history.trace().state(cell, value).tone,
            cell};
}

std::vector<Chip> chipsOf(const History& history, OperationId operation, Moment moment,
                          const CellFilter& filter) {
    std::vector<CellId> cells = shownCells(history, operation);
    const std::size_t total = cells.size();
    std::erase_if(cells, [&](CellId cell) { return filter && !filter(cell); });
    std::vector<Chip> chips;
    if (total <= mostChips) {
        for (const CellId cell : cells) {
            chips.push_back(labelledChip(history, cell, history.valueAt(cell, moment), total == 1));
        }
        return chips;
    }
    std::map<std::pair<Tone, std::string_view>, std::size_t> counts;
    for (const CellId cell : cells) {
        const State& state = history.trace().state(cell, history.valueAt(cell, moment));
        ++counts[{state.tone, state.name}];
    }
    for (const auto& [state, count] : counts) {
        chips.push_back({grouped(count) + ' ' + toQt(state.second), state.first});
    }
    return chips;
}

std::size_t widestChips(const History& history, OperationId operation) {
    const Trace& trace = history.trace();
    const std::vector<CellId> cells = shownCells(history, operation);
    std::size_t total = 0;
    if (cells.size() > mostChips) {
        for (const Chip& chip : chipsOf(history, operation, trace.end())) {
            total += static_cast<std::size_t>(chip.text.size()) + chipPadding;
        }
        return total;
    }
    for (const CellId cell : cells) {
        const auto length = [&](Value value) {
            return labelledChip(history, cell, value, cells.size() == 1).text.size();
        };
        qsizetype widest = length(trace.cells[cell].initial);
        for (const UpdateId id : history.updatesOf(cell)) {
            const Update& update = trace.updates[id];
            widest = update.changed() ? std::max(widest, length(update.after)) : widest;
        }
        total += static_cast<std::size_t>(widest) + chipPadding;
    }
    return total;
}

Row rowOf(const History& history, OperationId operation, Moment moment, const CellFilter& filter) {
    const Program& program = history.program();
    const BlockId block = program.operations[operation].block;
    Row row{program.tokens(operation, Verbosity::Brief)};
    row.operation = operation;
    // A literal is its own fact.
    if (program.operations[operation].kind != OperationKind::Constant || block) {
        row.chips = chipsOf(history, operation, moment, filter);
    }
    row.isDim = block && isUnreached(history, block, moment);
    if (row.isDim && operation == program.label(block)) {
        row.note = "not reached";
    }
    return row;
}

std::vector<Token> tokensOf(const History& history, const Anchor& anchor) {
    if (anchor.kind == Anchor::Kind::Operation && anchor.part == 0 && anchor.context == 0) {
        return history.program().tokens(anchor.operation, Verbosity::Brief);
    }
    return {{TokenKind::Name, Narrator(history).name(anchor), anchor.operation}};
}

QString describe(const History& history, OperationId operation, Moment moment) {
    const Program& program = history.program();
    std::string text = oneLine(program.text(operation, Verbosity::Full), longestDescription);
    if (const std::string caption = program.caption(operation); !caption.empty()) {
        text += '\n' + oneLine(caption, longestDescription);
    }
    const Narrator narrator(history);
    const auto cells = history.cellsOf(operation);
    for (const CellId cell : cells.first(std::min<std::size_t>(cells.size(), 8))) {
        text += '\n' + narrator.name(cell) + ": " +
                narrator.value(cell, history.valueAt(cell, moment), longestDescription);
    }
    if (const SourcePosition source = program.source(operation)) {
        text += '\n' + oneLine(source.file) + ':' + std::to_string(source.line);
    }
    return toQt(text);
}

} // namespace fixscope

#include "views/graph/line_rows.h"

#include "core/debug/mentions.h"
#include "core/debug/narrator.h"
#include "core/support/text.h"
#include "views/widgets/text.h"

#include <algorithm>
#include <utility>

namespace fixscope {
namespace {

constexpr std::size_t narrowestBox = 10;
constexpr std::size_t chipRoom = 3;
constexpr qsizetype longestPartLine = 44;
constexpr std::size_t mostPartLines = 4;
/// An unabridged box is as wide as its first lines ask.
constexpr std::size_t linesMeasured = 200;
/// Even an exported picture stops at a value of this many bytes, which fills a page.
constexpr std::size_t longestExportedValue = 20'000;

std::size_t countOfCharacters(const QString& text) {
    return static_cast<std::size_t>(text.size());
}

/// The caption comes with a space before it. It is empty for the whole result, whose caption has a
/// line of its own.
std::string captionOfPart(const History& history, CellId cell) {
    const Anchor& anchor = history.trace().cells[cell].anchor;
    const Program& program = history.program();
    const std::string text = program.partCaption(anchor.operation, history.trace().partOf(anchor));
    return text.empty() || text == program.caption(anchor.operation) ? "" : ' ' + oneLine(text);
}

/// The text of a value, broken at its spaces.
QStringList wrappedValue(const Scene& scene, CellId cell, Value value) {
    const std::size_t limit =
        scene.isWhole ? longestExportedValue : (mostPartLines - 1) * longestPartLine;
    QStringList lines{{}};
    for (const QString& word :
         toQt(Narrator(scene.run->history).value(cell, value, limit)).split(' ')) {
        if (!lines.back().isEmpty() && lines.back().size() + word.size() >= longestPartLine) {
            lines.emplace_back();
        }
        lines.back() += lines.back().isEmpty() ? word : ' ' + word;
    }
    return lines;
}

/// Calls `visit` with each value that the cell ever has, for as long as that returns true.
void forEachValue(const History& history, CellId cell, const auto& visit) {
    const Trace& trace = history.trace();
    bool goesOn = visit(trace.cells[cell].initial);
    for (const UpdateId id : history.updatesOf(cell)) {
        goesOn = goesOn && (!trace.updates[id].changed() || visit(trace.updates[id].after));
    }
}

/// How much longer a cell's chip can be in an exported picture than in the window.
std::size_t extraForWholeValue(const Scene& scene, CellId cell) {
    const Narrator narrator(scene.run->history);
    std::size_t extra = 0;
    forEachValue(scene.run->history, cell, [&](Value value) {
        const std::size_t whole = narrator.value(cell, value, longestExportedValue).size();
        extra = std::max(extra, whole > briefValue ? whole - briefValue / 2 : 0);
        return true;
    });
    return extra;
}

Row partRow(const Scene& scene, const Line& line, Moment moment) {
    const History& history = scene.run->history;
    const Value value = history.valueAt(line.cell, moment);
    const QStringList texts = wrappedValue(scene, line.cell, value);
    Row row;
    if (line.number == 0) {
        const std::string& part = history.trace().partOf(history.trace().cells[line.cell].anchor);
        row.tokens = {{TokenKind::Plain, part.substr(part.starts_with(' ') ? 1 : 0)},
                      {TokenKind::Faint, captionOfPart(history, line.cell)}};
    }
    if (std::cmp_less(line.number, texts.size())) {
        row.chips = {{texts[static_cast<qsizetype>(line.number)],
                      history.trace().state(line.cell, value).tone, line.cell}};
    }
    return row;
}

Row operationRow(const Scene& scene, OperationId operation, const Reading& reading) {
    const History& history = scene.run->history;
    Row row = reading.row        ? reading.row(operation)
              : reading.isResult ? scene.results.row(operation)
                                 : rowOf(history, operation, reading.moment);
    for (Chip& chip : row.chips) {
        if (scene.isWhole && chip.cell) {
            const Narrator narrator(history);
            const Value value = history.valueAt(chip.cell, reading.moment);
            chip.text.replace(toQt(narrator.value(chip.cell, value)),
                              toQt(narrator.value(chip.cell, value, longestExportedValue)));
        }
    }
    return row;
}

/// Whether a fact is worth a chip beside its source line in the result, as a constant is.
bool saysMuch(const Scene& scene, CellId cell) {
    const Trace& trace = scene.run->trace;
    return !scene.results.isCommon(cell) &&
           trace.cells[cell].domain->hasDetail(trace.finalValues[cell]);
}

/// Names take the colour of their facts, unless those are as most are.
Row sourceRow(const Scene& scene, const Line& line, const Reading& reading) {
    const History& history = scene.run->history;
    Row row = operationRow(scene, line.operation, reading);
    row.tokens = line.tokens;
    row.chips.clear();
    row.note.clear();
    row.tones.resize(row.tokens.size());
    for (const LineMention& mention : mentionsIn(history, line.operations)) {
        const Tone tone =
            history.toneAt(mention.highestAt(history, reading.moment), reading.moment);
        const std::string_view name =
            std::string_view(mention.name).substr(0, mention.name.find('.'));
        for (std::size_t number = 0; number < row.tokens.size(); ++number) {
            if ((reading.isResult ? scene.results.isInked(tone) : tone > Tone::Precise) &&
                row.tokens[number].text == name) {
                row.tones[number] = std::max(row.tones[number].value_or(tone), tone);
            }
        }
    }
    if (const Callout* callout = reading.isResult ? scene.calloutOn(line) : nullptr) {
        row.chips = {chipOf(*callout)};
    } else if (line.cell && (!reading.isResult || saysMuch(scene, line.cell))) {
        row.chips = {chipOf(history, line.cell, history.valueAt(line.cell, reading.moment))};
    }
    return row;
}

std::size_t chipsAcross(const Scene& scene, const Line& line) {
    const History& history = scene.run->history;
    const Callout* callout = scene.calloutOn(line);
    const std::size_t forCallout =
        callout == nullptr ? 0 : countOfCharacters(chipOf(*callout).text) + chipRoom;
    if (line.kind == Line::Kind::Source) {
        // Other facts show where there is room, and in the colours of the names.
        const bool needsRoom =
            line.cell && (history.program().operations[line.operations.back()].kind ==
                              OperationKind::Terminator ||
                          saysMuch(scene, line.cell));
        return std::max(
            forCallout,
            needsRoom ? widestChips(history, history.trace().cells[line.cell].anchor.operation)
                      : 0);
    }
    std::size_t facts = widestChips(history, line.operation);
    for (const CellId cell :
         scene.isWhole ? shownCells(history, line.operation) : std::vector<CellId>()) {
        facts += extraForWholeValue(scene, cell);
    }
    if (history.program().operations[line.operation].kind == OperationKind::Label) {
        facts = std::max(facts, std::string_view("not reached ").size());
    }
    return facts + forCallout;
}

} // namespace

std::size_t columnsOf(const QString& text) {
    return countOfCharacters(text) +
           static_cast<std::size_t>(std::ranges::count_if(text, [](QChar character) {
               return character.unicode() >= 0x2E80 && !character.isLowSurrogate();
           }));
}

PartSize measurePart(const Scene& scene, CellId cell) {
    const History& history = scene.run->history;
    PartSize size;
    forEachValue(history, cell, [&](Value value) {
        const QStringList lines = wrappedValue(scene, cell, value);
        size.lines = std::max(size.lines, static_cast<std::size_t>(lines.size()));
        for (const QString& line : lines) {
            size.characters = std::max(size.characters, columnsOf(line));
        }
        return true;
    });
    size.characters += history.trace().partOf(history.trace().cells[cell].anchor).size() +
                       captionOfPart(history, cell).size() + chipRoom + 1;
    return size;
}

Row rowForLine(const Scene& scene, const Line& line, const Reading& reading) {
    if (line.kind == Line::Kind::Part) {
        return partRow(scene, line, reading.moment);
    }
    if (line.kind == Line::Kind::Source) {
        return sourceRow(scene, line, reading);
    }
    if (!line.operation || line.kind == Line::Kind::Heading || line.kind == Line::Kind::More) {
        return {line.tokens};
    }
    Row row = operationRow(scene, line.operation, reading);
    if (line.kind == Line::Kind::Caption) {
        return {line.tokens, row.chips};
    }
    if (!line.tokens.empty()) {
        row.tokens = line.tokens;
    }
    if (line.kind == Line::Kind::Bare) {
        row.chips.clear();
    }
    return row;
}

std::size_t charactersAcross(const Scene& scene, const BoxContents& contents) {
    std::size_t widest = narrowestBox;
    const std::size_t measured =
        scene.isWhole ? contents.lines.size() : std::min(contents.lines.size(), linesMeasured);
    for (const Line& line : std::span(contents.lines).first(measured)) {
        std::size_t across = charactersIn(line.tokens);
        across += &line == contents.lines.data() && !contents.title.isEmpty() ? 2U : 0U;
        switch (line.kind) {
        case Line::Kind::Heading:
            across += contents.callout == nullptr
                          ? 0
                          : countOfCharacters(chipOf(*contents.callout).text) + chipRoom;
            break;
        case Line::Kind::More:
        case Line::Kind::Share:
            across = 16;
            break;
        case Line::Kind::Part:
            across = line.number == 0 ? measurePart(scene, line.cell).characters : 0;
            break;
        case Line::Kind::Text:
            break;
        default:
            if (line.tokens.empty() && line.kind != Line::Kind::Source) {
                across +=
                    charactersIn(scene.run->program->tokens(line.operation, Verbosity::Brief));
            }
            across += line.kind == Line::Kind::Bare ? 0 : chipsAcross(scene, line);
        }
        widest = std::max(widest, across);
    }
    return widest;
}

} // namespace fixscope

#include "views/graph/pointing.h"

#include "views/graph/scene_painter.h"
#include "views/widgets/row_painter.h"
#include "views/widgets/text.h"

#include <algorithm>
#include <utility>

namespace fixscope {

Reading readingOf(const Document& document) {
    return {document.cursor(), document.showsResult(),
            [&document](OperationId operation) { return document.row(operation); }};
}

Pointed pointAt(const Document& document, const Scene& scene, const Theme& theme, QPointF point) {
    using enum Pointed::Action;
    const BoxId box = scene.boxAt(point);
    if (!box) {
        return {};
    }
    const std::size_t number = scene.lineAt(box, point.y());
    const Line& line = scene.contents[box].lines[number];
    QRectF area = scene.lineArea(box, number);
    area.setLeft(area.left() + markerIndent(scene, box, number));
    if (scene.drawing.boxes[box].isFrame && point.y() > area.bottom() + Scene::endPadding) {
        return {};
    }
    if (!line.operation || (markerIndent(scene, box, number) > 0 && point.x() < area.left())) {
        return {Fold, box};
    }
    if (line.kind == Line::Kind::More) {
        return {Lengthen, box};
    }
    const Row row = rowForLine(scene, line, readingOf(document));
    const RowHit hit = hitRow(theme, row, area, point.x());
    Pointed pointed{Select, box, line.operation,
                    line.kind == Line::Kind::Part ? line.cell : hit.cell, hit.target};
    for (const OperationId operation :
         line.operations.empty() ? std::span(&line.operation, 1) : line.operations) {
        const std::vector<FunctionId> callees = document.program().callees(operation);
        pointed.callee = callees.empty() ? pointed.callee : callees.front();
    }
    return pointed;
}

QString toolTipFor(const Document& document, const Scene& scene, const Pointed& pointed) {
    if (pointed.action == Pointed::Action::Select) {
        const OperationId operation = pointed.target ? pointed.target : pointed.operation;
        const std::string_view line =
            scene.graph->showsSource ? scene.sourceLine(document.program().source(operation)) : "";
        return (line.empty() ? "" : toQt(line) + '\n') +
               describe(document.history(), operation, document.cursor());
    }
    if (pointed.action != Pointed::Action::Fold) {
        return {};
    }
    const BoxContents& contents = scene.contents[pointed.box];
    return (QStringList{contents.title, contents.extent} + statesIn(document, scene, pointed.box))
        .join('\n');
}

QStringList statesIn(const Document& document, const Scene& scene, BoxId box) {
    const BoxContents& contents = scene.contents[box];
    QStringList texts;
    Tally::Counts counts = contents.tally ? contents.tally->at(document.cursor()) : Tally::Counts();
    for (const State& state : document.trace().mainDomain().states()) {
        if (const auto count = std::exchange(counts[static_cast<std::size_t>(state.tone)], 0)) {
            texts << grouped(count) + ' ' + toQt(state.name);
        }
    }
    for (std::size_t number = 0; number < contents.amounts.size(); ++number) {
        if (const Measure& measure = scene.summary->measures[number];
            contents.amounts[number] > 0) {
            texts << toQt(measure.title + ": " +
                          amountText(contents.amounts[number], measure.unit));
        }
    }
    return texts;
}

bool receivesSelection(const Document& document, OperationId operation) {
    const OperationId selection = document.selection();
    if (!selection || operation == selection) {
        return false;
    }
    if (std::ranges::count(document.program().operands(operation), selection) > 0) {
        return true;
    }
    const History& history = document.history();
    return std::ranges::any_of(history.cellsOf(operation), [&](CellId cell) {
        const auto links =
            history.trace().cells[cell].domain->links(history.valueAt(cell, document.cursor()));
        return std::ranges::find(links, selection, &Link::operation) != links.end();
    });
}

} // namespace fixscope

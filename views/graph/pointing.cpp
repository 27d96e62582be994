#include "views/graph/pointing.h"

#include "views/graph/box_contents.h"
#include "views/graph/scene_painter.h"
#include "views/widgets/row_painter.h"
#include "views/widgets/text.h"

#include <algorithm>

namespace fixscope {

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
    const Row row =
        rowForLine(document.history(), line, document.row(line.operation), document.cursor());
    const RowHit hit = hitRow(theme, row, area, point.x());
    return {Select, box, line.operation, line.cell ? line.cell : hit.cell, hit.target};
}

QString toolTipFor(const Document& document, const Scene& scene, const Pointed& pointed) {
    if (pointed.action == Pointed::Action::Select) {
        return describe(document.history(), pointed.target ? pointed.target : pointed.operation,
                        document.cursor());
    }
    if (pointed.action != Pointed::Action::Fold) {
        return {};
    }
    const BoxContents& contents = scene.contents[pointed.box];
    QString text = contents.title + '\n' + contents.extent;
    if (contents.tally) {
        Tally::Counts counts = contents.tally->at(document.cursor());
        for (const State& state : document.trace().mainDomain().states()) {
            if (const auto count = std::exchange(counts[static_cast<std::size_t>(state.tone)], 0)) {
                text += '\n' + grouped(count) + ' ' + toQt(state.name);
            }
        }
    }
    return text;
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

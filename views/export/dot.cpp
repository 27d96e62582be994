// A scene as a Graphviz file for people to edit: the same boxes, with open regions as clusters.

#include "views/export/export.h"
#include "views/graph/scene_painter.h"
#include "views/widgets/text.h"

#include <fmt/format.h>

namespace fixscope {
namespace {

/// In a label Graphviz reads both backslash escapes and HTML entities.
std::string dotText(QString text) {
    return text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;").toStdString();
}

std::string dotColour(const QColor& colour) {
    return '"' + colour.name().toStdString() + '"';
}

std::string dotLabel(const Scene& scene, BoxId box, const Reading& reading) {
    std::string label;
    for (const Line& line : scene.contents[box].lines) {
        const QString text = line.kind == Line::Kind::More && line.number > 0
                                 ? QString("… %1 more").arg(line.number)
                                 : rowForLine(scene, line, reading).text();
        label += text.isEmpty() ? "" : dotText(text) + "\\l";
    }
    return '"' + label + '"';
}

} // namespace

std::string writeDot(const Scene& scene, const Theme& theme, const Reading& reading) {
    const Moment moment = reading.moment;
    const Drawing& drawing = scene.drawing;
    std::string text = fmt::format(
        "digraph {{\n  graph [bgcolor={0}, color={1}, fontcolor={2}, fontname=monospace, "
        "labeljust=l];\n"
        "  node [shape=box, style=\"rounded,filled\", color={1}, fillcolor={3}, fontcolor={2}, "
        "fontname=monospace];\n  edge [color={4}, fontcolor={2}];\n",
        dotColour(theme.canvas), dotColour(theme.faint), dotColour(theme.text),
        dotColour(theme.card), dotColour(theme.wire));
    std::vector<BoxId> frames{BoxId(0)};
    const auto closeUpTo = [&](BoxId frame) {
        for (; frames.back() != frame; frames.pop_back()) {
            text += std::string(2 * frames.size() - 2, ' ') + "}\n";
        }
    };
    for (const BoxId box : IndexRange<BoxId>{1, drawing.boxes.size()}) {
        closeUpTo(drawing.boxes[box].parent);
        const std::string label = dotLabel(scene, box, reading);
        const bool isOperation = scene.node(box).isLeafKind();
        if (drawing.boxes[box].isFrame) {
            text += fmt::format("{:{}}subgraph cluster_{} {{ label={};\n", "", 2 * frames.size(),
                                box.value, isOperation ? "\"\"" : label);
            frames.push_back(box);
        }
        if (!drawing.boxes[box].isFrame || isOperation) {
            const auto chips = isOperation
                                   ? chipsOf(scene.run->history, scene.node(box).operation, moment)
                                   : std::vector<Chip>();
            text += fmt::format("{:{}}n{} [label={}{}];\n", "", 2 * frames.size(), box.value, label,
                                chips.size() == 1
                                    ? ", fillcolor=" + dotColour(theme.tone(chips[0].tone).fill)
                                    : "");
        }
    }
    closeUpTo(BoxId(0));
    for (const RouteId id : drawing.routes.ids()) {
        const Drawing::Route& route = drawing.routes[id];
        const QString& own = scene.annotations[id].label;
        const QString label =
            own.isEmpty() && route.arcs.size() > 1 ? "×" + grouped(route.arcs.size()) : own;
        text += fmt::format("  n{} -> n{} [label=\"{}\"{}];\n", route.from.value, route.to.value,
                            dotText(label),
                            isUntaken(scene, route.arcs, moment) ? ", style=dashed" : "");
    }
    return text + "}\n";
}

} // namespace fixscope

#include "views/graph/scene_painter.h"

#include <QFontMetricsF>
#include <QPainter>
#include <algorithm>
#include <cmath>
#include <optional>

namespace fixscope {
namespace {

constexpr double cornerRadius = 7;

QColor mixed(const QColor& base, const QColor& tint, double share) {
    const auto between = [&](int from, int to) { return qRound(from + (to - from) * share); };
    return {between(base.red(), tint.red()), between(base.green(), tint.green()),
            between(base.blue(), tint.blue())};
}

/// The categories that cost most have a colour. The result is invalid for the rest.
QColor colourOf(const Theme& theme, Category category) {
    switch (category) {
    case Category::Contraction:
        return theme.series[2];
    case Category::Communication:
        return theme.series[3];
    case Category::Reduction:
        return theme.series[4];
    case Category::Memory:
        return theme.series[0];
    default:
        return {};
    }
}

class BoxPainter {
public:
    BoxPainter(QPainter& painter, const Scene& scene, const PaintOptions& options)
        : m_painter(painter), m_scene(scene), m_options(options), m_theme(options.theme),
          m_history(scene.run->history), m_moment(options.reading.moment),

          m_current(markedOperation(scene, options)) {}

    void paintFrame(BoxId box) {
        const bool isCall = m_scene.node(box).isLeafKind();

        m_painter.setPen(
            QPen(outline(box, m_theme.faint), thinnest(1),
                 isCall || m_options.zoom < readableZoom ? Qt::SolidLine : Qt::DotLine));
        m_painter.setBrush(fillOfFrame(box));
        m_painter.drawRoundedRect(m_scene.bounds(box), cornerRadius, cornerRadius);
    }

    /// Wires pass behind the name of a frame, so that it can be read.
    void clearHeading(BoxId box) {
        const Line& line = m_scene.contents[box].lines.front();
        const double width =
            line.kind == Line::Kind::Heading
                ? QFontMetricsF(m_theme.small).horizontalAdvance(m_scene.contents[box].title)
                : static_cast<double>(charactersIn(line.tokens)) * m_theme.characterWidth;
        QRectF area = m_scene.lineArea(box, 0).adjusted(-2, 3, 0, -1);
        area.setWidth(std::min(area.width(), markerIndent(m_scene, box, 0) + width + 4));
        m_painter.fillRect(area, fillOfFrame(box));
    }

    void paintCard(BoxId box) {
        const Node& node = m_scene.node(box);
        const QRectF bounds = m_scene.bounds(box);
        const BlockId block = m_history.program().operations[node.operation].block;
        const bool isDim =
            block && node.kind != Node::Kind::Slice && isUnreached(m_history, block, m_moment);
        const auto [fill, edge] = isDim ? std::pair(m_theme.canvas, m_theme.faint) : coloursOf(box);
        const QColor border = outline(box, edge);
        const bool isMarked = border == m_theme.accent.ink || border == m_theme.text;
        m_painter.setBrush(fill);
        if (m_scene.contents[box].tally) {
            m_painter.setPen(QPen(m_theme.border, thinnest(1)));
            m_painter.drawRoundedRect(bounds.translated(3, 3), cornerRadius, cornerRadius);
        }
        m_painter.setPen(QPen(border, thinnest(isMarked ? 2 : 1),
                              isDim && !isMarked ? Qt::DashLine : Qt::SolidLine));
        m_painter.drawRoundedRect(bounds, cornerRadius, cornerRadius);
        if (node.kind == Node::Kind::Block && !m_scene.graph->showsSource &&
            m_scene.contents[box].lines.size() > 1) {
            const double y = m_scene.lineArea(box, 0).bottom();
            m_painter.fillRect(QRectF(bounds.left() + 1, y - 1, bounds.width() - 2, 1),
                               m_theme.border);
        }
    }

private:
    /// A pen's width, or more where that would be under a pixel.
    double thinnest(double width) const { return std::max(width, 0.8 * width / m_options.zoom); }

    QColor fillOfFrame(BoxId box) const {
        // Frames inside each other alternate, so that each stands out however deep it is.
        bool isOdd = false;
        for (BoxId around = box; around; around = m_scene.drawing.boxes[around].parent) {
            isOdd = !isOdd;
        }
        return isOdd ? m_theme.canvas : m_theme.frame;
    }

    /// The fill and the border of a card.
    std::pair<QColor, QColor> coloursOf(BoxId box) const {
        const BoxContents& contents = m_scene.contents[box];
        QColor tint = colourOf(m_theme, contents.category);
        double strength = 1;
        if (const auto measure = m_options.measure) {
            tint = m_theme.solid(Tone::Coarse);
            strength =
                std::sqrt(static_cast<double>(contents.amounts[*measure]) /
                          std::max(1.0, static_cast<double>(m_scene.largestAmounts[*measure])));
        } else if (contents.category == Category::Rearrangement ||
                   contents.category == Category::Plumbing) {
            return {mixed(m_theme.card, m_theme.canvas, 0.7), m_theme.border};
        }
        return tint.isValid() ? std::pair(mixed(m_theme.card, tint, 0.13 * strength),
                                          mixed(m_theme.border, tint, 0.55 * strength))
                              : std::pair(m_theme.card, m_theme.border);
    }

    QColor outline(BoxId box, const QColor& usual) const {
        if (box == m_scene.boxOf(m_current)) {
            return m_theme.accent.ink;
        }
        if (box == m_scene.boxOf(m_options.selection)) {
            return m_theme.text;
        }
        const Node& node = m_scene.node(box);
        return node.kind == Node::Kind::Operation && m_options.isLit &&
                       m_options.isLit(node.operation)
                   ? m_theme.wire
                   : usual;
    }

    QPainter& m_painter;
    const Scene& m_scene;
    const PaintOptions& m_options;
    const Theme& m_theme;
    const History& m_history;
    Moment m_moment;

    OperationId m_current;
};

} // namespace

std::optional<std::size_t> firstColourMeasure(const Summary& summary) {
    const auto found = std::ranges::find(summary.measures, Measure::Use::Colour, &Measure::use);
    return found == summary.measures.end()
               ? std::nullopt
               : std::optional(static_cast<std::size_t>(found - summary.measures.begin()));
}

OperationId operationOfStep(const Run& run, Moment step) {
    const Anchor anchor = step == 0 ? Anchor() : run.trace.anchorOf(step);
    return anchor.edge() ? run.program->label(run.program->edges[anchor.edge()].to)
                         : anchor.operation;
}

OperationId markedOperation(const Scene& scene, const PaintOptions& options) {
    return !options.reading.isResult ? operationOfStep(*scene.run, options.reading.moment)
           : options.selection       ? options.selection
                                     : scene.summary->focus;
}

double markerIndent(const Scene& scene, BoxId box, std::size_t line) {
    return line == 0 && scene.graph->isRegion(scene.drawing.boxes[box].node) ? 14 : 0;
}

void paintScene(QPainter& painter, const Scene& scene, const PaintOptions& options) {
    painter.setRenderHint(QPainter::Antialiasing, options.zoom > 0.1);
    std::vector<BoxId> inSight;
    for (const BoxId box : IndexRange<BoxId>{1, scene.drawing.boxes.size()}) {
        const QRectF bounds = scene.bounds(box);
        if (bounds.width() * options.zoom >= 1.5 &&
            options.visible.intersects(bounds.adjusted(-6, -6, 6, 6))) {
            inSight.push_back(box);
        }
    }
    BoxPainter boxes(painter, scene, options);
    for (const BoxId box : inSight) {
        if (scene.drawing.boxes[box].isFrame) {
            boxes.paintFrame(box);
        }
    }
    paintWires(painter, scene, options);
    for (const BoxId box : inSight) {
        if (!scene.drawing.boxes[box].isFrame) {
            boxes.paintCard(box);
        } else if (options.zoom >= readableZoom) {
            boxes.clearHeading(box);
        }
        paintLines(painter, scene, options, box);
    }
}

} // namespace fixscope

#include "views/graph/scene_painter.h"

#include "views/graph/box_contents.h"
#include "views/widgets/row_painter.h"
#include "views/widgets/text.h"

#include <QPainter>
#include <cmath>

namespace fixscope {
namespace {

constexpr double cornerRadius = 7;

class BoxPainter {
public:
    BoxPainter(QPainter& painter, const Scene& scene, const PaintOptions& options)
        : m_painter(painter), m_scene(scene), m_options(options), m_theme(options.theme),
          m_history(scene.run->history) {
        if (options.moment > 0 && options.marksStep) {
            const Anchor& anchor = m_history.trace().anchorOf(options.moment);
            const Program& program = m_history.program();
            m_current =
                anchor.edge() ? program.label(program.edges[anchor.edge()].to) : anchor.operation;
        }
    }

    void paintFrame(BoxId box) {
        const bool isCall = m_scene.node(box).isLeafKind();
        // Frames inside each other alternate, so that each stands out however deep it is.
        bool isOdd = false;
        for (BoxId around = box; around; around = m_scene.drawing.boxes[around].parent) {
            isOdd = !isOdd;
        }
        m_painter.setPen(
            QPen(outline(box, m_theme.faint), thinnest(1),
                 isCall || m_options.zoom < readableZoom ? Qt::SolidLine : Qt::DotLine));
        m_painter.setBrush(isOdd ? m_theme.canvas : m_theme.frame);
        m_painter.drawRoundedRect(m_scene.bounds(box), cornerRadius, cornerRadius);
    }

    void paintCard(BoxId box) {
        const Node& node = m_scene.node(box);
        const QRectF bounds = m_scene.bounds(box);
        const BlockId block = m_history.program().operations[node.operation].block;
        const bool isDim = block && node.kind != Node::Kind::Slice &&
                           isUnreached(m_history, block, m_options.moment);
        const QColor border = outline(box, isDim ? m_theme.faint : m_theme.border);
        const bool isMarked = border == m_theme.accent.ink || border == m_theme.text;
        m_painter.setBrush(isDim ? m_theme.canvas : m_theme.card);
        if (m_scene.contents[box].tally) {
            m_painter.setPen(QPen(m_theme.border, thinnest(1)));
            m_painter.drawRoundedRect(bounds.translated(4, 4), cornerRadius, cornerRadius);
        }
        m_painter.setPen(QPen(border, thinnest(isMarked ? 2 : 1),
                              isDim && !isMarked ? Qt::DashLine : Qt::SolidLine));
        m_painter.drawRoundedRect(bounds, cornerRadius, cornerRadius);
        if (node.kind == Node::Kind::Block && m_scene.contents[box].lines.size() > 1) {
            const double y = m_scene.lineArea(box, 0).bottom();
            m_painter.fillRect(QRectF(bounds.left() + 1, y - 1, bounds.width() - 2, 1),
                               m_theme.border);
        }
    }

    void paintLines(BoxId box) {
        const std::vector<Line>& lines = m_scene.contents[box].lines;
        // Far out, one line in several stands for its neighbours.
        const auto stride =
            static_cast<std::size_t>(std::ceil(3 / (Scene::lineHeight * m_options.zoom)));
        const std::size_t last = m_scene.lineAt(box, m_options.visible.bottom());
        for (std::size_t number = m_scene.lineAt(box, m_options.visible.top()); number <= last;
             number += stride) {
            QRectF area = m_scene.lineArea(box, number);
            if (lines[number].kind == Line::Kind::Share) {
                paintShare(m_scene.contents[box], area);
            } else if (m_options.zoom < readableZoom) {
                area.setHeight(std::min(area.height() * static_cast<double>(stride),
                                        m_scene.bounds(box).bottom() - area.top()));
                paintBar(box, lines[number], area);
            } else {
                paintLine(box, number, area);
            }
        }
    }

private:
    /// A pen's width, or more where that would be under a pixel.
    double thinnest(double width) const { return std::max(width, 0.8 * width / m_options.zoom); }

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
                   ? m_theme.series[2]
                   : usual;
    }

    /// A More line shows the hidden operation that matters now, if there is one.
    Line standIn(BoxId box, std::size_t number) const {
        const Line& line = m_scene.contents[box].lines[number];
        if (line.kind == Line::Kind::More) {
            for (const OperationId operation : {m_current, m_options.selection}) {
                if (m_scene.boxOf(operation) == box &&
                    m_scene.areaOf(operation) == m_scene.lineArea(box, number)) {
                    return {Line::Kind::Operation, operation};
                }
            }
        }
        return line;
    }

    void paintLine(BoxId box, std::size_t number, QRectF area) {
        const BoxContents& contents = m_scene.contents[box];
        const Line line = standIn(box, number);
        const QRectF whole = area.adjusted(1 - Scene::sidePadding, 0, Scene::sidePadding - 1, 0);
        const bool isFrame = m_scene.drawing.boxes[box].isFrame;
        if (const double indent = markerIndent(m_scene, box, number); indent > 0) {
            paintFoldMarker(m_painter, m_theme, {area.left() + 4, area.center().y()}, isFrame);
            area.setLeft(area.left() + indent);
        }
        if (line.kind == Line::Kind::Title) {
            paintRow(m_painter, m_theme, {{line.text}}, area);
            return;
        }
        if (line.kind == Line::Kind::More) {
            paintLabel(m_painter, m_theme.small, m_theme.accent.ink, area,
                       contents.hiddenLines == 0
                           ? "Show fewer"
                           : "Show " + grouped(contents.hiddenLines) + " more");
            return;
        }
        const Row row =
            rowForLine(m_history, line,
                       m_options.row ? m_options.row(line.operation)
                                     : rowOf(m_history, line.operation, m_options.moment),
                       m_options.moment);
        if (contents.lines[number].kind == Line::Kind::More) {
            // Dashes show that lines are left out around the one that stands in.
            m_painter.setPen(QPen(m_theme.accent.ink, 1, Qt::DashLine));
            m_painter.drawLine(whole.topLeft() - QPointF(0, 0.5),
                               whole.topRight() - QPointF(0, 0.5));
            m_painter.drawLine(whole.bottomLeft() + QPointF(0, 0.5),
                               whole.bottomRight() + QPointF(0, 0.5));
        }
        if (m_scene.node(box).kind == Node::Kind::Block && number > 0 && !line.cell) {
            if (line.operation == m_current) {
                m_painter.fillRect(whole, m_theme.accent.fill);
            } else if (line.operation == m_options.selection) {
                m_painter.fillRect(whole, m_theme.border);
            } else if (m_options.isLit && m_options.isLit(line.operation)) {
                m_painter.fillRect(QRectF(whole.topLeft(), QSizeF(3, whole.height())),
                                   m_theme.series[2]);
            }
        }
        if (row.stripe.isValid()) {
            m_painter.fillRect(QRectF(whole.left(), whole.top() + 2, 3, whole.height() - 4),
                               row.stripe);
        }
        if (row.dot.isValid()) {
            m_painter.setPen(Qt::NoPen);
            m_painter.setBrush(row.dot);
            m_painter.drawEllipse(QPointF(whole.left() - 1, whole.center().y()), 4.5, 4.5);
        }
        paintRow(m_painter, m_theme, row, area);
    }

    void paintBar(BoxId box, const Line& line, QRectF area) {
        QColor colour = m_theme.border;
        if (line.kind == Line::Kind::Title && line.text.kind != TokenKind::Opcode &&
            m_options.zoom > readableZoom / 3) {
            QFont font = m_theme.code;
            font.setPixelSize(qRound(font.pixelSize() * std::min(2.0, 0.7 / m_options.zoom)));
            paintLabel(m_painter, font, m_theme.muted, area, m_scene.contents[box].title);
            return;
        }
        const auto cells = line.operation && line.kind != Line::Kind::More
                               ? shownCells(m_history, line.operation)
                               : std::vector<CellId>();
        if (const CellId cell = line.cell || cells.empty() ? line.cell : cells.front()) {
            colour = m_theme.solid(
                m_history.trace().state(cell, m_history.valueAt(cell, m_options.moment)).tone);
        }
        if (!m_scene.drawing.boxes[box].isFrame) {
            m_painter.fillRect(area.adjusted(0, 4, 0, -4), colour);
        }
    }

    void paintShare(const BoxContents& contents, QRectF area) {
        if (m_options.zoom >= readableZoom) {
            paintLabel(m_painter, m_theme.small, m_theme.muted, area, contents.extent);
            area.setLeft(area.left() +
                         m_theme.characterWidth * static_cast<double>(contents.extent.size()));
            area.adjust(0, 7, 0, -7);
        }
        const Tally::Counts counts = contents.tally->at(m_options.moment);
        const double unit = area.width() / std::max(1U, contents.tally->total());
        for (std::size_t tone = 0; tone < toneCount; ++tone) {
            area.setWidth(counts[tone] * unit);
            m_painter.fillRect(area, m_theme.solid(static_cast<Tone>(tone)));
            area.moveLeft(area.right());
        }
    }

    QPainter& m_painter;
    const Scene& m_scene;
    const PaintOptions& m_options;
    const Theme& m_theme;
    const History& m_history;
    OperationId m_current;
};

} // namespace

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
        }
        boxes.paintLines(box);
    }
}

} // namespace fixscope

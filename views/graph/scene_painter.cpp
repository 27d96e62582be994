#include "views/graph/scene_painter.h"

#include "views/widgets/row_painter.h"
#include "views/widgets/text.h"

#include <QPainter>
#include <cmath>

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
          m_isResult(options.reading.isResult),
          m_current(m_isResult ? (options.selection ? options.selection : scene.summary->focus)
                               : operationOfStep(*scene.run, m_moment)) {}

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

    bool isOn(OperationId operation, BoxId box, std::size_t number) const {
        return m_scene.boxOf(operation) == box && m_scene.lineOf(operation) == number;
    }

    void paintHeading(const BoxContents& contents, const Line& line, QRectF area) {
        if (contents.callout != nullptr && m_isResult) {
            const Chip chip = chipOf(*contents.callout);
            area.setRight(area.right() - chipWidth(m_theme, chip));
            paintChip(m_painter, m_theme, chip, {area.right(), area.center().y() + 1});
        }
        for (const Token& token : line.tokens) {
            const QString text = toQt(token.text);
            paintLabel(m_painter, m_theme.small,
                       token.kind == TokenKind::Name ? m_theme.text : m_theme.muted,
                       area.adjusted(0, 0, Scene::sidePadding, 0), text);
            area.setLeft(area.left() + QFontMetricsF(m_theme.small).horizontalAdvance(text));
        }
    }

    /// A More line shows the hidden operation that matters now, between dashes, if there is one.
    void paintMore(BoxId box, std::size_t number, const QRectF& area) {
        const Line& line = m_scene.contents[box].lines[number];
        const OperationId hidden = isOn(m_current, box, number)             ? m_current
                                   : isOn(m_options.selection, box, number) ? m_options.selection
                                                                            : OperationId();
        if (!hidden) {
            paintLabel(m_painter, m_theme.small,
                       line.number == 0 ? m_theme.accent.ink : m_theme.faint, area,
                       line.number == 0 ? "Show fewer" : "⋯ " + grouped(line.number) + " more");
            return;
        }
        m_painter.setPen(QPen(m_theme.accent.ink, 1, Qt::DashLine));
        for (const double y : {area.top() - 0.5, area.bottom() + 0.5}) {
            m_painter.drawLine(
                QLineF(area.left() - Scene::sidePadding, y, area.right() + Scene::sidePadding, y));
        }
        Line standIn{Line::Kind::Operation, hidden};
        if (m_scene.graph->showsSource) {
            standIn.tokens = sourceTokens(m_scene.sourceLine(m_history.program().source(hidden)));
        }
        paintRow(m_painter, m_theme, rowForLine(m_scene, standIn, m_options.reading), area);
    }

    void paintLine(BoxId box, std::size_t number, QRectF area) {
        const BoxContents& contents = m_scene.contents[box];
        const Line& line = contents.lines[number];
        const QRectF whole = area.adjusted(1 - Scene::sidePadding, 0, Scene::sidePadding - 1, 0);

        if (const double indent = markerIndent(m_scene, box, number); indent > 0) {
            paintFoldMarker(m_painter, m_theme, {area.left() + 4, area.center().y()},
                            m_scene.drawing.boxes[box].isFrame);
            area.setLeft(area.left() + indent);
        }
        if (m_scene.node(box).kind == Node::Kind::Block && number > 0) {
            if (isOn(m_current, box, number)) {
                m_painter.fillRect(whole, m_theme.accent.fill);
            } else if (isOn(m_options.selection, box, number)) {
                m_painter.fillRect(whole, m_theme.border);
            } else if (line.kind == Line::Kind::Operation && m_options.isLit &&
                       m_options.isLit(line.operation)) {
                m_painter.fillRect(QRectF(whole.topLeft(), QSizeF(3, whole.height())),
                                   m_theme.series[2]);
            }
        }
        if (line.kind == Line::Kind::Heading) {
            return paintHeading(contents, line, area);
        }
        if (line.kind == Line::Kind::More) {
            return paintMore(box, number, area);
        }
        Row row = rowForLine(m_scene, line, m_options.reading);
        if (line.kind == Line::Kind::Source && !row.chips.empty() &&
            static_cast<double>(charactersIn(row.tokens)) * m_theme.characterWidth +
                    chipWidth(m_theme, row.chips.front()) + 4 >
                area.width()) {
            row.chips.clear();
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
        const QString& title = m_scene.contents[box].title;
        if (line.kind == Line::Kind::Heading && !title.isEmpty() &&
            m_options.zoom > readableZoom / 3) {
            QFont font = m_theme.small;
            font.setPixelSize(qRound(font.pixelSize() * std::min(2.0, 0.7 / m_options.zoom)));
            paintLabel(m_painter, font, m_theme.muted, area, title);
            return;
        }
        const auto cells = line.operation && line.kind != Line::Kind::More
                               ? shownCells(m_history, line.operation)
                               : std::vector<CellId>();
        const CellId cell = line.cell || cells.empty() ? line.cell : cells.front();
        const bool isPlain = !cell || (m_isResult && m_scene.results.isCommon(cell));
        if (!m_scene.drawing.boxes[box].isFrame) {
            m_painter.fillRect(area.adjusted(0, 4, 0, -4),
                               isPlain ? m_theme.border
                                       : m_theme.solid(m_history.toneAt(cell, m_moment)));
        }
    }

    void paintShare(const BoxContents& contents, QRectF area) {
        area.setHeight(Scene::shareHeight);
        std::vector<std::pair<double, QColor>> shares;
        if (const auto measure = m_options.measure) {
            const std::uint64_t amount = contents.amounts[*measure];
            shares.emplace_back(static_cast<double>(amount) /
                                    std::max(1.0, static_cast<double>(m_scene.totals[*measure])),
                                m_theme.solid(Tone::Coarse));
            if (amount > 0 && m_options.zoom >= readableZoom) {
                const QString text =
                    toQt(amountText(amount, m_scene.summary->measures[*measure].unit));
                paintLabel(m_painter, m_theme.small, m_theme.muted, area, text, Qt::AlignRight);
                area.setRight(area.right() - QFontMetricsF(m_theme.small).horizontalAdvance(text) -
                              8);
            }
        } else {
            const Tally::Counts counts = contents.tally->at(m_moment);
            for (std::size_t number = 0; number < toneCount; ++number) {
                const auto tone = static_cast<Tone>(number);
                // In the result only the exceptions stand out from the empty bar.
                if (!m_isResult || tone != m_scene.results.commonTone()) {
                    shares.emplace_back(
                        1.0 * counts[number] / std::max(1U, contents.tally->total()),
                        m_isResult && tone == Tone::Absent ? m_theme.muted : m_theme.solid(tone));
                }
            }
        }
        QRectF bar(area.left(), area.center().y() - 2, area.width(), 4);
        m_painter.fillRect(bar, m_theme.border);
        for (const auto& [share, colour] : shares) {
            bar.setWidth(share * area.width());
            if (share > 0) {
                m_painter.fillRect(bar, colour);
            }
            bar.moveLeft(bar.right());
        }
    }

    QPainter& m_painter;
    const Scene& m_scene;
    const PaintOptions& m_options;
    const Theme& m_theme;
    const History& m_history;
    Moment m_moment;
    bool m_isResult;
    /// The step's operation or, in the result, what Why explains.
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

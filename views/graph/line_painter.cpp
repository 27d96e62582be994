// Paints what is inside a box: its text and chips or, from far away, bars.

#include "views/graph/scene_painter.h"
#include "views/widgets/row_painter.h"
#include "views/widgets/text.h"

#include <QPainter>
#include <algorithm>
#include <cmath>

namespace fixscope {
namespace {

class LinePainter {
public:
    LinePainter(QPainter& painter, const Scene& scene, const PaintOptions& options)
        : m_painter(painter), m_scene(scene), m_options(options), m_theme(options.theme),
          m_history(scene.run->history), m_moment(options.reading.moment),
          m_isResult(options.reading.isResult), m_current(markedOperation(scene, options)) {}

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
    bool isOn(OperationId operation, BoxId box, std::size_t number) const {
        return m_scene.boxOf(operation) == box &&
               m_scene.contents[box].lines[number].standsFor(operation);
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
    OperationId m_current;
};

} // namespace

void paintLines(QPainter& painter, const Scene& scene, const PaintOptions& options, BoxId box) {
    LinePainter(painter, scene, options).paintLines(box);
}

} // namespace fixscope

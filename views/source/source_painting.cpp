// How a SourceView paints the facts over and beside its text.

#include "views/source/source_view.h"

#include "views/widgets/result_row.h"
#include "views/widgets/row_painter.h"
#include "views/widgets/text.h"

#include <QPainter>
#include <QTextBlock>

namespace fixscope {
namespace {

void paintWarning(QPainter& painter, const Theme& theme, QPointF middle) {
    const double half = theme.px(6);
    const std::array corners{middle + QPointF(0, -half), middle + QPointF(half, half - 1),
                             middle + QPointF(-half, half - 1)};
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme.tone(Tone::Coarse).ink);
    painter.drawPolygon(corners.data(), corners.size());
    painter.setPen(QPen(theme.panel, 1.4 * theme.scale));
    painter.drawLine(middle - QPointF(0, half / 3), middle + QPointF(0, half / 5));
    painter.drawPoint(middle + QPointF(0, half * 0.6));
}

} // namespace

template <typename Visit>
void SourceView::forEachVisibleLine(Visit visit) const {
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const QRectF bounds = blockBoundingGeometry(block).translated(contentOffset());
        if (bounds.top() > viewport()->height()) {
            break;
        }
        const double height =
            block.layout()->lineCount() > 0 ? block.layout()->lineAt(0).height() : bounds.height();
        visit(block, QRectF(0, bounds.top(), viewport()->width(), height));
    }
}

void SourceView::paintEvent(QPaintEvent* event) {
    const Theme& theme = m_document.theme();
    const std::uint32_t current = !m_facts ? 0 : lineOf(m_document.currentOperation());
    const std::uint32_t selected = !m_facts ? 0 : lineOf(m_document.selection());
    const auto background = [&](const QTextBlock& block) {
        return m_faults.contains(numberOf(block)) ? theme.alarm.fill
               : numberOf(block) == current       ? theme.accent.fill
               : numberOf(block) == selected
                   ? (m_document.showsResult() ? theme.accent.fill : theme.border)
                   : theme.panel;
    };
    {
        QPainter painter(viewport());
        painter.fillRect(event->rect(), theme.panel);
        forEachVisibleLine([&](const QTextBlock& block, const QRectF& area) {
            painter.fillRect(area, background(block));
        });
    }
    QPlainTextEdit::paintEvent(event);
    QPainter painter(viewport());
    painter.setRenderHint(QPainter::Antialiasing);
    forEachVisibleLine([&](const QTextBlock& block, const QRectF& area) {
        painter.setBackground(background(block));
        paintFacts(painter, block, area);
    });
    m_gutter->update();
}

int SourceView::barWidth() const {
    return m_facts && m_facts->gutterMeasure() != nullptr ? m_document.theme().px(32) : 0;
}

double SourceView::xOf(const QTextBlock& block, int column) const {
    return contentOffset().x() + block.layout()->lineAt(0).cursorToX(column);
}

void SourceView::paintFacts(QPainter& painter, const QTextBlock& block, const QRectF& area) const {
    if (!m_facts || block.layout()->lineCount() == 0) {
        return;
    }
    if (m_facts->controlOn(numberOf(block)) == Tone::Absent) {
        QColor veil = painter.background().color();
        veil.setAlphaF(0.6F);
        painter.fillRect(area, veil);
        return;
    }
    paintNames(painter, block, area);
    paintChips(painter, block, area);
}

/// Steps underlines every variable with its state. Result colours only those that stand out.
void SourceView::paintNames(QPainter& painter, const QTextBlock& block, const QRectF& area) const {
    const Theme& theme = m_document.theme();
    const ResultRows* result = m_document.resultRows();
    const SourceFacts::Line& here = m_facts->line(block);
    for (const auto& [start, length, mention] : here.occurrences) {
        const Tone tone = m_document.history().toneAt(
            here.mentions[mention].highestAt(m_document.history(), m_document.cursor()),
            m_document.cursor());
        const QRectF name(QPointF(xOf(block, start), area.top()),
                          QPointF(xOf(block, start + length), area.bottom()));
        if (result == nullptr) {
            painter.fillRect(
                QRectF(name.left(), name.bottom() - theme.px(2), name.width(), theme.px(1)),
                theme.tone(tone).ink);
        } else if (result->isInked(tone) && !textCursor().hasSelection()) {
            painter.fillRect(name.adjusted(hasFocus() ? 1 : 0, 0, 0, 0), painter.background());
            painter.setFont(theme.code);
            painter.setPen(theme.tone(tone).ink);
            painter.drawText(QPointF(name.left(), area.top() + block.layout()->lineAt(0).ascent()),
                             block.text().mid(start, length));
            // That has covered the caret, if it stands in the name.
            if (const int caret = textCursor().position() - block.position();
                hasFocus() && caret > start && caret < start + length) {
                painter.fillRect(QRectF(xOf(block, caret), area.top(), 1, area.height()),
                                 theme.text);
            }
        }
    }
}

/// A chip that has no room after its line is left out, since the names show the state too. Only a
/// callout cuts its line short, with an ellipsis, and never the line that has the caret.
void SourceView::paintChips(QPainter& painter, const QTextBlock& block, const QRectF& area) const {
    const Theme& theme = m_document.theme();
    std::vector<Chip> chips = m_facts->chipsOn(block);
    double left = area.right() - theme.px(4);
    for (Chip& chip : chips) {
        fitChip(theme, chip, area.width() / 3);
        left -= chipWidth(theme, chip) + theme.px(4);
    }
    if (chips.empty()) {
        return;
    }
    if (left < xOf(block, block.length() - 1) + theme.px(4)) {
        if (m_facts->calloutOn(numberOf(block)) == nullptr ||
            (hasFocus() && block == textCursor().block())) {
            return;
        }
        const int shown = block.layout()->lineAt(0).xToCursor(
            left - contentOffset().x() - 2 * theme.characterWidth, QTextLine::CursorOnCharacter);
        const QRectF rest(QPointF(xOf(block, shown), area.top()), area.bottomRight());
        painter.fillRect(rest, painter.background());
        paintLabel(painter, theme.code, theme.muted, rest, "…");
    }
    for (const Chip& chip : chips) {
        paintChip(painter, theme, chip, {left, area.center().y()});
        left += chipWidth(theme, chip) + theme.px(4);
    }
}

void SourceView::paintGutter() {
    const Theme& theme = m_document.theme();
    QPainter painter(m_gutter);
    painter.fillRect(m_gutter->rect(), theme.panel);
    painter.setRenderHint(QPainter::Antialiasing);
    const double numbersEnd = m_gutter->width() - theme.px(11) - barWidth();
    forEachVisibleLine([&](const QTextBlock& block, const QRectF& area) {
        const std::uint32_t line = numberOf(block);
        if (!document()->isEmpty()) {
            paintLabel(painter, theme.code, m_faults.contains(line) ? theme.alarm.ink : theme.faint,
                       {0, area.top(), numbersEnd, area.height()}, QString::number(line),
                       Qt::AlignRight);
        }
        if (!m_facts) {
            return;
        }
        painter.setPen(Qt::NoPen);
        if (const double share = barWidth() > 0 ? m_facts->gutterShare(line) : 0; share > 0) {
            painter.setBrush(share == 1 ? theme.muted : theme.solid(Tone::Absent));
            painter.drawRoundedRect(
                QRectF(numbersEnd + theme.px(4), area.center().y() - theme.px(5),
                       std::max(2.0, share * (barWidth() - theme.px(2))), theme.px(10)),
                2, 2);
        }
        if (const auto tone = m_facts->controlOn(line); tone > Tone::Precise) {
            painter.fillRect(
                QRectF(m_gutter->width() - theme.px(5), area.top(), theme.px(3), area.height()),
                theme.tone(*tone).ink);
        }
        if (!warningOn(line).isEmpty()) {
            paintWarning(painter, theme, {1.0 * theme.px(10), area.center().y()});
        }
        if (const QColor dot = m_facts->dotOn(line); dot.isValid()) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(dot);
            painter.drawEllipse(QPointF(theme.px(10), area.center().y()), theme.px(4), theme.px(4));
        }
    });
}

QString SourceView::legend() const {
    const ResultRows* result = m_facts ? m_document.resultRows() : nullptr;
    if (result == nullptr || !m_document.program().hasControlFlow() || m_facts->isListing()) {
        return {};
    }
    const Theme& theme = m_document.theme();
    const auto entry = [](const QColor& colour, const QString& sign, const QString& meaning) {
        return "<span style='color:" + colour.name() + "'>" + sign + "</span>&nbsp;" +
               meaning.toHtmlEscaped().replace(' ', "&nbsp;");
    };
    QStringList entries;
    const Domain& domain = m_document.trace().mainDomain();
    for (const State& state : domain.states()) {
        const bool occurs =
            m_document.tally().at(m_document.cursor())[static_cast<std::size_t>(state.tone)] > 0;
        if (occurs && result->isInked(state.tone) &&
            domain.report() != Domain::Report::PartWithValue) {
            entries << entry(theme.tone(state.tone).ink, "name", toQt(state.name));
        }
    }
    if (!m_document.summary()->splits.empty()) {
        entries << entry(theme.tone(Tone::Coarse).ink, "▎", "only some run it");
    }
    if (const Measure* measure = m_facts->gutterMeasure()) {
        entries << entry(theme.muted, "▬", toQt(measure->title).toLower());
    }
    return entries.join(" &nbsp; ");
}

} // namespace fixscope

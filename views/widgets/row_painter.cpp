#include "views/widgets/row_painter.h"

#include "views/widgets/text.h"

#include <QFontMetricsF>
#include <QPainter>
#include <algorithm>

namespace fixscope {
namespace {

double codeWidth(const Theme& theme, const QString& text) {
    const bool isPlain = std::ranges::all_of(text, [](QChar c) { return c.unicode() < 0x80; });
    return isPlain ? theme.characterWidth * static_cast<double>(text.size())
                   : QFontMetricsF(theme.code).horizontalAdvance(text);
}

QString fitted(const Theme& theme, const QString& text, double room) {
    if (codeWidth(theme, text) <= room + 0.5) {
        return text;
    }
    QString cut = text.left(std::max<qsizetype>(0, qsizetype(room / theme.characterWidth) - 1));
    while (!cut.isEmpty() &&
           (cut.back().isHighSurrogate() || codeWidth(theme, cut) + theme.characterWidth > room)) {
        cut.chop(1);
    }
    return cut + u'…';
}

double textWidth(const Theme& theme, const Row& row) {
    double width = 0;
    for (const Token& token : row.tokens) {
        width += codeWidth(theme, toQt(token.text));
    }
    return width;
}

/// A name too long to leave room for what follows it loses its start, since generated names tend
/// to share that and differ at the end.
QString shownText(const Theme& theme, const Row& row, const Token& token, double room) {
    QString text = toQt(token.text);
    const auto longest =
        std::max<qsizetype>(16, static_cast<qsizetype>(0.8 * room / theme.characterWidth));
    if (token.kind == TokenKind::Name && token.target && row.tokens.size() > 2 &&
        text.size() > longest && textWidth(theme, row) > room + 0.5) {
        const QString end = text.right(longest - 2);
        return text.left(1) + u'…' + end.mid(end.front().isLowSurrogate() ? 1 : 0);
    }
    return text;
}

/// Where the parts of a row go.
struct RowLayout {
    RowLayout(const Theme& theme, const Row& row, const QRectF& area) : chips(row.chips) {
        double forText = 0;
        for (const Token& token : row.tokens) {
            forText += theme.characterWidth * static_cast<double>(token.text.size());
        }
        double right = area.right();
        if (!row.note.isEmpty()) {
            const double wanted = QFontMetricsF(theme.small).horizontalAdvance(row.note) + 1;
            const double room = std::max(area.width() * 0.45, area.width() - forText - theme.px(8));
            const double width = std::min(
                std::max(wanted, chips.empty() ? 0.0 : theme.px(row.note.size() <= 5 ? 34 : 50)),
                room);
            note = QRectF(right - width, area.top(), width, area.height());
            right -= width + theme.px(8);
        }
        // Chips give way so that the start of the text can always be read.
        forText = std::min({forText, area.width() * 0.4, 130 * theme.scale});
        const double share = (right - area.left() - forText) /
                             std::max<double>(1, static_cast<double>(chips.size()));
        chipLefts.resize(chips.size());
        for (std::size_t number = chips.size(); number-- > 0;) {
            Chip& chip = chips[number];
            fitChip(theme, chip, share - theme.px(4));
            chipLefts[number] = right - chipWidth(theme, chip);
            right = chipLefts[number] - theme.px(4);
        }
        textRight = right;
    }

    std::vector<Chip> chips;
    std::vector<double> chipLefts;
    QRectF note;
    double textRight = 0;
};

} // namespace

double chipWidth(const Theme& theme, const Chip& chip) {
    return codeWidth(theme, chip.text) + theme.px(14);
}

void fitChip(const Theme& theme, Chip& chip, double width) {
    chip.text = fitted(theme, chip.text, std::max(width - theme.px(14), 4 * theme.characterWidth));
}

void paintChip(QPainter& painter, const Theme& theme, const Chip& chip, QPointF left) {
    const double height = theme.px(18);
    painter.setPen(Qt::NoPen);
    const Theme::Pair& colours = chip.isAlarm ? theme.alarm : theme.tone(chip.tone);
    painter.setBrush(colours.fill);
    painter.drawRoundedRect(QRectF(left.x(), left.y() - height / 2, chipWidth(theme, chip), height),
                            height / 2, height / 2);
    painter.setFont(theme.code);
    painter.setPen(colours.ink);
    painter.drawText(QPointF(left.x() + theme.px(7), std::floor(left.y() + theme.codeAscent / 2)),
                     chip.text);
}

void paintLabel(QPainter& painter, const QFont& font, const QColor& colour, const QRectF& area,
                const QString& text, Qt::Alignment alignment) {
    const QFontMetricsF metrics(font);
    const double whole = metrics.horizontalAdvance(text);
    const QString shown =
        whole <= area.width() ? text : metrics.elidedText(text, Qt::ElideRight, area.width());
    const double slack = std::max(0.0, area.width() - whole);
    const double indent = alignment.testFlag(Qt::AlignRight)     ? slack
                          : alignment.testFlag(Qt::AlignHCenter) ? slack / 2
                                                                 : 0;
    painter.setFont(font);
    painter.setPen(colour);
    painter.drawText(
        QPointF(area.left() + indent, std::floor(area.center().y() + metrics.capHeight() / 2)),
        shown);
}

void paintFoldMarker(QPainter& painter, const Theme& theme, QPointF middle, bool isOpen) {
    const QPointF along = (isOpen ? QPointF(0, 2.6) : QPointF(2.6, 0)) * theme.scale;
    const QPointF across = along.transposed() * 1.3;
    const std::array corners{middle + along, middle - along + across, middle - along - across};
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme.muted);
    painter.drawPolygon(corners.data(), corners.size());
}

void paintRow(QPainter& painter, const Theme& theme, const Row& row, const QRectF& area) {
    const RowLayout layout(theme, row, area);
    painter.setFont(theme.code);
    const bool fitsWhole = textWidth(theme, row) <= layout.textRight - area.left() + 0.5;
    QPointF pen(area.left(), std::floor(area.center().y() + theme.codeAscent / 2));
    for (std::size_t number = 0; number < row.tokens.size(); ++number) {
        const Token& token = row.tokens[number];
        const QString whole = shownText(theme, row, token, layout.textRight - area.left());
        const double forEllipsis =
            number + 1 < row.tokens.size() && !fitsWhole ? theme.characterWidth : 0;
        const double room = layout.textRight - pen.x();
        const bool fits = codeWidth(theme, whole) + forEllipsis <= room + 0.5;
        if (!fits || token.text.find_first_not_of(' ') != std::string::npos) {
            const auto tone = number < row.tones.size() ? row.tones[number] : std::nullopt;
            painter.setPen(row.isDim ? theme.faint
                           : tone    ? theme.tone(*tone).ink
                                     : theme.ink(token.kind));
            painter.drawText(pen, fits ? whole : fitted(theme, whole + "  ", room));
        }
        pen.rx() += codeWidth(theme, whole) + (fits ? 0 : room);
        if (!fits) {
            break;
        }
    }
    if (const double left = pen.x() + (row.tokens.empty() ? 0 : theme.px(8));
        !row.aside.isEmpty() && left + theme.px(20) < layout.textRight) {
        paintLabel(painter, theme.small, row.tokens.empty() ? theme.text : theme.muted,
                   {left, area.top(), layout.textRight - left, area.height()}, row.aside);
    }
    for (std::size_t number = 0; number < layout.chips.size(); ++number) {
        paintChip(painter, theme, layout.chips[number],
                  {layout.chipLefts[number], area.center().y()});
    }
    if (!row.note.isEmpty()) {
        paintLabel(painter, theme.small, row.noteIsLink ? theme.accent.ink : theme.muted,
                   layout.note, row.note, Qt::AlignRight);
    }
}

RowHit hitRow(const Theme& theme, const Row& row, const QRectF& area, double x) {
    const RowLayout layout(theme, row, area);
    if (!row.note.isEmpty() && x >= layout.note.left()) {
        return {{}, {}, true};
    }
    for (std::size_t number = layout.chips.size(); number-- > 0;) {
        if (x >= layout.chipLefts[number]) {
            return {layout.chips[number].cell, {}};
        }
    }
    for (double right = area.left(); const Token& token : row.tokens) {
        right += codeWidth(theme, shownText(theme, row, token, layout.textRight - area.left()));
        if (x < right) {
            return {{}, token.target};
        }
    }
    return {};
}

} // namespace fixscope

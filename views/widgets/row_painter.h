#pragma once

#include "views/widgets/row.h"
#include "views/widgets/theme.h"

#include <QRectF>

class QPainter;

namespace fixscope {

double chipWidth(const Theme& theme, const Chip& chip);
/// Cuts the chip's text short, if that is needed to make it this narrow.
void fitChip(const Theme& theme, Chip& chip, double width);
/// With its left end at `left`, which is on its middle line.
void paintChip(QPainter& painter, const Theme& theme, const Chip& chip, QPointF left);
/// One line of prose, cut short with an ellipsis if it must be.
void paintLabel(QPainter& painter, const QFont& font, const QColor& colour, const QRectF& area,
                const QString& text, Qt::Alignment alignment = Qt::AlignLeft);
void paintFoldMarker(QPainter& painter, const Theme& theme, QPointF middle, bool isOpen);
/// The tokens from the left, and the chips and then the note at the right.
void paintRow(QPainter& painter, const Theme& theme, const Row& row, const QRectF& area);

/// What a row shows at `x`.
struct RowHit {
    CellId cell;
    OperationId target;
    bool isNote = false;
};
RowHit hitRow(const Theme& theme, const Row& row, const QRectF& area, double x);

} // namespace fixscope

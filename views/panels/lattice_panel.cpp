#include "views/panels/lattice_panel.h"

#include "core/debug/narrator.h"
#include "views/panels/hasse.h"
#include "views/widgets/row_painter.h"
#include "views/widgets/text.h"

#include <QPainter>
#include <map>

namespace fixscope {
namespace {

/// The subject or, with none, some cell of the analysis's own lattice.
CellId cellToDraw(const Document& document) {
    if (const CellId subject = document.subject()) {
        return subject;
    }
    const Trace& trace = document.trace();
    for (const CellId cell : trace.cells.ids()) {
        if (trace.isMain(cell)) {
            return cell;
        }
    }
    return {};
}

} // namespace

LatticePanel::LatticePanel(Document& document) : Panel(document, "Lattice") {
    setMinimumHeight(84);
    refreshOn({&Document::cursorChanged, &Document::selectionChanged, &Document::lookChanged});
}

void LatticePanel::setUpsideDown(bool isUpsideDown) {
    m_isUpsideDown = isUpsideDown;
    update();
}

void LatticePanel::refresh() {
    const Tally& tally = document().tally();
    const QString settled = grouped(tally.finalAt(document().cursor())) + " of " +
                            grouped(tally.total()) + " facts are final";
    emit headingChanged("LATTICE", document().trace().converged ? settled : QString());
    QStringList path;
    if (const CellId cell = document().subject()) {
        for (const Value value : pathOfCell(document().history(), cell, document().cursor())) {
            path << chipOf(document().history(), cell, value).text;
        }
    }
    setAccessibleDescription(path.join(" → "));
    update();
}

void LatticePanel::paintEvent(QPaintEvent* /*event*/) {
    const CellId cell = document().hasRun() ? cellToDraw(document()) : CellId();
    if (!cell) {
        return;
    }
    const Theme& theme = document().theme();
    const History& history = document().history();
    const Hasse hasse(history, cell, document().cursor());
    const auto gaps = static_cast<double>(std::max<std::size_t>(1, hasse.levels.size() - 1));
    const double rise = std::min(1.0 * theme.px(44), (height() - theme.px(26)) / gaps);
    // A chain that is too tall for the panel leans, so that its chips stay apart.
    const double lean = rise < theme.px(18) ? (width() - theme.px(150)) / gaps : 0;
    std::map<Value, std::pair<QPointF, Chip>> spots;
    for (double above = -gaps / 2; const std::vector<Value>& level : hasse.levels) {
        const auto count = static_cast<double>(level.size());
        const double room = (width() - 2 * theme.padding()) / count;
        const double pitch = std::min(room, 1.0 * theme.px(140));
        for (double across = (1 - count) / 2; const Value value : level) {
            Chip chip = chipOf(history, cell, value);
            if (std::ranges::count(level, chip.text, [&](Value other) {
                    return chipOf(history, cell, other).text;
                }) > 1) {
                chip.text = toQt(Narrator(history).value(cell, value, std::string::npos));
            }
            fitChip(theme, chip, (count > 1 ? pitch : lean > 0 ? 2 * lean : room) - theme.px(6));
            spots[value] = {{width() / 2.0 + pitch * across++ + (count == 1 ? lean * above : 0),
                             height() / 2.0 + (m_isUpsideDown ? above : -above) * rise},
                            chip};
        }
        ++above;
    }

    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme.border);
    for (const auto& [lower, upper] : hasse.covers) {
        painter.drawLine(spots[lower].first, spots[upper].first);
    }
    const std::vector<Value> path = document().subject()
                                        ? pathOfCell(history, cell, document().cursor())
                                        : std::vector<Value>();
    painter.setPen(QPen(theme.accent.ink, theme.px(2)));
    for (std::size_t next = 1; next < path.size(); ++next) {
        painter.drawLine(spots[path[next - 1]].first, spots[path[next]].first);
    }
    for (const auto& [value, spot] : spots) {
        const auto& [middle, chip] = spot;
        const double half = chipWidth(theme, chip) / 2;
        paintChip(painter, theme, chip, middle - QPointF(half, 0));
        if (!path.empty() && value == path.back()) {
            const QPointF corner(half + 1, theme.px(10));
            painter.setPen(QPen(theme.accent.ink, 1.5));
            painter.setBrush(Qt::NoBrush);
            painter.drawRoundedRect(QRectF(middle - corner, middle + corner), corner.y(),
                                    corner.y());
        }
    }
}

} // namespace fixscope

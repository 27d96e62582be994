#include "views/panels/lattice_panel.h"

#include "core/debug/narrator.h"
#include "views/panels/hasse.h"
#include "views/widgets/row_painter.h"
#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QEvent>
#include <QPainter>
#include <QScrollArea>
#include <QVBoxLayout>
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

LatticePanel::LatticePanel(Document& document)
    : Panel(document, "Lattice"), m_diagram(new QWidget), m_scroller(makeScroller(m_diagram)) {
    m_diagram->installEventFilter(this);
    column().addWidget(m_scroller);
    setMinimumHeight(84);
    refreshOn({&Document::cursorChanged, &Document::selectionChanged, &Document::lookChanged});
}

void LatticePanel::setUpsideDown(bool isUpsideDown) {
    m_isUpsideDown = isUpsideDown;
    fitDiagram();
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
    fitDiagram();
}

/// A level that is too wide takes several rows. A diagram that is too tall for the panel scrolls.
LatticePanel::Placement LatticePanel::placeChips(const Hasse& hasse, CellId cell) const {
    const Theme& theme = document().theme();
    const History& history = document().history();
    const double room = m_diagram->width() - 2 * theme.padding();
    const auto across = static_cast<std::size_t>(std::max(1.0, room / theme.px(60)));
    std::vector<std::span<const Value>> rows;
    for (const std::vector<Value>& level : hasse.levels) {
        for (std::size_t first = 0; first < level.size(); first += across) {
            rows.push_back(std::span(level).subspan(first, std::min(across, level.size() - first)));
        }
    }
    const auto gaps = static_cast<double>(rows.size() - 1);
    const double rise = std::clamp((height() - theme.px(26)) / std::max(1.0, gaps),
                                   1.0 * theme.px(21), 1.0 * theme.px(44));
    Placement placement{{}, qRound(gaps * rise) + theme.px(24)};
    for (double above = -gaps / 2; const std::span<const Value> row : rows) {
        const auto count = static_cast<double>(row.size());
        const double pitch = count > 1 ? std::min(room / count, 1.0 * theme.px(140)) : room;
        for (double right = (1 - count) / 2; const Value value : row) {
            Chip chip = chipOf(history, cell, value);
            if (std::ranges::count(row, chip.text, [&](Value other) {
                    return chipOf(history, cell, other).text;
                }) > 1) {
                chip.text = toQt(Narrator(history).value(cell, value, std::string::npos));
            }
            fitChip(theme, chip, pitch - theme.px(6));
            placement.spots[value] = {{m_diagram->width() / 2.0 + pitch * right++,
                                       std::max(height(), placement.height) / 2.0 +
                                           (m_isUpsideDown ? above : -above) * rise},
                                      chip};
        }
        ++above;
    }
    return placement;
}

bool LatticePanel::eventFilter(QObject* watched, QEvent* event) {
    if (watched == m_diagram && event->type() == QEvent::Paint) {
        paintDiagram();
        return true;
    }
    return Panel::eventFilter(watched, event);
}

void LatticePanel::resizeEvent(QResizeEvent* /*event*/) {
    fitDiagram();
}

void LatticePanel::fitDiagram() {
    if (const CellId cell = document().hasRun() ? cellToDraw(document()) : CellId()) {
        const Placement placement =
            placeChips(Hasse(document().history(), cell, document().cursor()), cell);
        m_diagram->setMinimumHeight(placement.height);
        m_diagram->resize(m_diagram->width(),
                          std::max(placement.height, m_scroller->viewport()->height()));
        const QPoint present =
            placement.spots.at(document().history().valueAt(cell, document().cursor()))
                .first.toPoint();
        m_scroller->ensureVisible(present.x(), present.y(), 0, document().theme().px(30));
    }
    m_diagram->update();
}

void LatticePanel::paintDiagram() {
    const CellId cell = document().hasRun() ? cellToDraw(document()) : CellId();
    if (!cell) {
        return;
    }
    const Theme& theme = document().theme();
    const History& history = document().history();
    const Hasse hasse(history, cell, document().cursor());
    const auto [spots, contentHeight] = placeChips(hasse, cell);

    QPainter painter(m_diagram);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme.border);
    for (const auto& [lower, upper] : hasse.covers) {
        painter.drawLine(spots.at(lower).first, spots.at(upper).first);
    }
    const std::vector<Value> path = document().subject()
                                        ? pathOfCell(history, cell, document().cursor())
                                        : std::vector<Value>();
    painter.setPen(QPen(theme.accent.ink, theme.px(2)));
    for (std::size_t next = 1; next < path.size(); ++next) {
        painter.drawLine(spots.at(path[next - 1]).first, spots.at(path[next]).first);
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

#include "views/source/source_view.h"

#include "views/widgets/row_painter.h"
#include "views/widgets/text.h"

#include <QPainter>
#include <QRegularExpression>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QTextBlock>
#include <QToolTip>
#include <ranges>

namespace fixscope {
namespace {

constexpr std::size_t chipsOnALine = 2;
/// Of the operations on a line, only this many are asked about their blocks and breakpoints.
constexpr std::size_t operationsAsked = 64;

std::uint32_t numberOf(const QTextBlock& block) {
    return static_cast<std::uint32_t>(block.blockNumber() + 1);
}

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

SourceView::SourceView(Document& document) : m_document(document), m_gutter(new QWidget(this)) {
    setAccessibleName("Source text");
    setLineWrapMode(NoWrap);
    setCornerWidget(new QWidget);
    m_gutter->setAccessibleName("Source gutter");
    m_gutter->installEventFilter(this);
    const auto repaint = [this] { viewport()->update(); };
    connect(&document, &Document::cursorChanged, this, repaint);
    connect(&document, &Document::selectionChanged, this, repaint);
    connect(&document, &Document::lookChanged, this, &SourceView::takeTheme);
    connect(this, &QPlainTextEdit::cursorPositionChanged, this, repaint);
    connect(this, &QPlainTextEdit::blockCountChanged, this, &SourceView::placeGutter);
    connect(horizontalScrollBar(), &QScrollBar::valueChanged, this, repaint);
    takeTheme();
}

void SourceView::takeTheme() {
    const Theme& theme = m_document.theme();
    if (document()->defaultFont() != theme.code) {
        setFont(theme.code);
        document()->setDefaultFont(theme.code);
    }
    if (tabStopDistance() != 4 * theme.characterWidth) {
        setTabStopDistance(4 * theme.characterWidth);
    }
    // The lines' own backgrounds are painted first, so the editor must not cover them.
    viewport()->setAutoFillBackground(false);
    placeGutter();
    viewport()->update();
}

void SourceView::setText(QTextDocument* text) {
    if (text != document()) {
        setDocument(text);
        takeTheme();
    }
}

void SourceView::setFacts(const SourceFile* file) {
    m_file = file;
    m_lines.clear();
    viewport()->update();
}

void SourceView::setFaults(std::span<const Fault> faults, const std::string& path) {
    m_faults.clear();
    for (const Fault& fault : faults) {
        if (fault.file == path && fault.line > 0) {
            m_faults.try_emplace(static_cast<std::uint32_t>(fault.line), fault.cause);
        }
    }
    viewport()->update();
}

QString SourceView::warningOn(std::uint32_t line) const {
    if (m_file == nullptr) {
        return {};
    }
    for (const OperationId operation :
         m_file->operationsOn(line) | std::views::take(operationsAsked)) {
        if (QString warning = m_document.row(operation).warning; !warning.isEmpty()) {
            return warning;
        }
    }
    return {};
}

bool SourceView::search(const QString& query, SearchBar::From from) {
    const bool isBackward = from == SearchBar::From::Previous;
    const auto flags = isBackward ? QTextDocument::FindBackward : QTextDocument::FindFlags();
    const QTextCursor caret = textCursor();
    QTextCursor found = from == SearchBar::From::Here
                            ? document()->find(query, caret.selectionStart())
                            : document()->find(query, caret, flags);
    if (found.isNull()) {
        found = document()->find(query, isBackward ? document()->characterCount() - 1 : 0, flags);
    }
    if (!found.isNull()) {
        setTextCursor(found);
        pick();
    }
    return !found.isNull();
}

void SourceView::placeGutter() {
    const Theme& theme = m_document.theme();
    const double characters =
        std::max(2.0, 1.0 * static_cast<double>(QString::number(blockCount()).size()));
    const int width = qRound(characters * theme.characterWidth) + theme.px(30);
    setViewportMargins(width, 0, 0, 0);
    m_gutter->setGeometry(contentsRect().left(), contentsRect().top(), width,
                          contentsRect().height());
}

void SourceView::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    placeGutter();
}

std::uint32_t SourceView::lineOf(OperationId operation) const {
    if (m_file == nullptr || !operation) {
        return 0;
    }
    const Program& program = m_document.program();
    const std::uint32_t line = m_file->kind == SourceFile::Kind::Listing
                                   ? program.line(operation)
                                   : program.source(operation).line;
    return std::ranges::binary_search(m_file->operationsOn(line), operation) ? line : 0;
}

void SourceView::bringIntoSight(std::uint32_t line) {
    QScrollBar& bar = *verticalScrollBar();
    const int wanted = static_cast<int>(line) - 1;
    if (line != 0 && (wanted < bar.value() || wanted >= bar.value() + bar.pageStep())) {
        bar.setValue(wanted - bar.pageStep() / 3);
    }
}

const SourceView::Line& SourceView::line(const QTextBlock& block) const {
    const auto [entry, isNew] = m_lines.try_emplace(block.blockNumber());
    Line& line = entry->second;
    if (!isNew || m_file == nullptr) {
        return line;
    }
    line.mentions = mentionsIn(m_document.history(), m_file->operationsOn(numberOf(block)));
    if (m_file->kind == SourceFile::Kind::Listing) {
        return line;
    }
    // Each run of names and dots goes to the mention that spells the most of it. What is assigned
    // comes first in a line, so it takes the first of its name.
    static const QRegularExpression paths(R"(//.*|[A-Za-z_][\w.]*)");
    std::vector<bool> isPlaced(line.mentions.size());
    for (const QRegularExpressionMatch& path : paths.globalMatch(block.text())) {
        std::optional<std::pair<int, std::size_t>> best;
        for (std::size_t number = 0; number < line.mentions.size(); ++number) {
            const Mention& mention = line.mentions[number];
            const bool isWhole = (path.captured() + '.').startsWith(mention.name + '.');
            const bool sharesStart =
                path.captured().section('.', 0, 0) == mention.name.section('.', 0, 0);
            const int fit = (isWhole ? 2 : 0) + (mention.isOutcome && !isPlaced[number] ? 1 : 0);
            if (sharesStart && (!mention.isOutcome || !isPlaced[number]) &&
                (!best || fit > best->first)) {
                best = {fit, number};
            }
        }
        if (best) {
            isPlaced[best->second] = true;
            line.occurrences.push_back({static_cast<int>(path.capturedStart()),
                                        static_cast<int>(path.capturedLength()), best->second});
        }
    }
    return line;
}

std::vector<Chip> SourceView::chipsOn(std::uint32_t number) const {
    std::vector<Chip> chips;
    if (m_file == nullptr) {
        return chips;
    }
    if (m_file->kind == SourceFile::Kind::Listing) {
        const auto operations = m_file->operationsOn(number);
        return operations.empty() ? chips : m_document.row(operations.front()).chips;
    }
    const auto& mentions =
        line(document()->findBlockByNumber(static_cast<int>(number) - 1)).mentions;
    QStringList names;
    for (const Mention& mention : mentions) {
        const auto fact = mention.isOutcome && chips.size() < chipsOnALine
                              ? mention.factAt(m_document.history(), m_document.cursor())
                              : std::nullopt;
        if (fact && std::ranges::count(chips, fact->first.text, &Chip::text) == 0) {
            chips.push_back(fact->first);
            names << mention.name;
        }
    }
    for (std::size_t chip = 0; chips.size() > 1 && chip < chips.size(); ++chip) {
        chips[chip].text.prepend(names.takeFirst() + ' ');
    }
    return chips;
}

std::optional<Tone> SourceView::controlOn(std::uint32_t line) const {
    const History& history = m_document.history();
    std::optional<Tone> worst;
    for (const OperationId operation :
         m_file->operationsOn(line) | std::views::take(operationsAsked)) {
        const Operation& record = history.program().operations[operation];
        // A compiler puts the end of one statement and the start of the next on either line.
        const bool isGlue =
            record.kind == OperationKind::Annotation ||
            (record.kind == OperationKind::Label && m_file->kind != SourceFile::Kind::Listing);
        if (!record.block || isGlue || !history.program().hasControlFlow()) {
            continue;
        }
        Tone tone = m_document.row(operation).isDim ? Tone::Absent : Tone::Precise;
        for (const CellId cell : shownCells(history, history.program().label(record.block))) {
            const Tone own =
                history.trace().state(cell, history.valueAt(cell, m_document.cursor())).tone;
            const bool isControl = history.trace().cells[cell].anchor.part == 0;
            tone = tone != Tone::Absent && isControl ? std::max(tone, own) : tone;
        }
        if (!worst || record.kind != OperationKind::Terminator) {
            worst = std::max(worst.value_or(tone), tone);
        }
    }
    return worst;
}

OperationId SourceView::operationAt(const QTextCursor& place) const {
    if (m_file == nullptr) {
        return {};
    }
    const Line& here = line(place.block());
    const auto operations = m_file->operationsOn(numberOf(place.block()));
    const auto standIn = [&](const Mention& mention) {
        const auto fact = mention.factAt(m_document.history(), m_document.cursor());
        return fact && std::ranges::binary_search(operations, fact->second) ? fact->second
                                                                            : OperationId();
    };
    for (const auto& [start, length, mention] : here.occurrences) {
        if (place.positionInBlock() >= start && place.positionInBlock() <= start + length &&
            standIn(here.mentions[mention])) {
            return standIn(here.mentions[mention]);
        }
    }
    if (operations.empty()) {
        return {};
    }
    for (const Mention& mention : here.mentions) {
        if (mention.isOutcome && standIn(mention)) {
            return standIn(mention);
        }
    }
    const auto real = std::ranges::find_if(operations, [&](OperationId operation) {
        return m_document.program().operations[operation].kind != OperationKind::Annotation;
    });
    return real == operations.end() ? operations.front() : *real;
}

void SourceView::pick() {
    if (const OperationId operation = operationAt(textCursor())) {
        const QScopedValueRollback picking(m_isPicking, true);
        m_document.select(operation);
        emit m_document.revealRequested();
    }
}

void SourceView::mouseReleaseEvent(QMouseEvent* event) {
    QPlainTextEdit::mouseReleaseEvent(event);
    if (event->button() == Qt::LeftButton) {
        pick();
    }
}

void SourceView::keyPressEvent(QKeyEvent* event) {
    const int before = textCursor().blockNumber();
    if (!isReadOnly() && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)) {
        // A new line starts as far in as the one that it breaks.
        static const QRegularExpression indent("^[ \t]*");
        const QString start = textCursor().block().text().left(textCursor().positionInBlock());
        insertPlainText('\n' + indent.match(start).captured());
        ensureCursorVisible();
    } else {
        QPlainTextEdit::keyPressEvent(event);
    }
    if (textCursor().blockNumber() != before) {
        pick();
    }
}

bool SourceView::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QPlainTextEdit::viewportEvent(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const QTextCursor place = cursorForPosition(help->pos());
    const std::uint32_t number = numberOf(place.block());
    QString tip = m_faults.contains(number) ? m_faults.at(number) : warningOn(number);
    if (const OperationId operation = operationAt(place); operation && tip.isEmpty()) {
        tip = describe(m_document.history(), operation, m_document.cursor());
    }
    QToolTip::showText(help->globalPos(), plainToolTip(tip), this);
    return true;
}

bool SourceView::eventFilter(QObject* watched, QEvent* event) {
    if (watched == m_gutter && event->type() == QEvent::Paint) {
        paintGutter();
    } else if (watched == m_gutter && event->type() == QEvent::MouseButtonPress) {
        QTextCursor place = cursorForPosition({0, static_cast<QMouseEvent*>(event)->pos().y()});
        place.movePosition(QTextCursor::EndOfBlock);
        if (const OperationId operation = operationAt(place)) {
            emit m_document.gutterClicked(operation);
        }
    } else {
        return QPlainTextEdit::eventFilter(watched, event);
    }
    return true;
}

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
    const std::uint32_t current = m_file == nullptr ? 0 : lineOf(m_document.currentOperation());
    const std::uint32_t selected = m_file == nullptr ? 0 : lineOf(m_document.selection());
    const auto background = [&](const QTextBlock& block) {
        return m_faults.contains(numberOf(block)) ? theme.alarm.fill
               : numberOf(block) == current       ? theme.accent.fill
               : numberOf(block) == selected      ? theme.border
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

void SourceView::paintFacts(QPainter& painter, const QTextBlock& block, const QRectF& area) const {
    const Theme& theme = m_document.theme();
    const auto xOf = [&](int position) {
        return contentOffset().x() + block.layout()->lineAt(0).cursorToX(position);
    };
    if (block.layout()->lineCount() == 0) {
        return;
    }
    if (m_file != nullptr && controlOn(numberOf(block)) == Tone::Absent) {
        QColor veil = painter.background().color();
        veil.setAlphaF(0.6F);
        painter.fillRect(area, veil);
        return;
    }
    const Line& here = line(block);
    for (const auto& [start, length, mention] : here.occurrences) {
        if (const auto fact =
                here.mentions[mention].factAt(m_document.history(), m_document.cursor())) {
            painter.fillRect(QRectF(QPointF(xOf(start), area.bottom() - theme.px(2)),
                                    QPointF(xOf(start + length), area.bottom() - theme.px(1))),
                             theme.tone(fact->first.tone).ink);
        }
    }
    std::vector<Chip> chips = chipsOn(numberOf(block));
    const auto leftEnd = [&] {
        double left = area.right() - theme.px(4);
        for (const Chip& chip : chips) {
            left -= chipWidth(theme, chip) + theme.px(4);
        }
        return left;
    };
    // Where a chip would cover code, a state is cut to its first letter.
    if (leftEnd() < xOf(block.length() - 1)) {
        for (Chip& chip : chips) {
            for (const State& state : m_document.trace().mainDomain().states()) {
                if (chip.text.section(' ', -1) == toQt(state.name)) {
                    chip.text = toQt(state.name).left(1);
                }
            }
            fitChip(theme, chip, area.width() / 4);
        }
    }
    double left = leftEnd();
    // The line that is being edited must be seen whole.
    const bool isEdited = hasFocus() && block == textCursor().block();
    if (chips.empty() || (isEdited && xOf(block.length() - 1) > left)) {
        return;
    }
    painter.fillRect(area.adjusted(left - theme.px(6), 0, 0, 0), painter.background());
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
    const double width = m_gutter->width();
    forEachVisibleLine([&](const QTextBlock& block, const QRectF& area) {
        if (document()->isEmpty()) {
            return;
        }
        paintLabel(painter, theme.code,
                   m_faults.contains(numberOf(block)) ? theme.alarm.ink : theme.faint,
                   {0, area.top(), width - theme.px(11), area.height()},
                   QString::number(numberOf(block)), Qt::AlignRight);
        if (m_file == nullptr) {
            return;
        }
        if (const auto tone = controlOn(numberOf(block)); tone > Tone::Precise) {
            painter.fillRect(QRectF(width - theme.px(5), area.top(), theme.px(3), area.height()),
                             theme.tone(*tone).ink);
        }
        if (!warningOn(numberOf(block)).isEmpty()) {
            paintWarning(painter, theme, {1.0 * theme.px(10), area.center().y()});
        }
        for (const OperationId operation :
             m_file->operationsOn(numberOf(block)) | std::views::take(operationsAsked)) {
            if (const QColor dot = m_document.row(operation).dot; dot.isValid()) {
                painter.setPen(Qt::NoPen);
                painter.setBrush(dot);
                painter.drawEllipse(QPointF(theme.px(10), area.center().y()), theme.px(4),
                                    theme.px(4));
            }
        }
    });
}

} // namespace fixscope

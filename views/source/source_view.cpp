#include "views/source/source_view.h"

#include "views/widgets/text.h"

#include <QRegularExpression>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QTextBlock>
#include <QToolTip>

namespace fixscope {

SourceView::SourceView(Document& document) : m_document(document), m_gutter(new QWidget(this)) {
    setAccessibleName("Source text");
    setLineWrapMode(NoWrap);
    setCornerWidget(new QWidget);
    m_gutter->setAccessibleName("Source gutter");
    m_gutter->installEventFilter(this);
    const auto repaint = [this] { viewport()->update(); };
    connect(&document, &Document::cursorChanged, this, repaint);
    connect(&document, &Document::selectionChanged, this, repaint);
    for (const auto change :
         {&Document::lookChanged, &Document::faceChanged, &Document::summaryChanged}) {
        connect(&document, change, this, &SourceView::takeTheme);
    }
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
    m_facts.reset();
    if (file != nullptr) {
        m_facts.emplace(m_document, *file);
    }
    placeGutter();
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
    return m_facts ? m_facts->warningOn(line) : QString();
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
    const int width = qRound(characters * theme.characterWidth) + theme.px(30) + barWidth();
    setViewportMargins(width, 0, 0, 0);
    m_gutter->setGeometry(contentsRect().left(), contentsRect().top(), width,
                          contentsRect().height());
}

void SourceView::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    placeGutter();
}

std::uint32_t SourceView::lineOf(OperationId operation) const {
    return m_facts ? m_facts->lineOf(operation) : 0;
}

std::vector<Chip> SourceView::chipsOn(std::uint32_t line) const {
    return m_facts ? m_facts->chipsOn(document()->findBlockByNumber(static_cast<int>(line) - 1))
                   : std::vector<Chip>();
}

OperationId SourceView::operationAt(const QTextCursor& place) const {
    return m_facts ? m_facts->operationAt(place.block(), place.positionInBlock()) : OperationId();
}

void SourceView::bringIntoSight(std::uint32_t line) {
    QScrollBar& bar = *verticalScrollBar();
    const int wanted = static_cast<int>(line) - 1;
    if (line != 0 && (wanted < bar.value() || wanted >= bar.value() + bar.pageStep())) {
        bar.setValue(wanted - bar.pageStep() / 3);
    }
}

void SourceView::pick() {
    if (const OperationId operation = operationAt(textCursor())) {
        const QScopedValueRollback picking(m_isPicking, true);
        m_document.select(operation);
        emit m_document.revealRequested();
    }
}

void SourceView::askForDefinition() {
    QTextCursor word = textCursor();
    word.select(QTextCursor::WordUnderCursor);
    if (word.hasSelection()) {
        emit definitionRequested(word.selectedText(), numberOf(word.block()));
    }
}

void SourceView::goToLine(std::uint32_t line, int column) {
    QTextCursor place(document()->findBlockByNumber(static_cast<int>(line) - 1));
    place.movePosition(QTextCursor::Right, QTextCursor::MoveAnchor, column);
    setTextCursor(place);
    bringIntoSight(line);
    pick();
}

void SourceView::mouseReleaseEvent(QMouseEvent* event) {
    QPlainTextEdit::mouseReleaseEvent(event);
    if (event->button() == Qt::LeftButton && event->modifiers().testFlag(Qt::ControlModifier)) {
        askForDefinition();
    } else if (event->button() == Qt::LeftButton) {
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

} // namespace fixscope

#pragma once

#include "views/shell/document.h"
#include "views/source/faults.h"
#include "views/source/source_facts.h"
#include "views/widgets/search_bar.h"

#include <QPlainTextEdit>

namespace fixscope {

/// A text editor that shows, on each line and under each variable, the facts at the cursor.
class SourceView : public QPlainTextEdit {
    Q_OBJECT

public:
    explicit SourceView(Document& document);

    /// `file` must last until the next call. Without one, no facts are shown.
    void setFacts(const SourceFile* file);
    void setText(QTextDocument* text);
    /// Marks the lines of those faults that are in the file at `path`.
    void setFaults(std::span<const Fault> faults, const std::string& path);
    /// The cause of each, by its line.
    const std::map<std::uint32_t, QString>& faults() const { return m_faults; }
    /// What a check has against a line. Empty if nothing.
    QString warningOn(std::uint32_t line) const;
    /// Selects the nearest match in that direction, going round the end. False if there is none.
    bool search(const QString& query, SearchBar::From from);
    /// Scrolls to a line, if it is out of sight, and leaves the caret where it is.
    void bringIntoSight(std::uint32_t line);
    /// The line that an operation is on, or 0.
    std::uint32_t lineOf(OperationId operation) const;
    /// What is shown at the right of a line.
    std::vector<Chip> chipsOn(std::uint32_t line) const;
    /// Whether the selection is changing because of a click or a key here.
    bool isPicking() const { return m_isPicking; }
    /// What the colours and bars of Result mean, as rich text. Empty if there are none.
    QString legend() const;
    /// Asks where the name at the caret is defined.
    void askForDefinition();
    /// Moves the caret, and selects what is there.
    void goToLine(std::uint32_t line, int column);

signals:
    void definitionRequested(const QString& name, std::uint32_t line);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// The operation that stands for the variable at a place, or else for its line.
    OperationId operationAt(const QTextCursor& place) const;

    void pick();
    void takeTheme();
    void placeGutter();
    template <typename Visit>
    void forEachVisibleLine(Visit visit) const;
    void paintFacts(QPainter& painter, const QTextBlock& block, const QRectF& area) const;
    void paintNames(QPainter& painter, const QTextBlock& block, const QRectF& area) const;
    void paintChips(QPainter& painter, const QTextBlock& block, const QRectF& area) const;
    void paintGutter();
    double xOf(const QTextBlock& block, int column) const;
    /// The room in the gutter for the bars of a measure.
    int barWidth() const;

    Document& m_document;
    QWidget* m_gutter;
    std::optional<SourceFacts> m_facts;
    std::map<std::uint32_t, QString> m_faults;
    bool m_isPicking = false;
};

} // namespace fixscope

#pragma once

#include "views/shell/document.h"
#include "views/source/faults.h"
#include "views/source/source_map.h"
#include "views/widgets/search_bar.h"

#include <QPlainTextEdit>

namespace fixscope {

/// A text editor that shows, on each line and under each variable, the facts at the cursor.
class SourceView : public QPlainTextEdit {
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

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// A place in a line where a variable is named.
    struct Occurrence {
        int start = 0;
        int length = 0;
        std::size_t mention = 0;
    };
    struct Line {
        std::vector<Mention> mentions;
        std::vector<Occurrence> occurrences;
    };

    const Line& line(const QTextBlock& block) const;
    /// The operation that stands for the variable at a place, or else for its line.
    OperationId operationAt(const QTextCursor& place) const;
    /// How the blocks that a line is in stand: the worst of them.
    std::optional<Tone> controlOn(std::uint32_t line) const;
    void pick();
    void takeTheme();
    void placeGutter();
    template <typename Visit>
    void forEachVisibleLine(Visit visit) const;
    void paintFacts(QPainter& painter, const QTextBlock& block, const QRectF& area) const;
    void paintGutter();

    Document& m_document;
    QWidget* m_gutter;
    const SourceFile* m_file = nullptr;
    mutable std::unordered_map<int, Line> m_lines;
    std::map<std::uint32_t, QString> m_faults;
    bool m_isPicking = false;
};

} // namespace fixscope

#pragma once

#include <QWidget>

class QHBoxLayout;
class QLabel;
class QVBoxLayout;

namespace fixscope {

/// A stretch of a column, under a small heading.
class Section : public QWidget {
public:
    explicit Section(const QString& name);

    /// The note stands at the right.
    void setHeading(const QString& heading, const QString& note = {});
    /// Puts a control at the right of the heading.
    void addControl(QWidget* control);
    /// A list brings its own margins. Anything else gets them here.
    void add(QWidget* widget, bool needsMargins = true);

private:
    QLabel* m_heading;
    QLabel* m_note;
    QHBoxLayout* m_top;
    QVBoxLayout* m_column;
};

} // namespace fixscope

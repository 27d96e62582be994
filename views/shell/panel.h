#pragma once

#include "views/shell/document.h"

#include <QWidget>

class QVBoxLayout;

namespace fixscope {

class SearchBar;

/// The content of a dock. It lays its children out from the top down, in column().
class Panel : public QWidget {
    Q_OBJECT

public:
    /// `name` is what the View menu calls it, and its heading until it sets another.
    Panel(Document& document, const QString& name);

    Document& document() const { return m_document; }
    QVBoxLayout& column() const { return *m_column; }
    /// Whether it starts with a heading of its own, so that its dock needs none.
    virtual bool hasOwnHeading() const { return false; }
    /// Null for a panel that Ctrl+F does not search.
    virtual SearchBar* searchBar() const { return nullptr; }

signals:
    /// The note stands at the right of the heading.
    void headingChanged(const QString& heading, const QString& note);

protected:
    /// Has refresh() called whenever the run or one of these changes. While the panel is hidden,
    /// that waits until it shows.
    void refreshOn(std::initializer_list<void (Document::*)()> changes);
    virtual void refresh() {}
    void showEvent(QShowEvent* event) override;

private:
    void invalidate();

    Document& m_document;
    QVBoxLayout* m_column;
    bool m_isStale = false;
};

} // namespace fixscope

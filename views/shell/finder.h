#pragma once

#include "core/debug/search.h"
#include "views/widgets/row_list.h"

#include <QLineEdit>

class QLabel;
class QMainWindow;

namespace fixscope {

/// The Ctrl+K box. It finds a command in the window's menus, a step by its number, and all that
/// searchModule() finds.
class Finder : public QLineEdit {
public:
    Finder(Document& document, QMainWindow& window);

    Job& job() { return m_search; }
    QSize sizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;

private:
    struct Match {
        Row row;
        std::function<void()> go;
    };

    void search();
    void addCommands(std::vector<Match>& matches) const;
    void publish(std::vector<Match> commands, std::vector<SearchHit> hits);
    Match matchAt(int position) const;
    void choose(int position);
    void dismiss();

    Document& m_document;
    QMainWindow& m_window;
    QFrame* m_popup;
    RowList* m_list;
    QLabel* m_count;
    std::vector<Match> m_commands;
    std::vector<SearchHit> m_hits;
    /// This many hits are just what was typed, and so come before the commands.
    std::size_t m_exactHits = 0;
    int m_chosen = 0;
    /// Return was pressed before the search was done.
    bool m_choosesFirst = false;
    Job m_search;
};

} // namespace fixscope

#pragma once

#include "core/graph/layout/arranger.h"
#include "views/shell/workbench.h"
#include "views/widgets/row_list.h"

#include <QSettings>
#include <QTemporaryDir>

namespace fixscope {
class GraphView;
}

namespace fixscope::test {

/// The real window, with settings and a folder of its own. Each action is real input, and returns
/// once the work that it started is done.
class Window {
public:
    /// `path` is absolute, or relative to the project. With none, the start page shows.
    explicit Window(const QString& path = {}, const RunOptions& options = {});

    Workbench& bench() const { return *m_bench; }
    Document& document() const { return m_bench->document(); }
    GraphView& graph() const;
    /// The first widget of a type.
    template <typename Widget>
    Widget& part() const {
        for (QWidget* child : m_bench->findChildren<QWidget*>()) {
            if (auto* found = dynamic_cast<Widget*>(child)) {
                return *found;
            }
        }
        throw std::runtime_error("the window has no such part");
    }
    /// Writes a file in the window's folder, and gives its path.
    QString write(const QString& name, const QByteArray& bytes) const;

    /// Opens a file as a drop or the Open dialog would.
    void open(const QString& path) const;
    void open(const QString& path, const RunOptions& options) const;
    void settle() const;
    void press(const char* keys) const;
    void type(const QString& text) const;
    void click(QWidget& widget, QPoint position = {},
               Qt::MouseButton button = Qt::LeftButton) const;
    /// Through the menu bar: choose({"Run", "Analysis", "Divergence"}).
    void choose(const QStringList& path) const;

    /// The visible widget with this accessible name. Null if there is none.
    QWidget* find(const QString& name) const;
    /// The text of the label with this accessible name. Empty if there is none.
    QString label(const QString& name) const;
    RowList& list(const QString& name) const;
    QStringList rows(const QString& listName) const;
    /// Clicks the first row that contains `text`, in its margin or on its text.
    void clickRow(const QString& listName, const QString& text, bool inMargin = false) const;
    /// Brings the tab of Result whose title starts like this to the front, and gives its rows.
    QStringList table(const QString& title) const;
    /// Clicks the first row of the table in front that contains `text`.
    void clickInTable(const QString& text) const;
    /// Where an operation is in the graph, by name.
    QPoint graphPosition(const char* name) const;

private:
    QTemporaryDir m_folder;
    QSettings m_settings;
    Arranger m_arranger;
    std::unique_ptr<Workbench> m_bench;
};

} // namespace fixscope::test

#include "tests/views/window.h"

#include "app/window/main_window.h"
#include "core/ir/lookup.h"
#include "core/support/system/process.h"
#include "tests/support/fixtures.h"
#include "views/graph/graph_view.h"
#include "views/result/table_view.h"
#include "views/widgets/text.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QLabel>
#include <QMenuBar>
#include <QTabBar>
#include <QTest>

namespace fixscope::test {

namespace {

/// The offscreen platform warns of what it cannot do. Any other warning is a fault of ours.
void failOnWarnings() {
    static const QtMessageHandler usual = qInstallMessageHandler(
        [](QtMsgType type, const QMessageLogContext& context, const QString& text) {
            if (!text.startsWith("This plugin does not support")) {
                usual(type, context, text);
            }
        });
    QTest::failOnWarning(QRegularExpression("^(?!QStandardPaths)"));
}

} // namespace

Window::Window(const QString& path, const RunOptions& options)
    : m_settings(m_folder.filePath("settings.ini"), QSettings::IniFormat),
      m_arranger(companionPath("fixscope-layout"), std::chrono::minutes(1)),
      m_bench(makeMainWindow(m_settings, m_arranger)) {
    failOnWarnings();
    for (const QTableView* table : m_bench->findChildren<QTableView*>()) {
        new QAbstractItemModelTester(table->model(), table->model());
    }
    m_bench->resize(1500, 950);
    m_bench->show();
    if (!QTest::qWaitForWindowActive(m_bench.get(), 60'000)) {
        throw std::runtime_error("the window did not show");
    }
    if (!path.isEmpty()) {
        const QString whole = QDir(toQt(projectFile(""))).absoluteFilePath(path);
        m_bench->open({whole, {}, options});
    }
    settle();
}

GraphView& Window::graph() const {
    return part<GraphView>();
}

QString Window::write(const QString& name, const QByteArray& bytes) const {
    QFile file(m_folder.filePath(name));
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size()) {
        throw std::runtime_error("cannot write a fixture");
    }
    return file.fileName();
}

void Window::open(const QString& path) const {
    m_bench->openPath(path);
    settle();
}

void Window::open(const QString& path, const RunOptions& options) const {
    m_bench->open({path, {}, options});
    settle();
}

void Window::settle() const {
    do {
        QTest::qWait(1);
    } while (m_bench->isBusy());
    QTest::qWait(1);
}

void Window::press(const char* keys) const {
    QTest::keySequence(m_bench->windowHandle(), QKeySequence(keys));
    settle();
}

void Window::type(const QString& text) const {
    QTest::keyClicks(QApplication::focusWidget(), text);
    settle();
}

void Window::click(QWidget& widget, QPoint position, Qt::MouseButton button) const {
    QTest::mouseClick(&widget, button, {}, position);
    settle();
}

void Window::choose(const QStringList& path) const {
    QWidget* holder = m_bench->menuBar();
    for (const QString& title : path) {
        const QList<QAction*> actions = holder->actions();
        const auto found = std::ranges::find_if(
            actions, [&](const QAction* action) { return action->iconText().startsWith(title); });
        if (found == actions.end() || !(*found)->isEnabled()) {
            throw std::runtime_error("the menu offers no " + title.toStdString());
        }
        QAction* action = *found;
        QMenu* next = action->menu();
        if (auto* menu = qobject_cast<QMenu*>(holder)) {
            menu->setActiveAction(action);
            if (next == nullptr || !next->isVisible()) {
                QTest::keyClick(menu, Qt::Key_Return);
            }
        } else {
            QTest::mouseClick(holder, Qt::LeftButton, {},
                              m_bench->menuBar()->actionGeometry(action).center());
        }
        holder = next;
    }
    m_bench->activateWindow();
    settle();
}

QWidget* Window::find(const QString& name) const {
    for (QWidget* widget : m_bench->findChildren<QWidget*>()) {
        if (widget->accessibleName() == name && widget->isVisible()) {
            return widget;
        }
    }
    return nullptr;
}

QString Window::label(const QString& name) const {
    const auto* found = qobject_cast<QLabel*>(find(name));
    return found == nullptr ? QString() : found->text();
}

RowList& Window::list(const QString& name) const {
    if (auto* visible = qobject_cast<RowList*>(find(name))) {
        return *visible;
    }
    for (RowList* rowList : m_bench->findChildren<RowList*>()) {
        if (rowList->accessibleName() == name) {
            return *rowList;
        }
    }
    throw std::runtime_error("the window has no list named " + name.toStdString());
}

QStringList Window::rows(const QString& listName) const {
    const RowModel& model = list(listName).rows();
    QStringList texts;
    for (int position = 0; position < model.rowCount(); ++position) {
        texts << model.at(position).text();
    }
    return texts;
}

void Window::clickRow(const QString& listName, const QString& text, bool inMargin) const {
    const QStringList texts = rows(listName);
    const auto found =
        std::ranges::find_if(texts, [&](const QString& row) { return row.contains(text); });
    if (found == texts.end()) {
        throw std::runtime_error(
            ("no row has " + text + " in:\n" + texts.join('\n')).toStdString());
    }
    RowList& rowList = list(listName);
    const auto position = static_cast<int>(found - texts.begin());
    rowList.bringIntoSight(position);
    click(*rowList.viewport(), {inMargin ? 6 : 120, rowList.rowViewportPosition(position) + 8});
}

QStringList Window::table(const QString& title) const {
    auto* tabs = qobject_cast<QTabBar*>(find("Tables and charts"));
    for (int tab = 0; tabs != nullptr && tab < tabs->count(); ++tab) {
        if (!tabs->tabText(tab).startsWith(title)) {
            continue;
        }
        click(*tabs, tabs->tabRect(tab).center());
        const TableModel& model = part<TableView>().rows();
        QStringList texts;
        for (int row = 0; row < model.rowCount(); ++row) {
            QStringList fields;
            for (int column = 0; column < model.columnCount(); ++column) {
                fields << model.index(row, column).data().toString();
            }
            texts << fields.join('|');
        }
        return texts;
    }
    return {};
}

void Window::clickInTable(const QString& text) const {
    TableView& view = part<TableView>();
    const QTabBar* tabs = qobject_cast<QTabBar*>(find("Tables and charts"));
    const QStringList texts = table(tabs->tabText(tabs->currentIndex()));
    const auto row = static_cast<int>(texts.indexOf(texts.filter(text).value(0)));
    view.scrollTo(view.rows().index(row, 0));
    click(*view.viewport(), view.visualRect(view.rows().index(row, 0)).center());
}

QPoint Window::graphPosition(const char* name) const {
    const QRectF area = graph().model().scene()->areaOf(findOperation(document().program(), name));
    return graph().camera().toWidget({area.left() + 20, area.center().y()}).toPoint();
}

} // namespace fixscope::test

#pragma once

#include "views/panel.h"

#include <QMainWindow>
#include <QPointer>

class QDockWidget;
class QMenu;
class QSettings;
class QSplitter;
class QToolBar;
class QVBoxLayout;

namespace fixscope {

/// The frame of the window: menus, docks, banners and the status line. It holds no feature itself.
/// Each feature is a function that adds its panels and actions to one.
class Workbench : public QMainWindow {
    Q_OBJECT

public:
    enum class Side : std::uint8_t { LeftTab, Right, RightTab, Bottom };
    enum class Menu : std::uint8_t { File, View, Run, Compare, Lessons, Help };
    enum class Need : std::uint8_t { Nothing, Run };
    using Actions = std::vector<std::pair<QString, std::function<void()>>>;

    explicit Workbench(QSettings& settings);
    ~Workbench() override;

    Document& document() { return m_document; }
    QSettings& settings() const { return m_settings; }
    QMenu& menu(Menu menu);
    QToolBar& toolBar() const { return *m_toolBar; }
    /// The middle of the window: the banners, and below them the start page or the stage.
    QVBoxLayout& centre() const { return *m_centre; }
    /// Holds the graph, and whatever stands beside it.
    QSplitter& stage() const { return *m_stage; }

    /// Takes ownership. `height` is the share that a panel on the right gets at first.
    QDockWidget& addPanel(Panel* panel, Side side, bool isShownAtFirst = true, int height = 100);
    /// Shows a panel's dock, and brings it to the front of its tabs.
    void raisePanel(Panel& panel);
    /// The first panel, or other widget, of a type.
    template <typename Widget>
    Widget& part() const {
        for (QWidget* child : findChildren<QWidget*>()) {
            if (auto* found = dynamic_cast<Widget*>(child)) {
                return *found;
            }
        }
        qFatal("The window has no such part.");
    }
    QAction* addCommand(Menu menu, const QString& text, const QKeySequence& keys,
                        const std::function<void()>& action, Need need = Need::Run);
    /// A checkable command whose state is kept in the settings. `apply` is also called at once.
    QAction* addSwitch(Menu menu, const QString& text, const QString& key, bool isOnAtFirst,
                       const std::function<void(bool)>& apply);

    /// Shows progress and Cancel while the job takes long, and its failure as an error.
    void watch(Job& job, const QString& activity);
    bool isBusy() const;
    /// One banner for each topic, above the graph. An empty text takes it away, as does a new run.
    void showBanner(const QString& topic, const QString& text, bool isError = false,
                    const Actions& actions = {});
    void showError(const QString& text);
    /// At the left of the status line, until the cursor moves.
    void showStatus(const QString& text);

    /// Opens whatever the user chose, dropped or named. The newest opener that returns true takes
    /// it; if none does, the document opens it as a file.
    void openPath(const QString& path) { openPath(path, {}); }
    /// The same, with `usual` in place of the document's plain opening.
    void openPath(const QString& path, const std::function<void()>& usual);
    /// What was last given to openPath().
    const QString& openedPath() const { return m_openedPath; }
    void addOpener(std::function<bool(const QString& path)> opener);
    /// Asked before what is open is closed or replaced. Returning false keeps it.
    void addGuard(std::function<bool()> mayLeave);
    bool mayLeave() const;
    /// Reads the module's file again, unless a feature that has unsaved work says not to.
    void reload();
    void addReloadGuard(std::function<bool()> mayReload);

    /// Puts the docks where they were left, or where they belong. They first show with a run.
    void arrangeDocks(bool asLeft);

signals:
    void errorShown(const QString& text);
    /// For a session: each part adds its own entries, and reads them from Document::sessionOpened.
    void savingView(std::map<std::string, std::string>& view);

protected:
    bool event(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    struct Docked {
        QDockWidget* dock = nullptr;
        Side side = Side::Right;
        bool isShownAtFirst = true;
        int height = 0;
    };

    void takeRun();
    void takeTheme();
    void refreshProgress();
    void refreshTitleBars();

    QSettings& m_settings;
    Document m_document;
    QToolBar* m_toolBar;
    QVBoxLayout* m_centre;
    QVBoxLayout* m_bannerColumn;
    QSplitter* m_stage;
    QWidget* m_progress;
    std::map<Menu, QMenu*> m_menus;
    std::vector<Docked> m_docks;
    std::map<QString, QWidget*> m_banners;
    std::vector<QAction*> m_runCommands;
    std::vector<std::pair<QPointer<Job>, QString>> m_jobs;
    std::vector<std::function<bool(const QString&)>> m_openers;
    std::vector<std::function<bool()>> m_guards;
    std::vector<std::function<bool()>> m_reloadGuards;
    QString m_openedPath;
    std::pair<bool, double> m_appliedTheme;
    bool m_areDocksArranged = false;
};

} // namespace fixscope

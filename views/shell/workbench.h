#pragma once

#include "views/shell/docks.h"

#include <QMainWindow>
#include <QPointer>

class QDockWidget;
class QMenu;
class QSettings;
class QSplitter;
class QHBoxLayout;
class QLabel;
class QVBoxLayout;

namespace fixscope {

class GraphPanel;
class LatticePanel;
class ListingPanel;
class StartPage;
class SummaryPanel;
class TimelinePanel;
class WorklistPanel;

struct MainPanels {
    StartPage& startPage;
    GraphPanel& graph;
    ListingPanel& listing;
    SummaryPanel& summary;
    WorklistPanel& worklist;
    LatticePanel& lattice;
    TimelinePanel& timeline;
};

/// The frame of the window: menus, docks, banners and the status line. It holds no feature itself.
/// Each feature is a function that adds its panels and actions to one.
class Workbench : public QMainWindow {
    Q_OBJECT

public:
    using Side = Docks::Side;
    enum class Menu : std::uint8_t { File, View, Run, Debug, Compare, Lessons, Help };
    enum class Need : std::uint8_t { Nothing, Run };
    using Actions = std::vector<std::pair<QString, std::function<void()>>>;
    /// What the user asked to open, and how.
    struct Request {
        QString path;
        ReadOptions read = {};
        RunOptions options = {};
    };

    explicit Workbench(QSettings& settings);
    ~Workbench() override;

    Document& document() { return m_document; }
    QSettings& settings() const { return m_settings; }
    QMenu& menu(Menu menu);
    /// The bar below the menus has three zones, and the middle one stays in the middle.
    enum class Zone : std::uint8_t { Left, Middle, Right };
    QHBoxLayout& toolBar(Zone zone) const { return *m_zones[static_cast<std::size_t>(zone)]; }
    /// The middle of the window: the banners, and below them the start page or the stage.
    QVBoxLayout& centre() const { return *m_centre; }
    /// Holds the graph, and whatever stands beside it.
    QSplitter& stage() const { return *m_stage; }

    Docks& docks() { return m_docks; }
    /// The parts that every window has. addPanels() sets them, before any other feature is added.
    const MainPanels& panels() const { return *m_panels; }
    void setPanels(const MainPanels& panels) { m_panels.emplace(panels); }
    QDockWidget& addPanel(Panel* panel, Side side, bool isShownAtFirst = true, int height = 100) {
        return m_docks.add(panel, side, isShownAtFirst, height);
    }

    QAction* addCommand(Menu menu, const QString& text, const QKeySequence& keys,
                        const std::function<void()>& action, Need need = Need::Run);
    /// A checkable command whose state is kept in the settings. `apply` is also called at once.
    QAction* addSwitch(Menu menu, const QString& text, const QString& key, bool isOnAtFirst,
                       const std::function<void(bool)>& apply);

    /// Shows progress and Cancel while the job takes long, and its failure as an error.
    void watch(Job& job, const QString& activity);
    /// A job that is watched, and lasts as long as the window.
    Job& addJob(const QString& activity);
    bool isBusy() const;
    /// One banner for each topic, above the graph. An empty text takes it away, as does a new run.
    void showBanner(const QString& topic, const QString& text, bool isError = false,
                    const Actions& actions = {});
    void showError(const QString& text);
    /// At the left of the status line, until the cursor moves.
    void showStatus(const QString& text);

    /// Opens whatever the user chose, dropped or named. The newest opener that returns true takes
    /// it; if none does, the document opens it as a file.
    void openPath(const QString& path) { open({path, {}, {.prefersLeading = true}}); }
    /// The same, with options, and with `usual` in place of the document's plain opening.
    void open(const Request& request, const std::function<void()>& usual = {});
    /// What was last given to those.
    const Request& request() const { return m_request; }
    void addOpener(std::function<bool(const QString& path)> opener);
    /// Asked before what is open is closed or replaced. Returning false keeps it.
    void addGuard(std::function<bool()> mayLeave);
    bool mayLeave() const;
    /// Reads the module's file again, unless a feature that has unsaved work says not to.
    void reload();
    void addReloadGuard(std::function<bool()> mayReload);

signals:
    void errorShown(const QString& text);
    /// The file of request() did not open, and the error has been shown.
    void openingFailed(const QString& error);
    /// The user has saved something that can be opened again.
    void fileSaved(const QString& path);
    /// For a session: each part adds its own entries, and reads them from Document::sessionOpened.
    void savingView(std::map<std::string, std::string>& view);

protected:
    bool event(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void addToolZones();
    void takeRun();
    void takeTheme();
    void refreshProgress();

    QSettings& m_settings;
    Document m_document;
    Docks m_docks{*this, m_document};
    std::optional<MainPanels> m_panels;
    std::array<QHBoxLayout*, 3> m_zones{};
    QVBoxLayout* m_centre;
    QVBoxLayout* m_bannerColumn;
    QSplitter* m_stage;
    QWidget* m_progress;
    QLabel* m_activity;
    std::map<Menu, QMenu*> m_menus;
    std::map<QString, QWidget*> m_banners;
    std::vector<QAction*> m_runCommands;
    std::vector<std::pair<QPointer<Job>, QString>> m_jobs;
    std::vector<std::function<bool(const QString&)>> m_openers;
    std::vector<std::function<bool()>> m_guards;
    std::vector<std::function<bool()>> m_reloadGuards;
    Request m_request;
    bool m_isLoadingRequest = false;
    std::pair<bool, double> m_appliedTheme;
};

} // namespace fixscope

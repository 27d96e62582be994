#include "views/shell/docks.h"

#include "views/shell/dock_title.h"

#include <QAction>
#include <QDockWidget>
#include <QMainWindow>
#include <QTabBar>
#include <numeric>
#include <ranges>

namespace fixscope {
namespace {

/// In a lower window, the panels on the right need the room beside the timeline too.
constexpr int ampleHeight = 860;
/// The menus, the toolbar and the status line.
constexpr int barsHeight = 105;

} // namespace

Docks::Docks(QMainWindow& window, Document& document) : m_window(window), m_document(document) {
    window.setDockOptions(QMainWindow::AllowNestedDocks | QMainWindow::AllowTabbedDocks |
                          QMainWindow::GroupedDragging);
    window.setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    connect(&document, &Document::lookChanged, this, &Docks::makeRoomForTabs, Qt::QueuedConnection);
}

QDockWidget& Docks::add(Panel* panel, Side side, bool isShownAtFirst, int height) {
    auto* dock = new QDockWidget(panel->windowTitle(), &m_window);
    auto* title = new DockTitle(*dock, *panel);
    dock->setObjectName(panel->windowTitle());
    dock->setWidget(panel);
    dock->setTitleBarWidget(title);
    dock->hide();
    dock->toggleViewAction()->setEnabled(m_areArranged);
    m_docks.push_back({dock, {panel, title}, side, isShownAtFirst, height});
    connect(dock, &QDockWidget::visibilityChanged, this, &Docks::refreshTitles,
            Qt::QueuedConnection);
    connect(dock, &QDockWidget::dockLocationChanged, this, &Docks::refreshTitles,
            Qt::QueuedConnection);
    return *dock;
}

void Docks::clear() {
    for (const Docked& docked : std::views::reverse(m_docks)) {
        delete docked.dock;
    }
    m_docks.clear();
}

void Docks::raise(Panel& panel) {
    panel.parentWidget()->show();
    panel.parentWidget()->raise();
}

Docks::Docked& Docks::dockedOf(const Panel& panel) {
    return *std::ranges::find(m_docks, &panel,
                              [](const Docked& docked) { return docked.own.panel; });
}

void Docks::setRelevant(Panel& panel, bool isRelevant) {
    Docked& docked = dockedOf(panel);
    if (isRelevant ? docked.isSetAside : !docked.dock->isHidden()) {
        docked.isSetAside = !isRelevant;
        docked.dock->setVisible(isRelevant);
    }
}

void Docks::addTwin(Panel& panel, Maker make) {
    dockedOf(panel).makeTwin = std::move(make);
}

void Docks::showRunOf(Document& document, const QString& name) {
    const bool isOwn = &document == &m_document;
    for (Docked& docked : m_docks) {
        if (!docked.makeTwin) {
            continue;
        }
        if (!isOwn && docked.twin.panel == nullptr) {
            docked.twin.panel = docked.makeTwin(document);
            docked.twin.title = new DockTitle(*docked.dock, *docked.twin.panel);
        }
        const auto [panel, title] = isOwn ? docked.own : docked.twin;
        title->setOwner(name);
        if (docked.dock->widget() != panel) {
            docked.dock->setWidget(panel);
            docked.dock->setTitleBarWidget(title);
        }
    }
    refreshTitles();
}

void Docks::refreshTitles() {
    for (const Docked& docked : m_docks) {
        const bool isTab =
            std::ranges::any_of(m_window.tabifiedDockWidgets(docked.dock),
                                [](const QWidget* other) { return !other->isHidden(); });
        static_cast<DockTitle*>(docked.dock->titleBarWidget())
            ->setSlim(isTab || (docked.side == Side::Bottom && !docked.dock->isFloating()));
    }
    makeRoomForTabs();
}

void Docks::makeRoomForTabs() {
    for (const QTabBar* tabs : m_window.findChildren<QTabBar*>(Qt::FindDirectChildrenOnly)) {
        if (!tabs->isVisible() || tabs->x() != 0 || m_docks.empty()) {
            continue;
        }
        const int wanted = std::min(tabs->sizeHint().width() + m_document.theme().padding(),
                                    m_window.width() * 2 / 5);
        if (std::exchange(m_tabsWidth, wanted) != wanted && wanted > tabs->width()) {
            m_window.resizeDocks({m_docks.front().dock}, {wanted}, Qt::Horizontal);
        }
    }
}

void Docks::arrange(const QByteArray& state) {
    const Theme& theme = m_document.theme();
    m_areArranged = true;
    m_tabsWidth = 0;
    m_window.setCorner(Qt::BottomRightCorner, m_window.height() < theme.px(ampleHeight)
                                                  ? Qt::RightDockWidgetArea
                                                  : Qt::BottomDockWidgetArea);
    std::map<Side, QDockWidget*> last;
    QList<QDockWidget*> stacked;
    QList<int> heights;
    for (const Docked& docked : m_docks) {
        const Side side = docked.side;
        const bool isLeft = side == Side::LeftTab;
        docked.dock->toggleViewAction()->setEnabled(true);
        docked.dock->setFloating(false);
        m_window.addDockWidget(isLeft                 ? Qt::LeftDockWidgetArea
                               : side == Side::Bottom ? Qt::BottomDockWidgetArea
                                                      : Qt::RightDockWidgetArea,
                               docked.dock, Qt::Vertical);
        if (QDockWidget* host = isLeft                   ? last[side]
                                : side == Side::RightTab ? last[Side::Right]
                                                         : nullptr) {
            m_window.tabifyDockWidget(host, docked.dock);
        } else if (!isLeft) {
            stacked << docked.dock;
            heights << std::min(theme.px(docked.height),
                                side == Side::Bottom ? m_window.height() / 10 : INT_MAX);
        }
        last[side] = docked.dock;
        // One that comes with its subject, such as a lesson or the passes, stays as it is.
        if (docked.isShownAtFirst) {
            docked.dock->setVisible(!docked.isSetAside);
        }
    }
    for (const Docked& docked : std::views::reverse(m_docks)) {
        if (docked.isShownAtFirst) {
            docked.dock->raise();
        }
    }
    // What a taller window has to spare goes to the last panel on the right, which is a long list.
    if (const qsizetype tallest = stacked.indexOf(last[Side::Right]); tallest >= 0) {
        heights[tallest] += std::max(0, m_window.height() - theme.px(barsHeight) -
                                            std::accumulate(heights.begin(), heights.end(), 0));
    }
    refreshTitles();
    const int sideWidth = std::clamp(m_window.width() * 24 / 100, 335, 460);
    m_window.resizeDocks({m_docks.front().dock, stacked.front()}, {sideWidth, sideWidth},
                         Qt::Horizontal);
    m_window.resizeDocks(stacked, heights, Qt::Vertical);
    if (m_window.restoreState(state)) {
        for (const Docked& docked : m_docks) {
            if (!docked.isShownAtFirst) {
                docked.dock->hide();
            }
        }
    }
}

QByteArray Docks::state() {
    for (const Docked& docked : m_docks) {
        setRelevant(*docked.own.panel, true);
    }
    return m_window.saveState();
}

} // namespace fixscope

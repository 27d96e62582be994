#include "views/shell/docks.h"

#include "views/shell/dock_title.h"

#include <QAction>
#include <QDataStream>
#include <QDockWidget>
#include <QIODevice>
#include <QMainWindow>
#include <QTabBar>
#include <ranges>

namespace fixscope {
namespace {

/// In a lower window, the panels on the right need the room beside the timeline too.
constexpr int ampleHeight = 860;
/// The menus, the toolbar and the status line.
constexpr int barsHeight = 105;
/// A layout that was saved with another number is not restored.
constexpr int layoutVersion = 2;

} // namespace

Docks::Docks(QMainWindow& window, Document& document) : m_window(window), m_document(document) {
    window.setDockOptions(QMainWindow::AllowNestedDocks | QMainWindow::AllowTabbedDocks |
                          QMainWindow::GroupedDragging);
    window.setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    connect(&document, &Document::lookChanged, this, &Docks::makeRoomForTabs, Qt::QueuedConnection);
    connect(&document, &Document::faceChanged, this, &Docks::takeFace);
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

void Docks::keepTo(Document::Face face, Panel& panel) {
    dockedOf(panel).face = face;
}

QList<QAction*> Docks::toggles() const {
    QList<QAction*> actions;
    for (const Docked& docked : m_docks) {
        actions << docked.dock->toggleViewAction();
    }
    return actions;
}

std::vector<Panel*> Docks::panels() const {
    std::vector<Panel*> all;
    std::ranges::transform(m_docks, std::back_inserter(all),
                           [](const Docked& docked) { return docked.own.panel; });
    return all;
}

bool Docks::belongs(const Docked& docked) const {
    return docked.isRelevant && docked.face.value_or(m_document.face()) == m_document.face();
}

void Docks::setAside(Docked& docked, bool isAside) {
    if (isAside ? !docked.dock->isHidden() : docked.isSetAside) {
        docked.isSetAside = isAside;
        docked.dock->setVisible(!isAside);
    }
}

void Docks::setRelevant(Panel& panel, bool isRelevant) {
    Docked& docked = dockedOf(panel);
    docked.isRelevant = isRelevant;
    setAside(docked, !belongs(docked));
}

int Docks::usualHeight(const Docked& docked) const {
    const int tallest = m_window.height() * (docked.face == Document::Face::Result ? 28 : 10) / 100;
    return std::min(m_document.theme().px(docked.share),
                    docked.side == Side::Bottom ? tallest : INT_MAX);
}

void Docks::fit(Panel& panel, int wanted) {
    Docked& docked = dockedOf(panel);
    if (docked.dock->isVisible() && std::abs(docked.dock->height() - docked.givenHeight) <= 2) {
        docked.height = docked.givenHeight = std::min(wanted, usualHeight(docked));
        m_window.resizeDocks({docked.dock}, {docked.height}, Qt::Vertical);
    }
}

void Docks::takeFace() {
    if (!m_areArranged) {
        return;
    }
    // The summary is long and the timeline wide, so each face gives the corner to its own.
    const bool isLow = m_window.height() < m_document.theme().px(ampleHeight);
    m_window.setCorner(Qt::BottomRightCorner, isLow || m_document.showsResult()
                                                  ? Qt::RightDockWidgetArea
                                                  : Qt::BottomDockWidgetArea);
    QList<QDockWidget*> arriving;
    QList<int> heights;
    // Each change lays the docks out at once, so all are measured first, and hidden before any
    // shows.
    for (Docked& docked : m_docks) {
        if (docked.face && !belongs(docked) && docked.dock->isVisible()) {
            docked.height = docked.dock->height();
        }
    }
    for (Docked& docked : m_docks) {
        if (docked.face) {
            docked.dock->toggleViewAction()->setVisible(docked.face == m_document.face());
        }
        if (!belongs(docked)) {
            setAside(docked, true);
        }
    }
    for (Docked& docked : m_docks) {
        if (belongs(docked) && docked.isSetAside) {
            setAside(docked, false);
            if (docked.face) {
                arriving << docked.dock;
                heights << docked.height;
            }
        }
    }
    m_window.resizeDocks(arriving, heights, Qt::Vertical);
}

void Docks::addTwin(Panel& panel, Maker make) {
    dockedOf(panel).makeTwin = std::move(make);
}

void Docks::showRunOf(Document& document, const QString& name) {
    const bool isOwn = &document == &m_document;
    m_namesOwners = !name.isEmpty();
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
            ->setSlim(isTab || ((docked.side == Side::Bottom ||
                                 (docked.own.panel->hasOwnHeading() && !m_namesOwners)) &&
                                !docked.dock->isFloating()));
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
    std::map<Side, Docked*> last;
    int stacked = 0;
    for (Docked& docked : m_docks) {
        const Side side = docked.side;
        const bool isLeft = side == Side::LeftTab;
        docked.dock->toggleViewAction()->setEnabled(true);
        docked.dock->setFloating(false);
        m_window.addDockWidget(isLeft                 ? Qt::LeftDockWidgetArea
                               : side == Side::Bottom ? Qt::BottomDockWidgetArea
                                                      : Qt::RightDockWidgetArea,
                               docked.dock, Qt::Vertical);
        if (const Docked* host = isLeft                   ? last[side]
                                 : side == Side::RightTab ? last[Side::Right]
                                                          : nullptr) {
            m_window.tabifyDockWidget(host->dock, docked.dock);
        }
        docked.height = docked.givenHeight = usualHeight(docked);
        stacked += docked.face == Document::Face::Steps ? docked.height : 0;
        last[side] = &docked;
        // One that comes with its subject, such as a lesson or the passes, stays as it is.
        if (docked.isShownAtFirst) {
            docked.isSetAside = docked.face || !docked.isRelevant;
            docked.dock->setVisible(!docked.isSetAside);
        }
    }
    for (const Docked& docked : std::views::reverse(m_docks)) {
        if (docked.isShownAtFirst) {
            docked.dock->raise();
        }
    }
    // What a taller window has to spare goes to the last panel on the right, which is a long list.
    last[Side::Right]->height += std::max(0, m_window.height() - theme.px(barsHeight) - stacked);
    const bool isRestored = restore(state);
    QList<QDockWidget*> right;
    for (const Docked& docked : m_docks) {
        if (docked.side == Side::Right) {
            right << docked.dock;
        }
    }
    takeFace();
    refreshTitles();
    if (!isRestored) {
        right << m_docks.front().dock;
        m_window.resizeDocks(
            right, QList<int>(right.size(), std::clamp(m_window.width() * 25 / 100, 335, 460)),
            Qt::Horizontal);
    }
}

// Qt's own state cannot tell a dock that the user closed from one of the other face. So beside it
// stands the height of each dock that is open.

bool Docks::restore(const QByteArray& state) {
    QByteArray places;
    QMap<QString, int> openHeights;
    QDataStream stream(state);
    stream >> places >> openHeights;
    if (openHeights.isEmpty() || !m_window.restoreState(places, layoutVersion)) {
        return false;
    }
    for (Docked& docked : m_docks) {
        const bool isOpen =
            docked.isShownAtFirst && openHeights.contains(docked.dock->objectName());
        docked.height = openHeights.value(docked.dock->objectName(), docked.height);
        docked.isSetAside = isOpen && (docked.face || !docked.isRelevant);
        docked.dock->setVisible(isOpen && !docked.isSetAside);
    }
    return true;
}

QByteArray Docks::state() const {
    QMap<QString, int> openHeights;
    for (const Docked& docked : m_docks) {
        if (docked.isSetAside || !docked.dock->isHidden()) {
            openHeights[docked.dock->objectName()] =
                docked.isSetAside ? docked.height : docked.dock->height();
        }
    }
    QByteArray state;
    QDataStream stream(&state, QIODevice::WriteOnly);
    stream << m_window.saveState(layoutVersion) << openHeights;
    return state;
}

} // namespace fixscope

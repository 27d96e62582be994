#pragma once

#include "views/shell/panel.h"

class QDockWidget;
class QMainWindow;

namespace fixscope {

class DockTitle;

/// Where the panels of a window stand, and which of them show.
class Docks : public QObject {
public:
    enum class Side : std::uint8_t { LeftTab, Right, RightTab, Bottom };
    using Maker = std::function<Panel*(Document&)>;

    Docks(QMainWindow& window, Document& document);

    /// Takes ownership. `height` is the share that a panel on the right gets at first.
    QDockWidget& add(Panel* panel, Side side, bool isShownAtFirst, int height);
    /// The panel then shows only in that face, which keeps its place and size for it.
    void keepTo(Document::Face face, Panel& panel);
    /// Gives a panel at the bottom no more height than it can use, nor more than it gets at first.
    void fit(Panel& panel, int wanted);
    /// The command that shows or hides each dock.
    QList<QAction*> toggles() const;
    std::vector<Panel*> panels() const;
    /// Shows a panel's dock, and brings it to the front of its tabs.
    static void raise(Panel& panel);
    /// A panel that can have nothing to say of this module gives up its tab until it has.
    void setRelevant(Panel& panel, bool isRelevant);

    /// Says how to make a panel's like for another document.
    void addTwin(Panel& panel, Maker make);
    /// Has every panel that can show `document`, under a heading that ends in `name`. There may be
    /// one document besides the window's own, and it must outlast the docks.
    void showRunOf(Document& document, const QString& name);

    /// Puts the docks where they belong, and then as in `state` if there is one.
    void arrange(const QByteArray& state = {});
    bool areArranged() const { return m_areArranged; }
    QByteArray state() const;
    /// The newest goes first.
    void clear();

private:
    struct Face {
        Panel* panel = nullptr;
        DockTitle* title = nullptr;
    };
    struct Docked {
        QDockWidget* dock = nullptr;
        Face own;
        Side side = Side::Right;
        bool isShownAtFirst = true;
        /// What it asks for at first, at scale 1.
        int share = 0;
        /// What it gets when its face next shows.
        int height = 0;
        std::optional<Document::Face> face = {};
        bool isRelevant = true;
        /// The height that it was last given. If it has another, the user has chosen that.
        int givenHeight = 0;
        /// It would show if it were relevant, and its face were shown.
        bool isSetAside = false;
        Maker makeTwin = {};
        Face twin = {};
    };

    Docked& dockedOf(const Panel& panel);
    void setAside(Docked& docked, bool isAside);
    void takeFace();
    int usualHeight(const Docked& docked) const;
    bool restore(const QByteArray& state);
    bool belongs(const Docked& docked) const;
    void refreshTitles();
    void makeRoomForTabs();

    QMainWindow& m_window;
    Document& m_document;
    std::vector<Docked> m_docks;
    bool m_areArranged = false;
    /// Two runs are open, and each title says which its panel is about.
    bool m_namesOwners = false;
    /// The width that the left tabs last asked for. The user may make the dock narrower since.
    int m_tabsWidth = 0;
};

} // namespace fixscope

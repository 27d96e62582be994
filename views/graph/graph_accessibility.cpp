#include "views/graph/graph_accessibility.h"

#include "views/graph/graph_view.h"
#include "views/graph/pointing.h"
#include "views/graph/scene_painter.h"
#include "views/widgets/text.h"

#include <QAccessibleWidget>
#include <QPointer>
#include <QWindow>
#include <algorithm>
#include <map>
#include <utility>

namespace fixscope {
namespace {

constexpr std::size_t edgesSpoken = 8;

/// A line of a box in the view's present scene.
class AccessibleLine : public QAccessibleInterface, public QAccessibleActionInterface {
public:
    AccessibleLine(GraphView& view, BoxId box, std::size_t number)
        : m_view(&view), m_scene(view.model().scene()), m_box(box), m_number(number) {}

    bool isValid() const override {
        return m_view && m_view->model().isCurrent() && m_view->model().scene() == m_scene.lock();
    }
    QObject* object() const override { return nullptr; }
    QWindow* window() const override { return m_view ? m_view->window()->windowHandle() : nullptr; }
    QAccessibleInterface* parent() const override {
        return QAccessible::queryAccessibleInterface(m_view);
    }
    QAccessibleInterface* child(int /*index*/) const override { return nullptr; }
    QAccessibleInterface* childAt(int /*x*/, int /*y*/) const override { return nullptr; }
    int childCount() const override { return 0; }
    int indexOfChild(const QAccessibleInterface* /*child*/) const override { return -1; }
    QAccessible::Role role() const override { return QAccessible::ListItem; }
    void setText(QAccessible::Text /*kind*/, const QString& /*text*/) override {}
    void* interface_cast(QAccessible::InterfaceType type) override {
        return type == QAccessible::ActionInterface ? static_cast<QAccessibleActionInterface*>(this)
                                                    : nullptr;
    }

    QString text(QAccessible::Text kind) const override {
        if (!isValid()) {
            return {};
        }
        return kind == QAccessible::Name          ? nameOf(m_box, m_number)
               : kind == QAccessible::Value       ? value()
               : kind == QAccessible::Description ? edges()
                                                  : QString();
    }

    QRect rect() const override {
        if (!isValid()) {
            return {};
        }
        const QRect area =
            m_view->camera().transform().mapRect(scene().lineArea(m_box, m_number)).toRect();
        return {m_view->mapToGlobal(area.topLeft()), area.size()};
    }

    QAccessible::State state() const override {
        QAccessible::State state;
        state.invalid = !isValid();
        if (isValid()) {
            const OperationId selection = m_view->model().document().selection();
            state.selectable = state.focusable = static_cast<bool>(line().operation);
            state.selected =
                scene().boxOf(selection) == m_box && scene().lineOf(selection) == m_number;
            state.focused = state.selected && m_view->hasFocus();
            state.expandable = folds();
            state.expanded = folds() && scene().drawing.boxes[m_box].isFrame;
            state.collapsed = folds() && !state.expanded;
            state.offscreen = !m_view->camera()
                                   .visible(m_view->size())
                                   .intersects(scene().lineArea(m_box, m_number));
        }
        return state;
    }

    QStringList actionNames() const override {
        return isValid() && folds() ? QStringList{pressAction(), toggleAction()}
                                    : QStringList{pressAction()};
    }
    QStringList keyBindingsForAction(const QString& /*name*/) const override { return {}; }
    void doAction(const QString& name) override {
        if (!isValid()) {
            return;
        }
        if (folds() && (name == toggleAction() || !line().operation)) {
            m_view->model().toggleFold(m_box);
        } else if (line().kind == Line::Kind::More) {
            m_view->model().toggleLength(m_box);
        } else {
            m_view->model().document().goTo(
                line().operation, line().kind == Line::Kind::Part ? line().cell : CellId());
        }
    }

private:
    const Scene& scene() const { return *m_view->model().scene(); }
    const Line& line() const { return scene().contents[m_box].lines[m_number]; }
    bool folds() const { return markerIndent(scene(), m_box, m_number) > 0; }

    QString nameOf(BoxId box, std::size_t number) const {
        const Line& named = scene().contents[box].lines[number];
        if (named.kind == Line::Kind::More) {
            return named.number == 0 ? "Show fewer" : "Show " + grouped(named.number) + " more";
        }
        return named.kind == Line::Kind::Share
                   ? scene().contents[box].extent
                   : Row{rowForLine(scene(), named, readingOf(m_view->model().document())).tokens}
                         .text();
    }

    QString value() const {
        if (scene().contents[m_box].tally && !line().operation) {
            return statesIn(m_view->model().document(), scene(), m_box).join(", ");
        }
        Row row = rowForLine(scene(), line(), readingOf(m_view->model().document()));
        row.tokens.clear();
        return row.text().trimmed();
    }

    /// "true to line 25, false to lines 27–30"
    QString edges() const {
        QStringList said;
        for (const RouteId id : scene().routesAt[m_box]) {
            const Drawing::Route& route = scene().drawing.routes[id];
            if (route.from == m_box && std::cmp_less(said.size(), edgesSpoken)) {
                said << (scene().annotations[id].label + " to " + nameOf(route.to, 0)).trimmed();
            }
        }
        return said.join(", ");
    }

    QPointer<GraphView> m_view;
    std::weak_ptr<const Scene> m_scene;
    BoxId m_box;
    std::size_t m_number;
};

/// An interface for a line is made only when it is asked for, since a graph may have very many.
class AccessibleGraph : public QAccessibleWidget {
public:
    explicit AccessibleGraph(GraphView& view)
        : QAccessibleWidget(&view, QAccessible::List), m_view(view) {}
    AccessibleGraph(const AccessibleGraph&) = delete;
    AccessibleGraph& operator=(const AccessibleGraph&) = delete;
    ~AccessibleGraph() override { forgetLines(); }

    int childCount() const override { return starts().back(); }

    QAccessibleInterface* child(int index) const override {
        if (index < 0 || index >= childCount()) {
            return nullptr;
        }
        const auto [entry, isNew] = m_lines.try_emplace(index);
        if (isNew) {
            const auto start = std::prev(std::ranges::upper_bound(m_starts, index));
            entry->second = QAccessible::registerAccessibleInterface(new AccessibleLine(
                m_view, BoxId(static_cast<std::size_t>(start - m_starts.begin())),
                static_cast<std::size_t>(index - *start)));
        }
        return QAccessible::accessibleInterface(entry->second);
    }

    int indexOfChild(const QAccessibleInterface* child) const override {
        const auto found = std::ranges::find_if(m_lines, [&](const auto& entry) {
            return QAccessible::accessibleInterface(entry.second) == child;
        });
        return found == m_lines.end() ? -1 : found->first;
    }

    QAccessibleInterface* childAt(int x, int y) const override {
        const QPointF point = m_view.camera().toScene(m_view.mapFromGlobal(QPoint(x, y)));
        const BoxId box = childCount() > 0 ? m_view.model().scene()->boxAt(point) : BoxId();
        return box ? lineOf(box, m_view.model().scene()->lineAt(box, point.y())) : nullptr;
    }

    QAccessibleInterface* focusChild() const override {
        const OperationId selection = m_view.model().document().selection();
        const BoxId box = childCount() > 0 ? m_view.model().scene()->boxOf(selection) : BoxId();
        return box ? lineOf(box, m_view.model().scene()->lineOf(selection)) : nullptr;
    }

private:
    QAccessibleInterface* lineOf(BoxId box, std::size_t number) const {
        return child(starts()[box.value] + static_cast<int>(number));
    }

    void forgetLines() const {
        for (const auto& [index, id] : std::exchange(m_lines, {})) {
            QAccessible::deleteAccessibleInterface(id);
        }
    }

    /// The index of the first line of each box, and then the number of all lines.
    const std::vector<int>& starts() const {
        const auto scene = m_view.model().isCurrent() ? m_view.model().scene() : nullptr;
        if (!scene || scene != m_scene.lock()) {
            forgetLines();
            m_scene = scene;
            m_starts = {0};
            for (const BoxId box : scene ? scene->contents.ids() : IndexRange<BoxId>()) {
                m_starts.push_back(m_starts.back() +
                                   static_cast<int>(scene->contents[box].lines.size()));
            }
        }
        return m_starts;
    }

    GraphView& m_view;
    mutable std::weak_ptr<const Scene> m_scene;
    mutable std::vector<int> m_starts;
    mutable std::map<int, QAccessible::Id> m_lines;
};

QAccessibleInterface* interfaceForGraph(const QString& /*className*/, QObject* object) {
    auto* view = qobject_cast<GraphView*>(object);
    return view == nullptr ? nullptr : new AccessibleGraph(*view);
}

} // namespace

void makeAccessible(GraphView& view) {
    // Qt installs a factory only once, however often it is asked to.
    QAccessible::installFactory(interfaceForGraph);
    QObject::connect(&view.model(), &GraphModel::sceneChanged, &view, [&view] {
        QAccessibleEvent event(&view, QAccessible::ObjectReorder);
        QAccessible::updateAccessibility(&event);
    });
    QObject::connect(&view.model().document(), &Document::selectionChanged, &view, [&view] {
        QAccessibleInterface* line =
            QAccessible::isActive() && view.hasFocus()
                ? QAccessible::queryAccessibleInterface(&view)->focusChild()
                : nullptr;
        if (line != nullptr) {
            QAccessibleEvent event(line, QAccessible::Focus);
            QAccessible::updateAccessibility(&event);
        }
    });
}

} // namespace fixscope

#include "views/graph/graph_panel.h"

#include "core/support/text.h"
#include "views/graph/minimap.h"
#include "views/widgets/choice_button.h"
#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QLabel>
#include <QMenu>
#include <QToolButton>

namespace fixscope {
namespace {

constexpr std::size_t longestName = 28;
constexpr std::size_t groupsInMenu = 40;

} // namespace

GraphPanel::GraphPanel(Document& document, Arranger& arranger)
    : m_document(document), m_model(document, arranger), m_view(new GraphView(m_model)),
      m_breadcrumbs(new QHBoxLayout), m_tabs(new QHBoxLayout) {
    setProperty("role", "canvas");
    setAttribute(Qt::WA_StyledBackground);
    new Minimap(*m_view);

    // The breadcrumbs get what room the tabs leave, and never ask for more.
    auto* trail = new QWidget;
    trail->setLayout(m_breadcrumbs);
    trail->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    trail->setMinimumWidth(60);
    m_breadcrumbs->setContentsMargins({});
    m_breadcrumbs->setSpacing(2);
    m_tabs->setSpacing(4);
    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(12, 8, 12, 4);
    bar->addWidget(trail, 1);
    bar->addLayout(m_tabs);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    // The tabs give way to a menu, so they must not hold the panel wide.
    setMinimumWidth(m_view->minimumWidth());
    layout->addLayout(bar);
    layout->addWidget(m_view, 1);

    connect(&m_model, &GraphModel::optionsChanged, this, &GraphPanel::refreshTabs);
    connect(&m_model, &GraphModel::sceneChanged, this, &GraphPanel::refreshBreadcrumbs);
    connect(&document, &Document::runChanged, this, [this] {
        m_earlierSelection = {};
        m_selection = m_document.selection();
    });
    connect(&document, &Document::selectionChanged, this, [this] {
        if (m_document.selection() && m_document.selection() != m_selection) {
            m_earlierSelection = std::exchange(m_selection, m_document.selection());
        }
        refreshBreadcrumbs();
    });
}

GraphPanel::~GraphPanel() {
    // The view must go before the model that it refers to.
    delete m_view;
}

void GraphPanel::resizeEvent(QResizeEvent* /*event*/) {
    if (m_document.hasRun() && m_hasRoomForTabs != hasRoomForTabs()) {
        refreshTabs();
    }
    refreshBreadcrumbs();
}

std::vector<GraphKindInfo> GraphPanel::kindsWithTabs() const {
    // The rarer graphs are in the View menu, and get a tab only while they are shown.
    std::vector<GraphKindInfo> kinds;
    std::ranges::copy_if(graphKindsFor(m_document.history()), std::back_inserter(kinds),
                         [&](const GraphKindInfo& info) {
                             return info.kind != GraphKind::Dominators ||
                                    m_model.options().kind == info.kind;
                         });
    return kinds;
}

bool GraphPanel::hasRoomForTabs() const {
    const Theme& theme = m_document.theme();
    int needed = theme.px(m_document.program().hasControlFlow() ? 100 : 160);
    for (const GraphKindInfo& info : kindsWithTabs()) {
        needed += QFontMetrics(theme.prose).horizontalAdvance(toQt(info.title)) + theme.px(34);
    }
    return needed <= width();
}

void GraphPanel::refreshTabs() {
    clearLayout(*m_tabs);
    m_hasRoomForTabs = hasRoomForTabs();
    ChoiceButton* choice = nullptr;
    if (!m_hasRoomForTabs) {
        auto* menu = new QMenu(this);
        choice = new ChoiceButton(m_document, "Graph", *menu);
        connect(choice, &QObject::destroyed, menu, &QObject::deleteLater);
        m_tabs->addWidget(choice);
    }
    for (const GraphKindInfo& info : kindsWithTabs()) {
        const bool isShown = m_model.options().kind == info.kind;
        const auto choose = [this, kind = info.kind] {
            m_model.setOptions({kind, m_document.function()});
            refreshTabs();
        };
        if (choice == nullptr) {
            QToolButton* tab = makeButton(toQt(info.title), "tab", choose);
            tab->setCheckable(true);
            tab->setChecked(isShown);
            m_tabs->addWidget(tab);
        } else {
            choice->menu()->addAction(toQt(info.title), this, choose);
            choice->setChoice(isShown ? toQt(info.title) : choice->accessibleDescription());
        }
    }
    const GraphOptions& options = m_model.options();
    const bool isFiltered = options.hidesAbsent || options.hidesConstants ||
                            !options.focus.empty() || !options.group.empty();
    if (isFiltered || !m_document.program().hasControlFlow()) {
        QToolButton* filter = makeButton(isFiltered ? "Filtered" : "Filter", "tab", {});
        auto* menu = new QMenu(filter);
        connect(menu, &QMenu::aboutToShow, this, [this, menu] {
            menu->clear();
            addFilterActions(*menu);
        });
        filter->setMenu(menu);
        filter->setPopupMode(QToolButton::InstantPopup);
        filter->setCheckable(true);
        filter->setChecked(isFiltered);
        m_tabs->addWidget(filter);
    }
}

void GraphPanel::refreshBreadcrumbs() {
    clearLayout(*m_breadcrumbs);
    if (!m_model.isCurrent()) {
        return;
    }
    const Scene& scene = *m_model.scene();
    std::vector<std::pair<QString, std::function<void()>>> crumbs{
        {QFileInfo(toQt(m_document.run()->input->path)).fileName(),
         [this] { m_document.goToFunction(m_document.program().entryFunction()); }},
        {toQt(m_document.program().functionName(scene.options.function)),
         [this] { m_view->zoomToFit(); }}};
    const BoxId box = scene.boxOf(m_document.selection());
    for (BoxId region = box ? scene.drawing.boxes[box].parent : BoxId(0); region.value > 0;
         region = scene.drawing.boxes[region].parent) {
        crumbs.emplace(crumbs.begin() + 2, scene.contents[region].title,
                       [this, corner = scene.bounds(region).topLeft()] {
                           m_view->setCamera({corner - QPointF(20, 20), m_view->camera().zoom});
                       });
    }
    // With little room the file's name is cut short. Then the outer regions go, and then the file.
    const int room = width() - m_tabs->sizeHint().width() - 3 * m_document.theme().padding();
    const int gap = m_document.theme().px(22);
    const auto needed = [&] {
        int total = 0;
        for (const auto& [text, action] : crumbs) {
            total += fontMetrics().horizontalAdvance(text) + gap;
        }
        return total;
    };
    const QString file = crumbs.front().first;
    crumbs.front().first =
        fontMetrics().elidedText(file, Qt::ElideMiddle,
                                 std::max(fontMetrics().horizontalAdvance(file) + room - needed(),
                                          m_document.theme().px(110)));
    while (crumbs.size() > 1 && needed() > room) {
        crumbs.erase(crumbs.begin() + (crumbs.size() > 2 ? 2 : 0));
    }
    for (const auto& [text, action] : crumbs) {
        if (m_breadcrumbs->count() > 0) {
            m_breadcrumbs->addWidget(makeLabel("›", "muted"));
        }
        QToolButton* crumb =
            makeButton(fontMetrics().elidedText(text, Qt::ElideMiddle, room - gap), "link", action);
        crumb->setToolTip(
            plainToolTip(m_breadcrumbs->count() == 0 && crumbs.size() > 1 ? file : text));
        m_breadcrumbs->addWidget(crumb);
    }
    m_breadcrumbs->addStretch();
}

void GraphPanel::addFilterActions(QMenu& menu) {
    if (!m_model.isCurrent()) {
        return;
    }
    const GraphOptions options = m_model.options();
    const auto add = [&](QMenu& to, const QString& text, bool isOn, const auto& change) {
        QAction* action = to.addAction(plainCaption(text), this, [this, change] {
            GraphOptions changed = m_model.options();
            change(changed);
            m_model.setOptions(changed);
        });
        action->setCheckable(isOn);
        action->setChecked(isOn);
    };
    const auto name = [&](OperationId operation) {
        const bool isNamed = m_document.program().operations[operation].hasResult;
        return toQt(oneLine(isNamed ? m_document.program().name(operation)
                                    : m_document.program().mnemonic(operation),
                            longestName));
    };
    if (const OperationId selection = m_document.selection(); m_model.scene()->boxOf(selection)) {
        add(menu, "Show the Neighbourhood of " + name(selection), false,
            [selection](GraphOptions& changed) { changed.focus = {selection}; });
        if (const OperationId other = m_earlierSelection) {
            add(menu, "Show the Paths between " + name(other) + " and " + name(selection), false,
                [other, selection](GraphOptions& changed) { changed.focus = {other, selection}; });
        }
    }
    if (!options.focus.empty() || !options.group.empty()) {
        add(menu, "Show the Whole Graph", false, [](GraphOptions& changed) {
            changed.focus.clear();
            changed.group.clear();
        });
    }
    if (!m_document.program().hasControlFlow()) {
        add(menu, "Hide Constants", options.hidesConstants,
            [](GraphOptions& changed) { changed.hidesConstants = !changed.hidesConstants; });
    }
    if (const State& lowest = m_document.trace().mainDomain().states().front();
        lowest.tone == Tone::Absent && options.kind != GraphKind::Order) {
        add(menu,
            "Hide What Stays " + toQt(lowest.name).left(1).toUpper() + toQt(lowest.name).mid(1),
            options.hidesAbsent,
            [](GraphOptions& changed) { changed.hidesAbsent = !changed.hidesAbsent; });
    }
    if (options.keepsEveryArc || m_model.scene()->drawing.omittedArcs > 0) {
        add(menu, "Show Every Edge", options.keepsEveryArc,
            [](GraphOptions& changed) { changed.keepsEveryArc = !changed.keepsEveryArc; });
    }
    if (options.kind != GraphKind::Order) {
        return;
    }
    add(menu, "Show Data Edges", options.addsData,
        [](GraphOptions& changed) { changed.addsData = !changed.addsData; });
    const Graph& graph = *m_model.scene()->graph;
    QMenu* groups = menu.addMenu("Only One Resource");
    QMenu* page = groups;
    for (std::size_t listed = 0; const std::uint32_t group : graph.groups) {
        const std::string& word = graph.labels[group];
        if (graph.groups.size() > groupsInMenu && listed++ % groupsInMenu == 0) {
            page = groups->addMenu(plainCaption("From " + toQt(word)));
        }
        if (!word.empty()) {
            add(*page, toQt(word), word == options.group,
                [word](GraphOptions& changed) { changed.group = word; });
        }
    }
}

} // namespace fixscope

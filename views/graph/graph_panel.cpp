#include "views/graph/graph_panel.h"

#include "core/ir/text.h"
#include "views/graph/minimap.h"
#include "views/text.h"
#include "views/widgets.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QLabel>
#include <QMenu>
#include <QToolButton>

namespace fixscope {
namespace {

constexpr std::size_t longestCrumb = 28;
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
    // Before the model that it looks at.
    delete m_view;
}

void GraphPanel::refreshTabs() {
    clearLayout(*m_tabs);
    for (const GraphKindInfo& info : graphKindsFor(m_document.history())) {
        // The rarer graphs are in the View menu, and get a tab only while they are shown.
        if (info.kind == GraphKind::Dominators && m_model.options().kind != info.kind) {
            continue;
        }
        QToolButton* tab = makeButton(toQt(info.title), "tab", [this, kind = info.kind] {
            m_model.setOptions({kind, m_document.function()});
            refreshTabs();
        });
        tab->setCheckable(true);
        tab->setChecked(m_model.options().kind == info.kind);
        m_tabs->addWidget(tab);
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
    const auto addCrumb = [this](const std::string& text, const std::function<void()>& action) {
        if (m_breadcrumbs->count() > 0) {
            m_breadcrumbs->addWidget(makeLabel("›", "muted"));
        }
        QToolButton* crumb = makeButton(toQt(oneLine(text, longestCrumb)), "link", action);
        crumb->setToolTip(plainToolTip(toQt(text)));
        m_breadcrumbs->addWidget(crumb);
    };
    const Program& program = m_document.program();
    const Scene& scene = *m_model.scene();
    addCrumb(QFileInfo(toQt(m_document.run()->input->path)).fileName().toStdString(),
             [this] { m_document.goToFunction(m_document.program().entryFunction()); });
    addCrumb(program.functionName(scene.options.function), [this] { m_view->zoomToFit(); });
    if (const BoxId box = scene.boxOf(m_document.selection())) {
        if (const BoxId region = scene.drawing.boxes[box].parent; region.value > 0) {
            addCrumb(scene.contents[region].title.toStdString(),
                     [this, corner = scene.bounds(region).topLeft()] {
                         m_view->setCamera({corner - QPointF(20, 20), m_view->camera().zoom});
                     });
        }
    }
    m_breadcrumbs->addStretch();
}

void GraphPanel::addFilterActions(QMenu& menu) {
    if (!m_model.isCurrent()) {
        return;
    }
    const GraphOptions options = m_model.options();
    const auto add = [&](QMenu& to, const QString& text, bool isOn, auto change) {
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
                            longestCrumb));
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
    if (const State& lowest = m_document.trace().domains.front()->states().front();
        lowest.tone == Tone::Absent && options.kind != GraphKind::Order) {
        add(menu, "Hide What Stays " + toQt(lowest.name), options.hidesAbsent,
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
        const std::string& word = graph.words[group];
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

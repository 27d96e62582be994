#include "views/graph/graph_panel.h"

#include "core/support/text.h"
#include "views/graph/breadcrumbs.h"
#include "views/graph/minimap.h"
#include "views/widgets/choice_button.h"
#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QMenu>
#include <QToolButton>
#include <utility>

namespace fixscope {
namespace {

constexpr std::size_t longestName = 28;
constexpr std::size_t groupsInMenu = 40;

} // namespace

GraphPanel::GraphPanel(Document& document, Arranger& arranger)
    : m_document(document), m_model(document, arranger), m_view(new GraphView(m_model)),
      m_controls(new QHBoxLayout) {
    setProperty("role", "canvas");
    setAttribute(Qt::WA_StyledBackground);
    new Minimap(*m_view);

    m_controls->setSpacing(6);
    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(12, 8, 12, 4);
    bar->addWidget(new Breadcrumbs(*m_view), 1);
    bar->addLayout(m_controls);
    // The graph stays where it is as controls come and go.
    bar->addStrut(document.theme().px(29));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    // The drop-downs can be squeezed, so they must not hold the panel wide.
    setMinimumWidth(m_view->minimumWidth());
    layout->addLayout(bar);
    layout->addWidget(m_view, 1);

    connect(&m_model, &GraphModel::optionsChanged, this, &GraphPanel::refreshControls);
    connect(&document, &Document::faceChanged, this, &GraphPanel::refreshControls);
    connect(&document, &Document::runChanged, this, [this] {
        m_earlierSelection = {};
        m_selection = m_document.selection();
    });
    connect(&document, &Document::selectionChanged, this, [this] {
        if (m_document.selection() && m_document.selection() != m_selection) {
            m_earlierSelection = std::exchange(m_selection, m_document.selection());
        }
    });
}

GraphPanel::~GraphPanel() {
    // The view must go before the model that it refers to.
    delete m_view;
}

void GraphPanel::setFollowAction(QAction& action) {
    m_follow = &action;
}

void GraphPanel::addDropDown(const QString& name, bool showsName,
                             const std::vector<Choice>& choices) {
    if (choices.size() < 2) {
        return;
    }
    auto* menu = new QMenu(this);
    auto* button = new ChoiceButton(m_document, name, *menu, showsName);
    connect(button, &QObject::destroyed, menu, &QObject::deleteLater);
    for (const auto& [text, isChosen, choose] : choices) {
        QAction* action = menu->addAction(plainCaption(text), this, choose);
        action->setCheckable(isChosen);
        action->setChecked(isChosen);
        if (isChosen) {
            button->setChoice(text);
        }
    }
    m_controls->addWidget(button);
}

void GraphPanel::addFilterButton() {
    const GraphOptions& options = m_model.options();
    const bool isFiltered = options.hidesAbsent || options.hidesConstants ||
                            !options.focus.empty() || !options.group.empty();
    if (!isFiltered && m_document.program().hasControlFlow()) {
        return;
    }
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
    filter->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    m_controls->addWidget(filter);
}

void GraphPanel::refreshControls() {
    // A new face may come just before its run, which the model has yet to hear of.
    if (!m_model.knowsRun()) {
        return;
    }
    clearLayout(*m_controls);

    const GraphOptions& options = m_model.options();
    if (m_follow != nullptr && !m_document.showsResult()) {
        QToolButton* follow = makeButton("Follow", "tab", [this] { m_follow->trigger(); });
        follow->setToolTip("Bring each step into view");
        follow->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
        follow->setCheckable(true);
        follow->setChecked(m_follow->isChecked());
        connect(m_follow, &QAction::toggled, follow, &QToolButton::setChecked);
        m_controls->addWidget(follow);
    }
    std::vector<Choice> kinds;
    for (const GraphKindInfo& info : graphKindsFor(m_document.history())) {
        kinds.push_back({toQt(info.title), options.kind == info.kind,
                         [this, kind = info.kind] { m_model.setKind(kind); }});
    }
    addDropDown("Kind of graph", false, kinds);

    const bool showsBlocks =
        options.kind != GraphKind::DataFlow && options.kind != GraphKind::Order;
    if (showsBlocks && hasSourceLines(*m_document.run(), options.function)) {
        addDropDown(
            "Show", true,
            {{"Source lines", options.showsSource, [this] { m_model.setShowsSource(true); }},
             {"Instructions", !options.showsSource, [this] { m_model.setShowsSource(false); }}});
    }
    std::vector<Choice> colours;
    const auto& summary = m_model.summary();
    for (std::size_t number = 0;
         summary && m_document.showsResult() && number < summary->measures.size(); ++number) {
        if (summary->measures[number].use == Measure::Use::Colour) {
            colours.push_back({toQt(summary->measures[number].title), m_model.measure() == number,
                               [this, number] { m_model.setMeasure(number); }});
        }
    }
    colours.push_back({showsBlocks ? "None" : "Kind of operation", !m_model.measure(),
                       [this] { m_model.setMeasure({}); }});
    addDropDown("Colour", true, colours);
    addFilterButton();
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
        if (options.kind == GraphKind::DataFlow) {
            add(menu, "Draw Tuples as Wires", options.hidesPlumbing,
                [](GraphOptions& changed) { changed.hidesPlumbing = !changed.hidesPlumbing; });
        }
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

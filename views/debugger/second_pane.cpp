#include "views/debugger/second_pane.h"

#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QCoreApplication>
#include <QEvent>
#include <QLabel>
#include <QScopedValueRollback>
#include <QSlider>
#include <QStyle>

namespace fixscope {
namespace {

/// Adds a strip with the run's name above a graph.
QWidget* addHeadingTo(GraphPanel& graph, QLabel& name) {
    auto* heading = new QFrame;
    heading->setProperty("role", "notice");
    heading->setToolTip("Click to have the panels explain this run");
    name.setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* row = new QHBoxLayout(heading);
    row->setContentsMargins(14, 5, 12, 5);
    row->addWidget(&name, 3);
    static_cast<QBoxLayout*>(graph.layout())->insertWidget(0, heading);
    return heading;
}

} // namespace

template <typename Sender, typename Signal>
void SecondPane::link(Sender& sender, Signal signal, Side side, void (SecondPane::*copy)(Side)) {
    connect(&sender, signal, this, [this, side, copy] {
        if (m_pair && !m_isCopying && m_document.run() == m_pair->runs.right) {
            const QScopedValueRollback copying(m_isCopying, true);
            (this->*copy)(side);
        }
    });
}

SecondPane::SecondPane(GraphPanel& first, Arranger& arranger, Docks& docks)
    : m_docks(docks), m_graphs{&first, new GraphPanel(m_document, arranger)},
      m_names{makeLabel(), makeLabel()}, m_step(makeLabel({}, "muted")),
      m_slider(new QSlider(Qt::Horizontal)) {
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(m_graphs.right);
    m_graphs.right->view().setAccessibleName("Second graph");
    m_graphs.right->view().setFollowing(false);
    m_names.left->setAccessibleName("First run");
    m_names.right->setAccessibleName("Second run");
    m_step->setAccessibleName("Step of the second run");
    m_slider->setAccessibleName("Cursor of the second run");
    m_headings = {addHeadingTo(first, *m_names.left),
                  addHeadingTo(*m_graphs.right, *m_names.right)};
    auto* row = static_cast<QBoxLayout*>(m_headings.right->layout());
    row->addWidget(m_slider, 2);
    row->addWidget(m_step);

    for (const Side side : {Side::Left, Side::Right}) {
        link(documentOf(side), &Document::selectionChanged, side, &SecondPane::copySelection);
        link(documentOf(side), &Document::functionChanged, side, &SecondPane::copyFunction);
        link(m_graphs[side]->model(), &GraphModel::sceneChanged, side, &SecondPane::copyFolds);
        link(m_graphs[side]->view(), &GraphView::cameraChanged, side, &SecondPane::copyCamera);
    }
    QCoreApplication::instance()->installEventFilter(this);
    Document& leader = documentOf(Side::Left);
    link(leader, &Document::cursorChanged, Side::Left, &SecondPane::copyCursor);
    for (const auto copy :
         {&SecondPane::copyCursor, &SecondPane::copyFunction, &SecondPane::copySelection}) {
        link(m_document, &Document::runChanged, Side::Left, copy);
    }
    connect(&leader, &Document::lookChanged, this,
            [this, &leader] { m_document.setTheme(leader.theme()); });
    m_document.setTheme(leader.theme());
    connect(m_slider, &QSlider::valueChanged, &m_document, &Document::seek);
    connect(&m_document, &Document::cursorChanged, this, &SecondPane::refreshHeadings);
    connect(&m_document, &Document::runChanged, this, &SecondPane::refreshHeadings);
    m_document.addDecorator([this](Row& line) {
        if (m_pair && m_document.run() == m_pair->runs.right &&
            m_pair->differing.right.contains(line.operation)) {
            line.stripe = m_document.theme().accent.ink;
        }
    });
}

SecondPane::~SecondPane() {
    // The graph must be destroyed before the document that it looks at.
    delete m_graphs.right;
}

void SecondPane::showPair(std::shared_ptr<const RunPair> pair) {
    m_pair = std::move(pair);
    m_secondScene = nullptr;
    m_isInUse = false;
    setVisible(m_pair != nullptr);
    m_headings.left->setVisible(m_pair != nullptr);
    explain(Side::Left);
    // Two rows of tabs at their full width would squeeze the docks on a small screen.
    for (GraphPanel* graph : {m_graphs.left, m_graphs.right}) {
        graph->setMinimumWidth(m_pair ? graph->view().minimumWidth() : 0);
    }
    if (!m_pair) {
        m_document.job().cancel();
        return;
    }
    for (const Side side : {Side::Left, Side::Right}) {
        m_names[side]->setText(toQt(m_pair->names[side]));
    }
    m_document.load(m_pair->runs.right->input->path, Document::Place::Fresh,
                    [run = m_pair->runs.right](const std::stop_token&) { return Session{{run}}; });
}

void SecondPane::explain(Side side) {
    if (side == Side::Right && m_document.run() != m_pair->runs.right) {
        return;
    }
    m_explained = side;
    m_docks.showRunOf(documentOf(side), m_pair ? toQt(m_pair->names[side]) : QString());
    for (const Side each : {Side::Left, Side::Right}) {
        m_headings[each]->setProperty("role", each == side ? "chosen" : "notice");
        m_headings[each]->style()->polish(m_headings[each]);
        m_headings[each]->update();
    }
}

void SecondPane::refreshHeadings() {
    const QSignalBlocker quiet(m_slider);
    m_slider->setMaximum(static_cast<int>(m_document.trace().end()));
    m_slider->setValue(static_cast<int>(m_document.cursor()));
    m_slider->setMaximumHeight(m_step->sizeHint().height());
    m_step->setText(grouped(m_document.cursor()) + " of " + grouped(m_document.trace().end()));
}

void SecondPane::copyCursor(Side from) {
    const Document& leader = documentOf(from);
    const bool isAtEnd = leader.cursor() == leader.trace().end();
    if (leader.showsResult()) {
        m_document.showResult();
    } else {
        m_document.seek(isAtEnd ? m_document.trace().end() : leader.cursor());
    }
}

void SecondPane::copySelection(Side from) {
    const Pairing& pairing = m_pair->comparison.pairing();
    const OperationId selection = documentOf(from).selection();
    const CellId cell = selection ? documentOf(from).subject() : CellId();
    documentOf(opposite(from))
        .select(selection ? pairing.counterpart(from, selection) : OperationId(),
                cell ? pairing.counterpart(from, cell) : CellId());
}

FunctionId SecondPane::counterpart(Side from, FunctionId function) const {
    const Program& program = documentOf(from).program();
    const Program& other = documentOf(opposite(from)).program();
    const OperationId header =
        m_pair->comparison.pairing().counterpart(from, program.functions[function].header);
    return header                                ? other.functionOf(header)
           : function == program.entryFunction() ? other.entryFunction()
                                                 : FunctionId();
}

void SecondPane::copyFunction(Side from) {
    documentOf(opposite(from)).showFunction(counterpart(from, documentOf(from).function()));
}

bool SecondPane::eventFilter(QObject* watched, QEvent* event) {
    const QEvent::Type type = event->type();
    const auto* widget = qobject_cast<QWidget*>(watched);
    if (widget == nullptr || !m_pair ||
        (type != QEvent::MouseButtonPress && type != QEvent::Wheel && type != QEvent::KeyPress)) {
        return false;
    }
    m_isInUse = isAncestorOf(widget);
    for (const Side side : {Side::Left, Side::Right}) {
        if (type == QEvent::MouseButtonPress && side != m_explained &&
            m_graphs[side]->isAncestorOf(widget)) {
            explain(side);
        }
    }
    return false;
}

void SecondPane::copyFolds(Side from) {
    // The second graph starts with default folds, which must not overrule the user's.
    const Side leader = from == Side::Right && m_secondScene && m_isInUse ? from : Side::Left;
    if (from == Side::Right) {
        m_secondScene = m_graphs.right->model().scene();
    }
    if (GraphModel& model = m_graphs[leader]->model();
        model.isCurrent() && (leader == from || !model.job().isRunning())) {
        m_graphs[opposite(leader)]->model().resemble(*model.scene());
    }
    copyCamera(leader);
}

void SecondPane::copyCamera(Side from) {
    const Side to = opposite(from);
    const GraphModel& source = m_graphs[from]->model();
    const GraphModel& target = m_graphs[to]->model();
    // A view also moves its own camera, when a scene comes or it is resized. That is not the user.
    const bool isByUser = m_secondScene == source.scene() && m_isInUse;
    if (!source.isCurrent() || !target.isCurrent() || (from == Side::Right && !isByUser)) {
        return;
    }
    Camera camera = m_graphs[from]->view().camera();
    // Two layouts may differ, so they are lined up at the selection.
    const Both<OperationId> selected{documentOf(Side::Left).selection(), m_document.selection()};
    if (source.scene()->boxOf(selected[from]) && target.scene()->boxOf(selected[to])) {
        camera.origin += target.scene()->areaOf(selected[to]).topLeft() -
                         source.scene()->areaOf(selected[from]).topLeft();
    }
    m_graphs[to]->view().setCamera(camera);
}

} // namespace fixscope

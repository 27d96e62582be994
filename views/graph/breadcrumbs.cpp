#include "views/graph/breadcrumbs.h"

#include "core/support/text.h"
#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QLabel>
#include <QToolButton>
#include <algorithm>

namespace fixscope {

Breadcrumbs::Breadcrumbs(GraphView& view)
    : m_view(view), m_document(view.model().document()), m_row(new QHBoxLayout(this)) {
    setAccessibleName("Breadcrumbs");
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    setMinimumWidth(60);
    m_row->setContentsMargins({});
    m_row->setSpacing(2);
    connect(&view.model(), &GraphModel::sceneChanged, this, &Breadcrumbs::refresh);
    connect(&m_document, &Document::selectionChanged, this, &Breadcrumbs::refresh);
    connect(&m_document, &Document::cursorChanged, this, [this] {
        if (m_view.model().isCurrent() && context() != m_context) {
            refresh();
        }
    });
}

void Breadcrumbs::resizeEvent(QResizeEvent* /*event*/) {
    refresh();
}

QString Breadcrumbs::context() const {
    const Trace& trace = m_document.trace();
    return m_document.step() == 0
               ? QString()
               : toQt(oneLine(trace.contexts[trace.anchorOf(m_document.step()).context]));
}

std::vector<Breadcrumbs::Crumb> Breadcrumbs::crumbs() const {
    const Scene& scene = *m_view.model().scene();
    const Program& program = m_document.program();
    std::vector<Crumb> found{
        {QFileInfo(toQt(m_document.run()->input->path)).fileName(), 1,
         [this] { m_document.goToFunction(m_document.program().entryFunction()); }},
        {toQt(oneLine(program.functionName(scene.options.function))), 3,
         [this] { m_view.zoomToFit(); }}};
    const BoxId box = scene.boxOf(m_document.selection());
    for (BoxId region = box ? scene.drawing.boxes[box].parent : BoxId(0); region.value > 0;
         region = scene.drawing.boxes[region].parent) {
        found.insert(
            found.begin() + 2,
            {scene.contents[region].title, 0, [this, corner = scene.bounds(region).topLeft()] {
                 m_view.setCamera({corner - QPointF(20, 20), m_view.camera().zoom});
             }});
    }
    if (!m_context.isEmpty()) {
        found.push_back({m_context, 2, [this] { m_document.goTo(m_document.currentOperation()); }});
    }
    return found;
}

void Breadcrumbs::refresh() {
    clearLayout(*m_row);
    if (!m_view.model().isCurrent()) {
        return;
    }
    m_context = context();
    std::vector<Crumb> shown = crumbs();
    const int gap = m_document.theme().px(22);
    const auto spareRoom = [&] {
        int spare = width() + gap / 2;
        for (const Crumb& crumb : shown) {
            spare -= fontMetrics().horizontalAdvance(crumb.text) + gap;
        }
        return spare;
    };
    // The crumb that matters least is cut short if enough of it would be left, or else it goes.
    auto least = std::ranges::min_element(shown, {}, &Crumb::importance);
    const auto roomForLeast = [&] {
        return fontMetrics().horizontalAdvance(least->text) + spareRoom();
    };
    while (shown.size() > 1 && spareRoom() < 0 && roomForLeast() < m_document.theme().px(110)) {
        shown.erase(least);
        least = std::ranges::min_element(shown, {}, &Crumb::importance);
    }
    for (const Crumb& crumb : shown) {
        if (m_row->count() > 0) {
            m_row->addWidget(makeLabel("›", "muted"));
        }
        const bool isCut = &crumb == &*least && spareRoom() < 0;
        QToolButton* button =
            makeButton(isCut ? fontMetrics().elidedText(crumb.text, Qt::ElideMiddle, roomForLeast())
                             : crumb.text,
                       "link", crumb.action);
        button->setToolTip(plainToolTip(crumb.text));
        m_row->addWidget(button);
    }
    m_row->addStretch();
}

} // namespace fixscope

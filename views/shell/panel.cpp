#include "views/shell/panel.h"

#include <QVBoxLayout>

namespace fixscope {

Panel::Panel(Document& document, const QString& name)
    : m_document(document), m_column(new QVBoxLayout(this)) {
    setWindowTitle(name);
    setAccessibleName(name + " panel");
    m_column->setContentsMargins({});
    m_column->setSpacing(0);
}

void Panel::refreshOn(std::initializer_list<void (Document::*)()> changes) {
    m_isStale = m_document.hasRun();
    connect(&m_document, &Document::runChanged, this, &Panel::invalidate);
    for (const auto change : changes) {
        connect(&m_document, change, this, &Panel::invalidate);
    }
}

void Panel::invalidate() {
    m_isStale = m_document.hasRun() && !isVisible();
    if (m_document.hasRun() && isVisible()) {
        refresh();
    }
}

void Panel::showEvent(QShowEvent* /*event*/) {
    if (std::exchange(m_isStale, false)) {
        refresh();
    }
}

} // namespace fixscope

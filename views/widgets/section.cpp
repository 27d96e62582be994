#include "views/widgets/section.h"

#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QLabel>

namespace fixscope {
namespace {

constexpr int sideMargin = 11;

} // namespace

Section::Section(const QString& name)
    : m_heading(makeParagraph(name.toUpper(), "heading")), m_note(makeLabel({}, "note")),
      m_top(new QHBoxLayout), m_column(new QVBoxLayout(this)) {
    setAccessibleName(name);
    m_heading->setAccessibleName(name + " heading");
    m_heading->setAlignment(Qt::AlignVCenter);
    m_note->setMinimumWidth(1);
    m_top->setContentsMargins(sideMargin, 0, sideMargin, 0);
    m_top->addWidget(m_heading, 1);
    m_top->addWidget(m_note);
    m_column->setContentsMargins(0, 6, 0, 8);
    m_column->setSpacing(5);
    m_column->addLayout(m_top);
}

void Section::setHeading(const QString& heading, const QString& note) {
    m_heading->setText(heading);
    m_note->setText(note);
}

void Section::addControl(QWidget* control) {
    m_top->addWidget(control);
}

void Section::add(QWidget* widget, bool needsMargins) {
    auto* row = new QHBoxLayout;
    row->setContentsMargins(needsMargins ? sideMargin : 0, 0, needsMargins ? sideMargin : 0, 0);
    row->addWidget(widget);
    m_column->addLayout(row);
}

} // namespace fixscope

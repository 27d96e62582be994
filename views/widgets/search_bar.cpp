#include "views/widgets/search_bar.h"

#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>

namespace fixscope {

SearchBar::SearchBar(const QString& name, QWidget& searched)
    : m_searched(searched), m_query(new QLineEdit), m_outcome(makeLabel({}, "muted")) {
    m_query->setAccessibleName(name);
    m_query->setPlaceholderText(name);
    m_query->installEventFilter(this);
    auto* row = new QHBoxLayout(this);
    row->addWidget(m_query);
    row->addWidget(m_outcome);
    hide();
    connect(m_query, &QLineEdit::textEdited, this, [this] { search(From::Here); });
}

void SearchBar::begin() {
    show();
    m_query->setFocus();
    m_query->selectAll();
}

void SearchBar::search(From from) {
    m_outcome->clear();
    emit asked(m_query->text(), from);
}

void SearchBar::tellNoMatch() {
    m_outcome->setText("No match");
}

void SearchBar::tellMatch(std::size_t number, std::size_t count) {
    m_outcome->setText(grouped(number + 1) + " of " + grouped(count));
}

bool SearchBar::eventFilter(QObject* /*watched*/, QEvent* event) {
    const auto* key = dynamic_cast<QKeyEvent*>(event);
    if (key == nullptr || (key->key() != Qt::Key_Escape && key->key() != Qt::Key_Return &&
                           key->key() != Qt::Key_Enter)) {
        return false;
    }
    event->accept();
    if (event->type() == QEvent::KeyPress && key->key() == Qt::Key_Escape) {
        hide();
        m_searched.setFocus();
    } else if (event->type() == QEvent::KeyPress) {
        search(key->modifiers().testFlag(Qt::ShiftModifier) ? From::Previous : From::Next);
    }
    return true;
}

} // namespace fixscope

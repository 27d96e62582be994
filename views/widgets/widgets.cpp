#include "views/widgets/widgets.h"

#include "views/widgets/text.h"

#include <QLabel>
#include <QLayout>
#include <QMenu>
#include <QScrollArea>
#include <QToolButton>

namespace fixscope {

QLabel* makeLabel(const QString& text, const char* role) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("role", role);
    return label;
}

QLabel* makeParagraph(const QString& text, const char* role) {
    QLabel* label = makeLabel(text, role);
    label->setWordWrap(true);
    label->setAlignment(Qt::AlignTop);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    // A long name with no spaces must not widen the panel.
    label->setMinimumWidth(1);
    return label;
}

QLabel* makeRichParagraph(const QString& accessibleName) {
    QLabel* label = makeParagraph();
    label->setTextFormat(Qt::RichText);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::LinksAccessibleByMouse |
                                   Qt::LinksAccessibleByKeyboard);
    label->setAccessibleName(accessibleName);
    return label;
}

QToolButton* makeButton(const QString& text, const char* role,
                        const std::function<void()>& action) {
    auto* button = new QToolButton;
    button->setText(plainCaption(text));
    button->setAccessibleName(text);
    button->setProperty("role", role);
    button->setFocusPolicy(Qt::TabFocus);
    if (action) {
        QObject::connect(button, &QToolButton::clicked, button, action);
    }
    return button;
}

QScrollArea* makeScroller(QWidget* content) {
    auto* scroller = new QScrollArea;
    scroller->setWidget(content);
    scroller->setWidgetResizable(true);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return scroller;
}

QScrollArea* makeCard(QLayout* content) {
    auto* frame = new QFrame;
    frame->setProperty("role", "card");
    frame->setLayout(content);
    return makeScroller(frame);
}

std::vector<std::pair<QAction*, QString>> commandsIn(const QWidget& menuBar) {
    std::vector<std::pair<QAction*, QString>> actions;
    for (QAction* action : menuBar.actions()) {
        actions.emplace_back(action, QString());
    }
    for (std::size_t next = 0; next < actions.size(); ++next) {
        const QAction* holder = actions[next].first;
        for (QAction* inner :
             holder->menu() == nullptr ? QList<QAction*>() : holder->menu()->actions()) {
            actions.emplace_back(inner, holder->iconText());
        }
    }
    std::erase_if(actions, [](const auto& entry) {
        return entry.first->menu() != nullptr || entry.first->isSeparator();
    });
    return actions;
}

void clearLayout(QLayout& layout) {
    while (const QLayoutItem* item = layout.takeAt(0)) {
        if (QWidget* widget = item->widget()) {
            widget->hide();
            widget->deleteLater();
        }
        delete item;
    }
}

} // namespace fixscope

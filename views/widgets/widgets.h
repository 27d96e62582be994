#pragma once

// Small widgets, set up the way that all of ours must be. A role is a look that the theme defines.

#include <QString>
#include <functional>

class QAction;
class QLabel;
class QLayout;
class QScrollArea;
class QToolButton;
class QWidget;

namespace fixscope {

/// It never reads its text as HTML. Roles: "muted", "heading", "title".
QLabel* makeLabel(const QString& text = {}, const char* role = "");
/// The same, wrapped and selectable.
QLabel* makeParagraph(const QString& text = {}, const char* role = "");
/// A wrapped label for text that we mark up ourselves. What comes from a module must be escaped.
QLabel* makeRichParagraph(const QString& accessibleName);
/// Roles: "primary", "tab", "link", "action", "face".
QToolButton* makeButton(const QString& text, const char* role, const std::function<void()>& action);
/// It scrolls only up and down, and takes no focus.
QScrollArea* makeScroller(QWidget* content);
/// A rounded frame that scrolls when it is full, so that what is below it stays where it is.
QScrollArea* makeCard(QLayout* content);
/// The commands in the menus of a bar, each with the title of the menu that holds it.
std::vector<std::pair<QAction*, QString>> commandsIn(const QWidget& menuBar);
/// Removes every item. It is safe to call from one of their own signals.
void clearLayout(QLayout& layout);

} // namespace fixscope

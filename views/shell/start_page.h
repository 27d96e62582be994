#pragma once

#include "views/shell/document.h"

#include <QScrollArea>

class QGridLayout;
class QVBoxLayout;

namespace fixscope {

/// What the window shows with no file: things to open, in sections.
class StartPage : public QScrollArea {
public:
    struct Card {
        QString title;
        QString blurb;
        /// A word or two in the corner, such as the format.
        QString tag;
        std::function<void()> open;
    };

    explicit StartPage(Document& document);

    /// What its button does.
    std::function<void()> chooseFile;

    /// Adds a section, or replaces the one of that title. An empty one is hidden.
    void setSection(const QString& title, const std::vector<Card>& cards);

private:
    Document& m_document;
    QVBoxLayout* m_sections;
    std::map<QString, std::pair<QWidget*, QGridLayout*>> m_grids;
};

} // namespace fixscope

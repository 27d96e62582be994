#pragma once

#include "views/shell/panel.h"

class QFrame;
class QHBoxLayout;
class QLabel;
class QToolButton;

namespace fixscope {

class RowList;
class Section;
class SelectedSection;
class SharesSection;
class WhySection;

/// The right column of Result: the summary, why, what to do, and all about the selection. A section
/// with nothing to say gives its room away.
class SummaryPanel : public Panel {
public:
    explicit SummaryPanel(Document& document);

    /// Gives a command a button beside the advice on the selected finding, while it is enabled.
    void addFindingAction(QAction* action);
    Job& job();
    bool hasOwnHeading() const override { return true; }

private:
    void addSummary();
    void addAdvice();
    void refresh() override;
    void showHeadline();
    void showFigures();
    void showSuggestions();
    void showSelection();
    void watchTheSolver();

    QWidget* m_sheet;
    Section* m_summary;
    QFrame* m_card;
    QLabel* m_headline;
    QVBoxLayout* m_figures;
    SharesSection* m_shares;
    Section* m_suggestions;
    RowList* m_suggestionList;
    WhySection* m_why;
    Section* m_advice;
    QLabel* m_adviceText;
    QHBoxLayout* m_buttons;
    QToolButton* m_watch = nullptr;
    SelectedSection* m_selected;
};

} // namespace fixscope

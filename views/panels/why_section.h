#pragma once

#include "core/results/finding.h"
#include "views/shell/panel.h"
#include "views/widgets/row_list.h"
#include "views/widgets/section.h"

class QLabel;
class QLineEdit;
class QToolButton;

namespace fixscope {

class WhyTree;

/// Why the subject's fact holds: in a few lines of the source, or as the whole tree of causes. For
/// a set, also why one member is in it or is not.
class WhySection : public Section {
public:
    explicit WhySection(Document& document);

    /// Returns whether there is a fact to explain.
    bool refresh();
    /// The fact that is explained.
    CellId cell() const { return m_cell; }

private:
    void showCauses(std::vector<Cause> causes);
    void showMembers();
    void askAbout(const QString& member);
    void goToCause(int position, bool goesToStep);
    QString question() const;

    Document& m_document;
    QToolButton* m_switch;
    QLabel* m_members;
    QLineEdit* m_member;
    RowList* m_story;
    WhyTree* m_tree;
    CellId m_cell;
    std::vector<Cause> m_causes;
    /// What the user last chose with the switch.
    std::optional<bool> m_wantsTree;
    bool m_isJumping = false;
};

/// The same in a dock of its own, for Steps.
class WhyPanel : public Panel {
public:
    explicit WhyPanel(Document& document);

    bool hasOwnHeading() const override { return true; }

private:
    void refresh() override;

    WhySection* m_section;
    QLabel* m_hint;
};

} // namespace fixscope

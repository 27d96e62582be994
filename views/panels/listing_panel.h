#pragma once

#include "views/panel.h"
#include "views/row_list.h"

class QLabel;
class QLineEdit;

namespace fixscope {

/// The whole module as text, with a chip for each fact.
class ListingPanel : public Panel {
    Q_OBJECT

public:
    explicit ListingPanel(Document& document);

    void beginSearch();
    /// Goes to the next line that has the text of the search box, or the one before.
    void findNext(bool isBackward = false);
    /// With the file's own ids and types, in place of friendly names.
    void setVerbose(bool isVerbose);
    Job& job() { return m_search; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void showEvent(QShowEvent* event) override;

private:
    void takeRun();
    ListRow rowAt(int position) const;
    int positionOf(OperationId operation) const;
    void show(OperationId operation);
    void showFunction();
    void search(int from, bool isBackward);

    RowList* m_list;
    QWidget* m_searchBar;
    QLineEdit* m_query;
    QLabel* m_outcome;
    std::shared_ptr<const std::vector<OperationId>> m_lines;
    bool m_isVerbose = false;
    bool m_isPlaced = true;
    Job m_search;
};

} // namespace fixscope

#pragma once

#include "views/shell/panel.h"
#include "views/widgets/row_list.h"
#include "views/widgets/search_bar.h"

namespace fixscope {

/// The whole module as text, with a chip for each fact.
class ListingPanel : public Panel {
    Q_OBJECT

public:
    explicit ListingPanel(Document& document);

    /// With the file's own ids and types, in place of friendly names.
    void setVerbose(bool isVerbose);
    Job& job() { return m_search; }
    SearchBar* searchBar() const override { return m_searchBar; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    void takeRun();
    ListRow rowAt(int position) const;
    int positionOf(OperationId operation) const;
    void show(OperationId operation);
    void showFunction();
    void search(const QString& query, SearchBar::From start);
    void goToHit(int from, bool isBackward);

    RowList* m_list;
    SearchBar* m_searchBar;
    std::shared_ptr<const std::vector<OperationId>> m_lines;
    /// The positions of the lines that the last search found.
    std::vector<int> m_hits;
    QString m_hitsQuery;
    bool m_isVerbose = false;
    bool m_isPlaced = true;
    Job m_search;
};

} // namespace fixscope

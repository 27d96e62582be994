#pragma once

#include "core/results/stacking.h"
#include "views/widgets/row_list.h"
#include "views/widgets/section.h"

class QMenu;
class QToolButton;

namespace fixscope {

/// What the summary's chart holds at its cursor, by group, the largest first.
class SharesSection : public Section {
public:
    explicit SharesSection(Document& document);

    /// Listing takes a pass over the chart, so it is done in the background.
    void refresh();
    Job& job() { return m_job; }

private:
    void publish(std::vector<Share> shares, std::uint32_t position);

    Document& m_document;
    QMenu* m_groupings;
    QToolButton* m_button;
    RowList* m_list;
    std::vector<Share> m_shares;
    /// The groups that have a colour of their own in the chart, in the order of its bands.
    std::vector<std::uint32_t> m_bands;
    Job m_job;
};

} // namespace fixscope

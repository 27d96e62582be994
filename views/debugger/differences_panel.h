#pragma once

#include "views/debugger/run_pair.h"
#include "views/shell/panel.h"
#include "views/widgets/row_list.h"

class QLabel;

namespace fixscope {

/// Says where two runs part, and lists the final facts on which they differ.
class DifferencesPanel : public Panel {
public:
    /// `pick` is given the cells of a difference, and whether to go to the step that settled it.
    DifferencesPanel(Document& document, const std::function<void(const Difference&, bool)>& pick);

    /// With a null pair, the panel says how to begin a comparison.
    void showPair(const std::shared_ptr<const RunPair>& pair);

private:
    std::shared_ptr<const RunPair> m_pair;
    QLabel* m_summary;
    RowList* m_list;
};

} // namespace fixscope

#pragma once

#include "views/shell/panel.h"

class QLabel;

namespace fixscope {

/// What the step at the cursor did, and why.
class StepPanel : public Panel {
public:
    explicit StepPanel(Document& document);

private:
    class Change;

    void refresh() override;

    Change* m_change;
    QLabel* m_differences;
    QLabel* m_sentence;
    QLabel* m_queued;
};

} // namespace fixscope

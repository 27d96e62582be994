#pragma once

#include "views/panel.h"

class QLabel;

namespace fixscope {

/// What the step at the cursor did, and why.
class StepPanel : public Panel {
public:
    explicit StepPanel(Document& document);

    /// The inside of the card, for a feature that has more to say about a step.
    QVBoxLayout& card() const { return *m_card; }

private:
    class Summary;

    void refresh() override;

    QVBoxLayout* m_card;
    Summary* m_summary;
    QLabel* m_sentence;
    QLabel* m_queued;
};

} // namespace fixscope

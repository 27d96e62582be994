#pragma once

#include "core/debug/breakpoints.h"
#include "core/debug/carrier.h"
#include "views/shell/workbench.h"

#include <QTimer>

namespace fixscope {

/// The user's marks, and what they come to in the document's run. They outlast any change of
/// analysis or edit of the module, and go when another file is opened.
class MarksModel : public QObject {
    Q_OBJECT

public:
    explicit MarksModel(Workbench& bench);

    Document& document() const { return m_document; }
    const Marks& marks() const { return m_marks; }
    void change(const std::function<void(Marks&)>& edit);
    Locator& locator();
    /// Returns the hits of each breakpoint, in the order of the breakpoints.
    std::span<const Hits> hits() const { return m_hits; }

    /// What a command acts on: the selection, or else what the step at the cursor worked on.
    OperationId target() const;
    /// Returns the target's key. If one of its several cells is selected, the key names that cell.
    Key targetKey();
    /// The pins in force go through the run's options, and so solve again.
    void setPins(std::vector<std::string> pins);

signals:
    void changed();

private:
    /// These parts are slow to make for a large module, so they are made while it loads.
    struct Prepared {
        std::shared_ptr<Locator> locator;
        /// Null unless the module follows on from `earlier`.
        std::shared_ptr<Carrier> carrier;
        std::shared_ptr<const Run> earlier;
    };

    Document::Preparation prepare(Document::Place place);
    void learnNames();
    void takeSession(const Session& session, Document::Place place);
    void locate();
    void decorate(Row& row) const;

    Document& m_document;
    Marks m_marks;
    std::shared_ptr<Locator> m_locator;
    Prepared m_prepared;
    std::vector<Hits> m_hits;
    /// Whether any breakpoint on the operation is enabled.
    std::map<OperationId, bool> m_breaking;
    std::map<OperationId, QString> m_noted;
    QTimer m_idle;
    Job m_learning;
};

} // namespace fixscope

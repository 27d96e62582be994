#pragma once

#include "core/run/changes.h"
#include "views/shell/panel.h"

#include <functional>

class QLabel;

namespace fixscope {

class CurvesView;
class RowList;

/// Two versions of a module, and what changed from the one to the other.
struct VersionPair {
    /// The left is the earlier.
    Both<std::shared_ptr<const Run>> runs;
    Both<std::string> names;
    Changes changes;
};

/// Shows what changed: the two curves over each other, then figures, findings, scopes and
/// instructions.
class ChangesPanel : public Panel {
public:
    /// `pick` is given an operation, and the run whose module has it.
    ChangesPanel(Document& document, const std::function<void(const Run&, OperationId)>& pick);

    /// Null empties the panel.
    void showVersions(const std::shared_ptr<const VersionPair>& versions);

private:
    QLabel* m_heading;
    CurvesView* m_curves;
    RowList* m_list;
    std::shared_ptr<const VersionPair> m_versions;
    /// What each row is about, in the one version or the other or both.
    std::vector<Both<OperationId>> m_subjects;
};

} // namespace fixscope

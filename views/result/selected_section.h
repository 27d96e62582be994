#pragma once

#include "views/shell/document.h"
#include "views/widgets/section.h"

class QGridLayout;

namespace fixscope {

/// All that is known of the selection.
class SelectedSection : public Section {
public:
    explicit SelectedSection(Document& document);

    void refresh();

private:
    void addRow(const QString& title, const QString& markup);
    void addOperations(const QString& title, std::span<const OperationId> operations);
    std::span<const OperationId> usersOf(OperationId operation);

    Document& m_document;
    QGridLayout* m_form;
    int m_rowCount = 0;
    /// Made when first asked for, since that takes a pass over the module.
    std::optional<Lists<OperationId, OperationId>> m_users;
};

} // namespace fixscope

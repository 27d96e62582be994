#pragma once

#include "views/shell/panel.h"
#include "views/widgets/row_list.h"

namespace fixscope {

/// The functions or computations, with their sizes. Entry points come first.
class OutlinePanel : public Panel {
public:
    explicit OutlinePanel(Document& document);

private:
    void refresh() override;

    RowList* m_list;
    std::vector<FunctionId> m_functions;
};

} // namespace fixscope

#include "views/panels/outline_panel.h"

#include "views/widgets/text.h"

#include <QVBoxLayout>

namespace fixscope {

OutlinePanel::OutlinePanel(Document& document)
    : Panel(document, "Outline"), m_list(new RowList(document, "Functions")) {
    column().addWidget(m_list);
    refreshOn({});
    connect(&document, &Document::functionChanged, m_list->viewport(),
            qOverload<>(&QWidget::update));
    connect(m_list, &RowList::picked, this, [this, &document](int position) {
        document.goToFunction(m_functions[static_cast<std::size_t>(position)]);
    });
}

void OutlinePanel::refresh() {
    const Program& program = document().program();
    m_functions.clear();
    for (const FunctionId function : program.functions.ids()) {
        if (!program.functions[function].owner) {
            m_functions.push_back(function);
        }
    }
    std::ranges::stable_partition(
        m_functions, [&](FunctionId function) { return program.functions[function].isEntryPoint; });
    m_list->rows().reset(m_functions.size(), [this, &program](int position) {
        const FunctionId id = m_functions[static_cast<std::size_t>(position)];
        const Function& function = program.functions[id];
        ListRow item{{{{TokenKind::Name, program.functionName(id)},
                       {TokenKind::Faint, function.isEntryPoint ? "  entry" : ""}}}};
        const QString operations = counted(function.operations.size(), "line");
        item.row.isDim = function.blocks.empty();
        item.row.note = function.blocks.empty()      ? "no body"
                        : function.blocks.size() > 1 ? counted(function.blocks.size(), "block")
                                                     : operations;
        item.toolTip = toQt(program.functionName(id)) + '\n' + operations;
        item.look = id == document().function() ? ListRow::Look::Current : ListRow::Look::Plain;
        return item;
    });
}

} // namespace fixscope

#include "views/extensions/tensorflow/order_panel.h"

#include "core/ir/lookup.h"
#include "core/support/error.h"
#include "core/support/text.h"
#include "views/graph/graph_model.h"
#include "views/widgets/row_list.h"
#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QHideEvent>
#include <QLabel>
#include <QLineEdit>
#include <QToolButton>

namespace fixscope {
namespace {

constexpr std::size_t longestNameAsked = 28;

} // namespace

OrderPanel::OrderPanel(Document& document, GraphModel& graph)
    : Panel(document, "Order"), m_graph(graph), m_fields{new QLineEdit, new QLineEdit},
      m_summary(makeParagraph()),
      m_focus(makeButton("Show only these paths", "link", [this] { showPathAlone(); })),
      m_list(new RowList(document, "Path")) {
    auto* question = new QHBoxLayout;
    for (QLineEdit* field : m_fields) {
        const bool isFirst = field == m_fields.front();
        field->setAccessibleName(isFirst ? "Earlier operation" : "Later operation");
        field->setPlaceholderText(isFirst ? "%a or #3" : "%b or #7");
        question->addWidget(makeLabel(isFirst ? "Why" : "before", "muted"));
        question->addWidget(field, 1);
        connect(field, &QLineEdit::returnPressed, this, &OrderPanel::answer);
    }
    m_summary->setAccessibleName("Answer");
    auto* top = new QVBoxLayout;
    top->setContentsMargins(11, 4, 11, 4);
    top->setSpacing(4);
    top->addLayout(question);
    top->addWidget(m_summary);
    column().addLayout(top);
    column().addWidget(m_list, 1);
    column().addWidget(m_focus, 0, Qt::AlignRight);

    // What is about the old run must go at once, whether or not the panel shows.
    connect(&document, &Document::runChanged, this, [this](Document::Place place) {
        m_order.reset();
        m_answer = {};
        m_striped.clear();
        m_selections = {OperationId(), this->document().selection()};
        for (QLineEdit* field : m_fields) {
            field->setText(place == Document::Place::Kept ? field->text() : QString());
        }
    });
    refreshOn({});
    connect(&document, &Document::selectionChanged, this, [this, &document] {
        if (document.selection() && document.selection() != m_selections.back()) {
            m_selections = {m_selections.back(), document.selection()};
        }
    });
    connect(m_list, &RowList::picked, this, [this, &document](int position) {
        document.goTo(m_answer.path[static_cast<std::size_t>(position + 1) / 2].operation);
    });
    document.addDecorator([this, &document](Row& row) {
        if (std::ranges::binary_search(m_striped, row.operation) && isVisible()) {
            row.stripe = document.theme().accent.ink;
        }
    });
}

QString OrderPanel::questionAboutSelections() const {
    if (!m_selections.front() || !m_selections.back()) {
        return {};
    }
    const auto name = [&](OperationId operation) {
        return toQt(oneLine(document().program().name(operation), longestNameAsked));
    };
    return "Why Must " + name(m_selections.front()) + " Run before " + name(m_selections.back()) +
           '?';
}

void OrderPanel::askAboutSelections() {
    const auto [first, second] = m_selections;
    if (second) {
        m_fields.front()->setText(nameToType(first ? first : second));
        m_fields.back()->setText(first ? nameToType(second) : QString());
    }
    answer();
    m_fields[m_fields.front()->text().isEmpty() ? 0 : 1]->setFocus();
}

/// Its number, since a name may be used again in another region.
QString OrderPanel::nameToType(OperationId operation) const {
    const Program& program = document().program();
    const FunctionId function = program.functionOf(operation);
    const bool isElsewhere =
        function && program.outermost(function) != program.outermost(document().function());
    return toQt((isElsewhere ? program.functionName(program.outermost(function)) + '/' : "") +
                program.id(operation));
}

OperationId OrderPanel::operationNamedIn(const QLineEdit& field, FunctionId scope) const {
    const OperationId operation =
        findOperation(document().program(), field.text().trimmed().toStdString(), scope);
    if (!m_order->cell(operation)) {
        throw InputError(document().program().name(operation) +
                         " is not an operation that the run covers");
    }
    return operation;
}

void OrderPanel::refresh() {
    answer();
}

void OrderPanel::answer() {
    m_answer = {.summary =
                    "Name two operations, or select one and then the other and press Ctrl+B."};
    if (std::ranges::none_of(m_fields, [](QLineEdit* field) { return field->text().isEmpty(); })) {
        if (!m_order) {
            m_order.emplace(document().history(), document().trace().end());
        }
        try {
            const FunctionId scope = document().program().outermost(document().function());
            const OperationId first = operationNamedIn(*m_fields.front(), scope);
            m_answer =
                explainPrecedence(*m_order, first, operationNamedIn(*m_fields.back(), scope));
        } catch (const InputError& error) {
            m_answer.summary = std::string("Cannot answer: ") + error.what() + '.';
        }
    }
    m_summary->setText(toQt(m_answer.summary));
    m_focus->setVisible(!m_answer.path.empty());
    m_striped.clear();
    std::ranges::transform(m_answer.path, std::back_inserter(m_striped),
                           &Precedence::Hop::operation);
    std::ranges::sort(m_striped);
    // Operations alternate with the reasons that tie them.
    m_list->rows().reset(m_answer.path.empty() ? 0 : 2 * m_answer.path.size() - 1, [this](int row) {
        const Precedence::Hop& hop = m_answer.path[static_cast<std::size_t>(row + 1) / 2];
        if (row % 2 == 1) {
            return ListRow{.row = {{{TokenKind::Plain, "  ↓ " + hop.reason}}},
                           .toolTip = toQt(hop.reason)};
        }
        ListRow item{{document().program().tokens(hop.operation, Verbosity::Brief)},
                     ListRow::Look::Card};
        item.row.operation = hop.operation;
        return item;
    });
    emit document().lookChanged();
}

void OrderPanel::showPathAlone() {
    GraphOptions options = m_graph.options();
    options.kind = GraphKind::Order;
    options.group.clear();
    options.addsData = options.addsData || m_answer.needsData;
    options.focus = {m_answer.ends.front(), m_answer.ends.back()};
    m_graph.setOptions(options);
}

// The stripes come and go with the panel.

void OrderPanel::hideEvent(QHideEvent* event) {
    // The panel is also hidden as the window is taken apart, when the document has gone.
    if (!event->spontaneous() && !m_striped.empty() && window()->isVisible()) {
        emit document().lookChanged();
    }
}

void OrderPanel::showEvent(QShowEvent* event) {
    Panel::showEvent(event);
    if (!m_striped.empty()) {
        emit document().lookChanged();
    }
}

} // namespace fixscope

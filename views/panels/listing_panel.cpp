#include "views/panels/listing_panel.h"

#include "views/text.h"
#include "views/widgets.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QLineEdit>
#include <QTimer>

namespace fixscope {

ListingPanel::ListingPanel(Document& document)
    : Panel(document, "IR"), m_list(new RowList(document, "Listing")), m_searchBar(new QWidget),
      m_query(new QLineEdit), m_outcome(makeLabel({}, "muted")) {
    m_query->setAccessibleName("Search the listing");
    m_query->setPlaceholderText("Search the listing");
    m_query->installEventFilter(this);
    auto* bar = new QHBoxLayout(m_searchBar);
    bar->addWidget(m_query);
    bar->addWidget(m_outcome);
    m_searchBar->hide();
    column().addWidget(m_searchBar);
    column().addWidget(m_list);

    connect(m_query, &QLineEdit::textEdited, this,
            [this] { search(std::max(0, m_list->currentIndex().row()), false); });
    connect(&document, &Document::runChanged, this, &ListingPanel::takeRun);
    connect(&document, &Document::functionChanged, this, &ListingPanel::showFunction);
    connect(&document, &Document::cursorChanged, this, [&] { show(document.currentOperation()); });
    connect(&document, &Document::selectionChanged, this, [&] { show(document.selection()); });
    connect(&document, &Document::revealRequested, this, [&] { show(document.selection()); });
    const auto lineAt = [this](int position) {
        return (*m_lines)[static_cast<std::size_t>(position)];
    };
    connect(m_list, &RowList::picked, this, [&document, lineAt](int position, const RowHit& hit) {
        document.select(lineAt(position), hit.cell);
        emit document.revealRequested();
    });
    connect(m_list, &RowList::opened, this, [&document](int, const RowHit& hit) {
        if (hit.target) {
            document.goTo(hit.target);
        }
    });
    connect(m_list, &RowList::marginClicked, this,
            [&document, lineAt](int position) { emit document.gutterClicked(lineAt(position)); });
}

void ListingPanel::takeRun() {
    m_search.cancel();
    const Program& program = document().program();
    std::vector<OperationId> lines;
    lines.reserve(program.operations.size());
    for (const OperationId operation : program.operations.ids()) {
        if (isListed(document().history(), operation)) {
            lines.push_back(operation);
        }
    }
    m_lines = std::make_shared<const std::vector<OperationId>>(std::move(lines));
    m_list->setGutter(static_cast<int>(QString::number(program.line(m_lines->back())).size()));
    m_list->rows().reset(m_lines->size(), [this](int position) { return rowAt(position); });
    showFunction();
}

ListRow ListingPanel::rowAt(int position) const {
    const Program& program = document().program();
    const OperationId operation = (*m_lines)[static_cast<std::size_t>(position)];
    ListRow item{document().row(operation)};
    if (m_isVerbose) {
        item.row.tokens = program.tokens(operation, Verbosity::Full);
    }
    item.look = operation == document().currentOperation() ? ListRow::Look::Current
                : operation == document().selection()      ? ListRow::Look::Selected
                                                           : ListRow::Look::Plain;
    item.number = program.isImplicit(operation) ? "" : QString::number(program.line(operation));
    const Operation& record = program.operations[operation];
    item.indent = record.block && record.kind != OperationKind::Label ? 1 : 0;
    return item;
}

int ListingPanel::positionOf(OperationId operation) const {
    const auto found = std::ranges::lower_bound(*m_lines, operation) - m_lines->begin();
    return static_cast<int>(std::min(found, std::ssize(*m_lines) - 1));
}

void ListingPanel::show(OperationId operation) {
    if (operation) {
        m_list->bringIntoSight(positionOf(operation));
    }
    m_list->viewport()->update();
}

void ListingPanel::showFunction() {
    // A hidden list has no height yet to scroll by.
    m_isPlaced = isVisible();
    const Function& function = document().program().functions[document().function()];
    m_list->doItemsLayout();
    m_list->scrollTo(m_list->rows().index(positionOf(function.header)), RowList::PositionAtTop);
    if (const OperationId selection = document().selection();
        function.operations.contains(selection)) {
        show(selection);
    } else if (document().cursor() < document().trace().end() &&
               function.operations.contains(document().currentOperation())) {
        show(document().currentOperation());
    }
}

void ListingPanel::showEvent(QShowEvent* /*event*/) {
    if (!m_isPlaced) {
        QTimer::singleShot(0, this, &ListingPanel::showFunction);
    }
}

void ListingPanel::setVerbose(bool isVerbose) {
    m_isVerbose = isVerbose;
    m_list->viewport()->update();
}

void ListingPanel::beginSearch() {
    m_searchBar->show();
    m_query->setFocus();
    m_query->selectAll();
}

void ListingPanel::findNext(bool isBackward) {
    search(m_list->currentIndex().row() + (isBackward ? -1 : 1), isBackward);
}

void ListingPanel::search(int from, bool isBackward) {
    m_outcome->clear();
    if (m_query->text().isEmpty()) {
        m_search.cancel();
        return;
    }
    m_search.start(
        {},
        [this, from, isBackward, run = document().run(), lines = m_lines,
         query = m_query->text()](const std::stop_token& stop) -> Job::Delivery {
            const auto count = std::ssize(*lines);
            for (std::ptrdiff_t tried = 0; tried < count && !stop.stop_requested(); ++tried) {
                const auto position = (from + 2 * count + (isBackward ? -tried : tried)) % count;
                const OperationId operation = (*lines)[static_cast<std::size_t>(position)];
                const Program& program = *run->program;
                if (toQt(program.text(operation, Verbosity::Brief))
                        .contains(query, Qt::CaseInsensitive) ||
                    toQt(program.text(operation, Verbosity::Full))
                        .contains(query, Qt::CaseInsensitive)) {
                    return [this, operation, position] {
                        m_list->setCurrentIndex(m_list->rows().index(static_cast<int>(position)));
                        document().goTo(operation);
                    };
                }
            }
            return [this] { m_outcome->setText("No match"); };
        });
}

bool ListingPanel::eventFilter(QObject* /*watched*/, QEvent* event) {
    const auto* key = dynamic_cast<QKeyEvent*>(event);
    if (key == nullptr || (key->key() != Qt::Key_Escape && key->key() != Qt::Key_Return)) {
        return false;
    }
    event->accept();
    if (event->type() == QEvent::KeyPress && key->key() == Qt::Key_Escape) {
        m_searchBar->hide();
        m_list->setFocus();
    } else if (event->type() == QEvent::KeyPress) {
        findNext(key->modifiers().testFlag(Qt::ShiftModifier));
    }
    return true;
}

} // namespace fixscope

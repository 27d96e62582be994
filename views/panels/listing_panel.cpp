#include "views/panels/listing_panel.h"

#include "views/widgets/text.h"

#include <QBoxLayout>
#include <QTimer>

namespace fixscope {

ListingPanel::ListingPanel(Document& document)
    : Panel(document, "IR"), m_list(new RowList(document, "Listing")),
      m_searchBar(new SearchBar("Search the listing", *m_list)) {
    column().addWidget(m_searchBar);
    column().addWidget(m_list);

    connect(m_searchBar, &SearchBar::asked, this, &ListingPanel::search);
    connect(&document, &Document::runChanged, this, &ListingPanel::takeRun);
    connect(&document, &Document::summaryChanged, m_list->viewport(),
            qOverload<>(&QWidget::update));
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
    m_hitsQuery.clear();
    m_search.cancel();
    const Program& program = document().program();
    std::vector<OperationId> lines;
    lines.reserve(program.operations.size());
    std::uint32_t lastLine = 0;
    for (const OperationId operation : program.operations.ids()) {
        if (isListed(document().history(), operation)) {
            lines.push_back(operation);
            lastLine = std::max(lastLine, program.line(operation));
        }
    }
    m_lines = std::make_shared<const std::vector<OperationId>>(std::move(lines));
    m_list->setGutter(static_cast<int>(QString::number(lastLine).size()));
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
    // Where values are tensors, their shapes are much of what a reader looks for.
    if (!program.hasControlFlow() && !m_isVerbose) {
        const bool hasRoom = item.row.chips.empty() && item.row.note.isEmpty();
        (hasRoom ? item.row.note : item.row.aside) =
            toQt(program.caption(operation)).section(" · ", 0, 0);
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
        if (operation == document().selection()) {
            m_list->selectRow(positionOf(operation));
        }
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

void ListingPanel::search(const QString& query, SearchBar::From start) {
    const bool isBackward = start == SearchBar::From::Previous;
    const int from =
        std::max(m_list->currentIndex().row() + static_cast<int>(start), isBackward ? -1 : 0);
    if (query.isEmpty()) {
        m_search.cancel();
        return;
    }
    if (query == m_hitsQuery) {
        m_search.cancel();
        return goToHit(from, isBackward);
    }
    m_search.start({}, [this, from, isBackward, run = document().run(), lines = m_lines,
                        query](const std::stop_token& stop) {
        std::vector<int> hits;
        for (int position = 0; position < std::ssize(*lines) && !stop.stop_requested();
             ++position) {
            const auto has = [&](Verbosity verbosity) {
                return toQt(run->program->text((*lines)[static_cast<std::size_t>(position)],
                                               verbosity))
                    .contains(query, Qt::CaseInsensitive);
            };
            if (has(Verbosity::Brief) || has(Verbosity::Full)) {
                hits.push_back(position);
            }
        }
        return [this, from, isBackward, query, hits] {
            m_hits = hits;
            m_hitsQuery = query;
            goToHit(from, isBackward);
        };
    });
}

void ListingPanel::goToHit(int from, bool isBackward) {
    if (m_hits.empty()) {
        return m_searchBar->tellNoMatch();
    }
    const auto after = isBackward ? std::ranges::upper_bound(m_hits, from)
                                  : std::ranges::lower_bound(m_hits, from);
    const auto count = std::ssize(m_hits);
    const auto hit =
        static_cast<std::size_t>((after - m_hits.begin() + count - (isBackward ? 1 : 0)) % count);
    m_searchBar->tellMatch(hit, m_hits.size());
    document().goTo((*m_lines)[static_cast<std::size_t>(m_hits[hit])]);
}

} // namespace fixscope

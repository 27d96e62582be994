#include "views/extensions/hlo/passes_panel.h"

#include "views/widgets/choice_button.h"
#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QLabel>
#include <QMenu>
#include <QScrollBar>
#include <QTimer>
#include <algorithm>

namespace fixscope {
namespace {

using EventKind = hlo::PassLog::Event::Kind;

/// In the order of EventKind.
constexpr std::array eventSigns{"+", "~", "−", "=", "→"};
constexpr std::array eventTones{Tone::Precise, Tone::Partial, Tone::Coarse, Tone::Partial,
                                Tone::Precise};

Chip chipFor(EventKind kind, const QString& text) {
    const auto at = static_cast<std::size_t>(kind);
    return {eventSigns[at] + text, eventTones[at]};
}

QString moduleTitle(const hlo::DumpedModule& module) {
    return module.number.empty() ? toQt(module.name)
                                 : toQt(module.name) + " (" + toQt(module.number) + ')';
}

/// Keeps the scroll position and the keyboard's row, which a reset would lose.
void refill(RowList& list, int scrolled, std::size_t count, const RowModel::Source& source) {
    const int current = list.currentIndex().row();
    list.rows().reset(count, source);
    list.doItemsLayout();
    list.selectionModel()->setCurrentIndex(list.rows().index(current), {});
    list.verticalScrollBar()->setValue(scrolled);
}

} // namespace

PassesPanel::PassesPanel(Document& document)
    : Panel(document, "Passes"), m_model(document), m_passes(new RowList(document, "Passes")),
      m_hint(makeParagraph(hlo::howToDumpPasses, "muted")), m_summary(makeParagraph({}, "muted")),
      m_details(new RowList(document, "Details of the pass")) {
    auto* modules = new QMenu(this);
    connect(modules, &QMenu::aboutToShow, this, [this, modules] {
        modules->clear();
        for (std::size_t at = 0; m_model.directory() && at < m_model.directory()->modules.size();
             ++at) {
            const hlo::DumpedModule& module = m_model.directory()->modules[at];
            const QString size = toQt(hlo::bytesText(module.snapshots.front().fileBytes));
            modules->addAction(plainCaption(moduleTitle(module)) + '\t' + size, this,
                               [this, at] { emit moduleChosen(at); });
        }
    });
    m_moduleChoice = new ChoiceButton(document, "Module", *modules);
    m_hint->setAccessibleName("Hint on passes");
    m_summary->setAccessibleName("Summary of the pass");

    const auto inset = [this](std::initializer_list<QWidget*> widgets) {
        auto* line = new QHBoxLayout;
        line->setContentsMargins(10, 3, 10, 3);
        std::ranges::for_each(widgets, [&](QWidget* widget) { line->addWidget(widget); });
        line->addStretch();
        column().addLayout(line);
    };
    for (const auto& [tab, title] : {std::pair(Tab::Changes, "Changes"),
                                     {Tab::History, "History"},
                                     {Tab::Buffers, "Buffers"}}) {
        QToolButton*& button = m_tabs[static_cast<std::size_t>(tab)];
        button = makeButton(title, "tab", [this, chosen = tab] { showTab(chosen); });
        button->setCheckable(true);
    }
    inset({m_moduleChoice});
    column().addWidget(m_passes, 3);
    for (QLabel* label : {m_hint, m_summary}) {
        label->setContentsMargins(11, 2, 11, 2);
    }
    column().addWidget(m_hint);
    inset({m_tabs[0], m_tabs[1], m_tabs[2]});
    column().addWidget(m_summary);
    column().addWidget(m_details, 2);

    m_passes->setPlaceholder(
        "The open file is neither part of an XLA dump folder nor a log of passes.");
    connect(&m_model, &DumpModel::changed, this, &PassesPanel::refresh);
    refreshOn({});
    for (std::size_t at = 0; RowList * list : {m_passes, m_details}) {
        connect(list->verticalScrollBar(), &QScrollBar::valueChanged, this,
                [this, list, at](int value) {
                    m_scrolled[at] = list->rows().rowCount() == 0 ? m_scrolled[at] : value;
                });
        ++at;
    }
    connect(m_passes, &RowList::picked, this, [this](int position) {
        const auto [snapshot, isHeading] = m_lines[static_cast<std::size_t>(position)];
        // The Up key lands on the heading of the open pass, and means the pass above that.
        if (isHeading && snapshot == m_model.snapshot()) {
            m_model.moveBy(-1);
        } else {
            m_model.openSnapshot(snapshot);
        }
    });
    connect(m_details, &RowList::picked, this,
            [this](int position) { pickDetail(static_cast<std::size_t>(position)); });
}

void PassesPanel::showTab(Tab tab) {
    m_tab = tab;
    m_scrolled[1] = 0;
    if (m_model.directory() != nullptr && tab == Tab::History) {
        m_model.needLog();
    } else if (m_model.directory() != nullptr && tab == Tab::Buffers) {
        m_model.needBuffers();
    }
    refresh();
}

void PassesPanel::refresh() {
    const bool hasDirectory = m_model.directory() != nullptr;
    m_moduleChoice->setVisible(hasDirectory);
    m_hint->setVisible(hasDirectory && !m_model.module().hasPasses() &&
                       !m_model.module().number.empty());
    for (std::size_t tab = 0; tab < m_tabs.size(); ++tab) {
        m_tabs[tab]->setVisible(
            hasDirectory && (Tab(tab) != Tab::Buffers || !m_model.module().snapshots.front().log));
        m_tabs[tab]->setChecked(tab == static_cast<std::size_t>(m_tab));
    }
    m_summary->clear();
    m_history = m_model.history();
    if (!hasDirectory) {
        m_passes->rows().reset({});
        m_details->rows().reset({});
        return;
    }
    m_moduleChoice->setChoice(moduleTitle(m_model.module()));
    listPasses();
    if (m_tab == Tab::Changes) {
        listChanges();
    } else if (m_tab == Tab::History) {
        listHistory();
    } else {
        listBuffers();
    }
}

void PassesPanel::listPasses() {
    const std::vector<hlo::Snapshot>& snapshots = m_model.module().snapshots;
    m_lines.clear();
    int current = 0;
    for (std::size_t at = 0; at < snapshots.size(); ++at) {
        const std::string& pipeline = snapshots[at].pipeline;
        if (!pipeline.empty() && (at == 0 || pipeline != snapshots[at - 1].pipeline)) {
            m_lines.push_back({at, true});
        }
        current = at == m_model.snapshot() ? static_cast<int>(m_lines.size()) : current;
        m_lines.push_back({at, false});
    }
    refill(*m_passes, m_scrolled[0], m_lines.size(), [this](int position) {
        const auto [snapshot, isHeading] = m_lines[static_cast<std::size_t>(position)];
        const std::string& pipeline = m_model.module().snapshots[snapshot].pipeline;
        if (!isHeading) {
            return passRow(snapshot);
        }
        ListRow heading;
        heading.row.tokens.push_back({TokenKind::Opcode, pipeline});
        heading.toolTip = toQt(pipeline);
        return heading;
    });
    if (const std::string path =
            snapshots[m_model.snapshot()].path + snapshots[m_model.snapshot()].choice;
        std::exchange(m_listedSnapshot, path) != path) {
        // Later, since a panel that has only just been raised does not have its size yet.
        QTimer::singleShot(0, this, [this, current] { m_passes->bringIntoSight(current); });
    }
    const int scrolled = m_passes->verticalScrollBar()->value();
    m_passes->selectionModel()->setCurrentIndex(m_passes->rows().index(current), {});
    m_passes->verticalScrollBar()->setValue(scrolled);
}

ListRow PassesPanel::passRow(std::size_t at) const {
    const hlo::Snapshot& snapshot = m_model.module().snapshots[at];
    ListRow item{.row = {{{TokenKind::Name, snapshot.title}}},
                 .look = at == m_model.snapshot() ? ListRow::Look::Current : ListRow::Look::Plain,
                 .indent = snapshot.pipeline.empty() ? 0 : 1,
                 .toolTip = QFileInfo(toQt(snapshot.path)).fileName()};
    if (m_model.log() == nullptr) {
        return item;
    }
    const hlo::PassLog::Summary& summary = m_model.log()->summaries[at];
    if (!summary.error.empty()) {
        item.row.note = "unreadable";
        item.toolTip = toQt(summary.error);
        return item;
    }
    for (const auto& [kind, count] : {std::pair(EventKind::Added, summary.added),
                                      {EventKind::Changed, summary.changed},
                                      {EventKind::Removed, summary.removed}}) {
        if (count != 0) {
            item.row.chips.push_back(chipFor(kind, grouped(count)));
        }
    }
    if (item.row.chips.empty() && (snapshot.log || !snapshot.pipeline.empty())) {
        item.row.tokens.front().kind = TokenKind::Faint;
    }
    item.toolTip += '\n' + counted(summary.instructions, "instruction");
    for (const hlo::PassLog::Event& event : m_history) {
        if (event.snapshot == at) {
            item.row.stripe = document().theme().solid(chipFor(event.kind, {}).tone);
            item.toolTip +=
                '\n' + toQt(m_model.subject().module->name(m_model.subject().operation) + ": " +
                            m_model.log()->describe(m_model.module(), event));
        }
    }
    return item;
}

void PassesPanel::listChanges() {
    const DumpModel::Neighbours* around = m_model.neighbours();
    const hlo::Difference* difference =
        around && around->difference ? &*around->difference : nullptr;
    m_details->setPlaceholder(around == nullptr       ? "Comparing…"
                              : difference == nullptr ? "This is where the module starts."
                                                      : "No instruction has changed.");
    if (difference == nullptr) {
        return m_details->rows().reset({});
    }
    const std::size_t count =
        difference->added.size() + difference->changed.size() + difference->removed.size();
    if (count != 0) {
        m_summary->setText(QString("%1 added, %2 changed and %3 removed by %4.")
                               .arg(grouped(difference->added.size()),
                                    grouped(difference->changed.size()),
                                    grouped(difference->removed.size()),
                                    toQt(m_model.module().snapshots[m_model.snapshot()].author())));
    }
    refill(*m_details, m_scrolled[1], count, [this](int position) {
        const ListedChange change = changeAt(static_cast<std::size_t>(position));
        const bool isGone = change.kind == EventKind::Removed;
        const Program& program = isGone ? *m_model.neighbours()->before : document().program();
        const Chip chip = chipFor(change.kind, " ");
        ListRow item{{program.tokens(change.operation, Verbosity::Brief)}};
        item.row.tokens.insert(item.row.tokens.begin(),
                               {TokenKind::Plain, chip.text.toStdString()});
        item.row.stripe = document().theme().solid(chip.tone);
        item.row.note = toQt(change.aspects);
        item.toolTip = toQt(program.text(change.operation, Verbosity::Full));
        if (change.kind == EventKind::Changed) {
            item.toolTip =
                "Was: " + toQt(m_model.neighbours()->before->text(change.before, Verbosity::Full)) +
                "\nNow: " + item.toolTip;
        }
        const DumpModel::Subject& subject = m_model.subject();
        if (subject.module &&
            subject.module->id(subject.operation) == program.id(change.operation)) {
            item.look = ListRow::Look::Selected;
        }
        return item;
    });
}

PassesPanel::ListedChange PassesPanel::changeAt(std::size_t position) const {
    const hlo::Difference& difference = *m_model.neighbours()->difference;
    if (position < difference.added.size()) {
        return {EventKind::Added, difference.added[position]};
    }
    position -= difference.added.size();
    if (position < difference.changed.size()) {
        const hlo::Difference::Change& change = difference.changed[position];
        return {EventKind::Changed, change.after, change.before, change.aspects};
    }
    return {EventKind::Removed, difference.removed[position - difference.changed.size()]};
}

void PassesPanel::listHistory() {
    const DumpModel::Subject& subject = m_model.subject();
    m_details->setPlaceholder(!subject.module ? "Select an instruction to see which passes added, "
                                                "changed and removed it."
                              : m_model.logJob.isRunning() ? "Reading the passes…"
                                                           : "Click History to read the passes.");
    std::vector<ListRow> rows;
    QStringList sentences;
    for (const hlo::PassLog::Event& event : m_history) {
        const QString sentence = toQt(m_model.log()->describe(m_model.module(), event));
        const Chip chip = chipFor(event.kind, " ");
        ListRow& item = rows.emplace_back();
        item.row.tokens = {{TokenKind::Plain, chip.text.toStdString()},
                           {TokenKind::Name, m_model.module().snapshots[event.snapshot].title}};
        item.row.stripe = document().theme().solid(chip.tone);
        item.row.note = toQt(event.detail);
        item.toolTip = sentence;
        item.look =
            event.snapshot == m_model.snapshot() ? ListRow::Look::Current : ListRow::Look::Plain;
        if (event.kind != EventKind::Changed && event.kind != EventKind::Fact) {
            sentences << sentence;
        }
    }
    if (!rows.empty()) {
        const bool isRemoved = m_history.back().kind == EventKind::Removed;
        m_summary->setText(toQt(subject.module->name(subject.operation)) + " is " +
                           sentences.join(", and ") +
                           (isRemoved ? "." : ", and stays to the end."));
    }
    m_details->rows().reset(std::move(rows));
}

void PassesPanel::listBuffers() {
    const hlo::BufferAssignment* assignment = m_model.buffers();
    m_details->setPlaceholder(m_model.module().bufferAssignment.empty()
                                  ? "The folder has no buffer assignment for this module."
                              : m_model.bufferJob.isRunning() ? "Reading the buffers…"
                              : assignment == nullptr         ? "Click Buffers to read them."
                                                      : "The buffer assignment lists no values.");
    if (assignment == nullptr) {
        return m_details->rows().reset({});
    }
    m_summary->setText(toQt(hlo::bytesText(assignment->totalBytes)) +
                       " in all. Values that are not live at once may share memory.");
    refill(*m_details, m_scrolled[1], assignment->buffers.size(), [this, assignment](int position) {
        const hlo::Buffer& buffer = assignment->buffers[static_cast<std::size_t>(position)];
        ListRow item{{{{TokenKind::Name, '%' + buffer.instruction + buffer.shapeIndex},
                       {TokenKind::Faint, ' ' + std::string(buffer.use)}}}};
        item.row.chips = {{toQt(hlo::bytesText(buffer.bytes)), Tone::Partial}};
        item.toolTip = QString("%1 = %2\nAt offset %3 of allocation %4")
                           .arg(toQt(item.row.tokens.front().text), toQt(buffer.shape),
                                grouped(buffer.offset), grouped(buffer.allocation));
        const OperationId selection = document().selection();
        if (selection && document().program().id(selection) == buffer.instruction) {
            item.look = ListRow::Look::Selected;
        }
        return item;
    });
}

void PassesPanel::pickDetail(std::size_t position) {
    if (m_tab == Tab::History) {
        m_model.openSnapshot(m_history[position].snapshot);
    } else if (m_tab == Tab::Buffers) {
        m_model.showBuffer(m_model.buffers()->buffers[position]);
    } else if (const ListedChange change = changeAt(position); change.kind == EventKind::Removed) {
        m_model.chooseRemoved(change.operation);
    } else {
        document().goTo(change.operation);
    }
}

void PassesPanel::decorate(Row& row) const {
    const DumpModel::Neighbours* around = m_model.neighbours();
    // The module that runs is opened for its result, which marks on nearly every row would bury.
    const auto* module = document().program().as<hlo::Module>();
    if (around == nullptr ||
        (module != nullptr && module->isScheduled && document().face() == Document::Face::Result &&
         m_model.snapshot() + 1 == m_model.module().snapshots.size())) {
        return;
    }
    const auto mark = [&](EventKind kind, const char* note) {
        row.stripe = document().theme().solid(chipFor(kind, {}).tone);
        row.note = note;
    };
    if (around->difference &&
        std::ranges::binary_search(around->difference->added, row.operation)) {
        mark(EventKind::Added, "added");
    } else if (around->difference &&
               std::ranges::binary_search(around->difference->changed, row.operation, {},
                                          &hlo::Difference::Change::after)) {
        mark(EventKind::Changed, "changed");
    } else if (std::ranges::binary_search(around->removedNext, row.operation)) {
        mark(EventKind::Removed, "goes next");
    }
}

} // namespace fixscope

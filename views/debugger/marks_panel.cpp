#include "views/debugger/marks_panel.h"

#include "core/debug/narrator.h"
#include "core/support/text.h"
#include "views/debugger/prompts.h"
#include "views/widgets/text.h"

#include <QKeyEvent>
#include <QMenu>
#include <QVBoxLayout>

namespace fixscope {
namespace {

template <typename Item>
void eraseAt(std::vector<Item>& items, std::size_t position) {
    items.erase(items.begin() + static_cast<std::ptrdiff_t>(position));
}

} // namespace

MarksPanel::MarksPanel(MarksModel& model)
    : Panel(model.document(), "Marks"), m_model(model), m_list(new RowList(document(), "Marks")) {
    column().addWidget(m_list);
    m_list->setGutter(1);
    m_list->setPlaceholder("F9 sets a breakpoint on the selection. Right-click an instruction to "
                           "watch it, pin it or leave a note.");
    m_list->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(&model, &MarksModel::changed, this, &MarksPanel::listEntries);
    connect(&document(), &Document::cursorChanged, m_list->viewport(),
            qOverload<>(&QWidget::update));
    connect(m_list, &RowList::picked, this, [this](int position) { visit(entryAt(position)); });
    connect(m_list, &RowList::opened, this, [this](int position) { edit(entryAt(position)); });
    connect(m_list, &RowList::marginClicked, this,
            [this](int position) { toggle(entryAt(position)); });
    connect(m_list, &QWidget::customContextMenuRequested, this, &MarksPanel::showMenu);
}

void MarksPanel::listEntries() {
    using enum Entry::Kind;
    const Marks& marks = m_model.marks();
    const auto& pins = document().run()->options.pins;
    m_entries.clear();
    const auto addHeading = [&](Entry::Kind kind, std::size_t count) {
        if (count > 0) {
            m_entries.push_back({Heading, static_cast<std::size_t>(kind)});
        }
    };
    const auto addAll = [&](Entry::Kind kind, std::size_t count) {
        for (std::size_t position = 0; position < count; ++position) {
            m_entries.push_back({kind, position});
        }
    };
    addHeading(Pin, pins.size() + marks.idlePins.size());
    addAll(Pin, pins.size());
    addAll(IdlePin, marks.idlePins.size());
    addHeading(Breakpoint, marks.breakpoints.size());
    addAll(Breakpoint, marks.breakpoints.size());
    addHeading(Note, marks.notes.size());
    addAll(Note, marks.notes.size());
    addHeading(Watch, marks.watches.size());
    for (std::size_t position = 0; position < marks.watches.size(); ++position) {
        const std::vector<CellId> cells = m_model.locator().cellsAt(marks.watches[position]);
        if (cells.empty()) {
            m_entries.push_back({Watch, position});
        }
        for (const CellId cell : cells) {
            m_entries.push_back({Watch, position, cell});
            m_entries.push_back({Change, position, cell});
            for (const UpdateId change : changesOf(document().history(), cell)) {
                m_entries.push_back({Change, position, cell, change});
            }
        }
    }
    const int current = m_list->currentIndex().row();
    m_list->rows().reset(m_entries.size(),
                         [this](int position) { return rowAt(entryAt(position)); });
    m_list->setCurrentIndex(m_list->rows().index(current));
}

ListRow MarksPanel::rowAt(const Entry& entry) const {
    using enum Entry::Kind;
    const Marks& marks = m_model.marks();
    switch (entry.kind) {
    case Heading: {
        const auto kind = static_cast<Entry::Kind>(entry.position);
        ListRow item{{{{TokenKind::Plain, kind == Pin          ? "Pins"
                                          : kind == Breakpoint ? "Breakpoints"
                                          : kind == Note       ? "Notes and bookmarks"
                                                               : "Watches"}}}};
        item.indent = -2;
        return item;
    }
    case Breakpoint:
        return breakpointRow(entry.position);
    case Pin:
    case IdlePin: {
        const bool isOn = entry.kind == Pin;
        const auto& pins = isOn ? document().run()->options.pins : marks.idlePins;
        ListRow item{{{{TokenKind::Name, oneLine(pins[entry.position])}}}};
        item.row.dot = isOn ? document().theme().accent.ink : document().theme().faint;
        item.row.isDim = !isOn;
        item.row.note = isOn ? "" : "not in force";
        item.toolTip = "Click the dot to switch it on or off. Delete removes it.";
        return item;
    }
    case Note:
        return noteRow(marks.notes[entry.position]);
    default:
        return watchRow(entry);
    }
}

ListRow MarksPanel::breakpointRow(std::size_t position) const {
    const Breakpoint& breakpoint = m_model.marks().breakpoints[position];
    const Hits& hits = m_model.hits()[position];
    const Moment cursor = document().cursor();
    ListRow item{{{{TokenKind::Name, describe(m_model.locator(), breakpoint)}}}};
    const bool isLive = breakpoint.enabled && !hits.isDetached;
    item.row.dot = isLive ? document().theme().alarm.ink : document().theme().faint;
    item.row.isDim = !isLive;
    item.row.note = hits.isDetached      ? "detached"
                    : !isLive            ? "off"
                    : hits.steps.empty() ? "no hits"
                                         : grouped(hits.countAt(cursor)) + " of " +
                                               counted(hits.steps.size(), "hit");
    if (isLive && std::ranges::binary_search(hits.steps, cursor)) {
        item.look = ListRow::Look::Current;
    }
    item.toolTip = item.row.text() + "\nClick the dot to switch it on or off, or double-click to "
                                     "change it. Delete removes it.";
    return item;
}

ListRow MarksPanel::watchRow(const Entry& entry) const {
    const History& history = document().history();
    const Key& key = m_model.marks().watches[entry.position];
    if (!entry.cell) {
        ListRow item{{{{TokenKind::Name, describe(m_model.locator(), key)}}}};
        item.row.isDim = true;
        item.row.note = m_model.locator().operationAt(key) ? "no fact here" : "detached";
        return item;
    }
    const Narrator narrator(history);
    if (entry.kind == Entry::Kind::Watch) {
        return {{{{TokenKind::Name, narrator.name(entry.cell)}},
                 {chipOf(history, entry.cell, history.valueAt(entry.cell, document().cursor()))}}};
    }
    const CellRecord& record = history.trace().cells[entry.cell];
    const Update update = entry.change ? history.trace().updates[entry.change]
                                       : Update{record.initialRule, entry.cell, {}, record.initial};
    ListRow item{{{{TokenKind::Plain, narrator.fill(update.rule->brief, entry.cell, entry.change)}},
                  {chipOf(history, entry.cell, update.after)},
                  entry.change ? "step " + grouped(update.step) : "at first",
                  true}};
    item.indent = 1;
    item.look = update.step == document().cursor() ? ListRow::Look::Current : ListRow::Look::Plain;
    item.toolTip = toQt(narrator.fill(update.rule->sentence, entry.cell, entry.change));
    return item;
}

ListRow MarksPanel::noteRow(const Note& note) const {
    ListRow item;
    if (note.step) {
        const bool isInRun = *note.step <= document().trace().end();
        item.row.note = "step " + grouped(*note.step);
        item.row.noteIsLink = isInRun;
        item.row.isDim = !isInRun;
        item.row.dot = document().theme().accent.ink;
        item.look =
            *note.step == document().cursor() ? ListRow::Look::Current : ListRow::Look::Plain;
    } else {
        item.row.tokens = {{TokenKind::Name, describe(m_model.locator(), note.where) + ' '}};
        item.row.isDim = !m_model.locator().operationAt(note.where);
        item.row.note = item.row.isDim ? "detached" : "";
    }
    item.row.tokens.push_back(note.text.empty() ? Token{TokenKind::Plain, "bookmark"}
                                                : Token{TokenKind::Name, oneLine(note.text, 200)});
    item.toolTip = note.text.empty() ? "Double-click to write a note." : toQt(note.text);
    return item;
}

void MarksPanel::visit(const Entry& entry) {
    using enum Entry::Kind;
    const Marks& marks = m_model.marks();
    const Trace& trace = document().trace();
    if (entry.cell) {
        const Moment step = entry.change ? trace.updates[entry.change].step : 0;
        document().goTo(trace.cells[entry.cell].anchor.operation, entry.cell,
                        entry.kind == Change ? std::optional(step) : std::nullopt);
    } else if (entry.kind == Note && marks.notes[entry.position].step) {
        document().goTo({}, {}, marks.notes[entry.position].step);
    } else if (entry.kind == Note || entry.kind == Breakpoint) {
        const Key& key = entry.kind == Note ? marks.notes[entry.position].where
                                            : marks.breakpoints[entry.position].where;
        if (const OperationId operation = m_model.locator().operationAt(key)) {
            document().goTo(operation);
        }
    }
}

void MarksPanel::toggle(Entry entry) {
    std::vector<std::string> pins = document().run()->options.pins;
    if (entry.kind == Entry::Kind::Breakpoint) {
        m_model.change([&](Marks& marks) { marks.breakpoints[entry.position].enabled ^= true; });
    } else if (entry.kind == Entry::Kind::Pin && !document().job().isRunning()) {
        m_model.change([&](Marks& marks) { marks.idlePins.push_back(pins[entry.position]); });
        remove(entry);
    } else if (entry.kind == Entry::Kind::IdlePin) {
        pins.push_back(m_model.marks().idlePins[entry.position]);
        m_model.setPins(pins);
    }
}

void MarksPanel::edit(const Entry& entry) {
    if (entry.kind == Entry::Kind::Breakpoint) {
        editBreakpoint(*window(), m_model, m_model.marks().breakpoints[entry.position]);
    } else if (entry.kind == Entry::Kind::Note) {
        editNote(*window(), m_model, m_model.marks().notes[entry.position]);
    }
}

void MarksPanel::remove(Entry entry) {
    using enum Entry::Kind;
    if (entry.kind == Pin) {
        std::vector<std::string> pins = document().run()->options.pins;
        eraseAt(pins, entry.position);
        m_model.setPins(pins);
        return;
    }
    m_model.change([&](Marks& marks) {
        if (entry.kind == Breakpoint) {
            eraseAt(marks.breakpoints, entry.position);
        } else if (entry.kind == Watch || entry.kind == Change) {
            eraseAt(marks.watches, entry.position);
        } else if (entry.kind == IdlePin) {
            eraseAt(marks.idlePins, entry.position);
        } else if (entry.kind == Note) {
            eraseAt(marks.notes, entry.position);
        }
    });
}

void MarksPanel::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Delete && m_list->currentIndex().isValid()) {
        remove(entryAt(m_list->currentIndex().row()));
    } else {
        Panel::keyPressEvent(event);
    }
}

void MarksPanel::showMenu(QPoint position) {
    using enum Entry::Kind;
    if (!m_list->currentIndex().isValid() ||
        entryAt(m_list->currentIndex().row()).kind == Heading) {
        return;
    }
    const Entry entry = entryAt(m_list->currentIndex().row());
    QMenu menu(this);
    // A reload may come while the menu is open, and the entry would then be another.
    connect(&document(), &Document::sessionOpened, &menu, &QMenu::close);
    if (entry.kind == Breakpoint || entry.kind == Note) {
        menu.addAction("Change…", this, [&] { edit(entry); });
    }
    if (entry.kind == Breakpoint || entry.kind == Pin || entry.kind == IdlePin) {
        menu.addAction("Switch On or Off", this, [&] { toggle(entry); });
    }
    menu.addAction("Remove", this, [&] { remove(entry); });
    menu.exec(m_list->viewport()->mapToGlobal(position));
}

} // namespace fixscope

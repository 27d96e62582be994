#include "views/debugger/feature.h"
#include "views/debugger/marks_model.h"
#include "views/debugger/marks_panel.h"
#include "views/debugger/prompts.h"
#include "views/panels/timeline_panel.h"
#include "views/widgets/text.h"

#include <QMenu>
#include <QStatusBar>

namespace fixscope {
namespace {

/// No screen has room for more dots than this along the timeline.
constexpr Moment mostDots = 8000;

class Marking : public QObject {
public:
    Marking(Workbench& bench, MarksModel& model)
        : QObject(&bench), m_bench(bench), m_model(model), m_document(bench.document()),
          m_panel(new MarksPanel(model)) {
        bench.addPanel(m_panel, Workbench::Side::RightTab, false);
        m_onTarget = {addOnTarget("Run to &Here", "Ctrl+F10", [this] { runToTarget(); }),
                      addOnTarget("Toggle Breakpoint", "F9",
                                  [this] { toggleBreakpoint(m_model.targetKey()); }),
                      add("Add Breakpoint…", "Shift+F9", [this] { askForBreakpoint(); })};
        add("Break on Any Move Down", "", [this] { toggleDescent(); });
        bench.menu(Workbench::Menu::Debug).addSeparator();
        m_onTarget << addOnTarget("Toggle &Watch", "Ctrl+Shift+W", [this] {
            toggleWatch();
        }) << addOnTarget("Note on the Selection…", "Ctrl+N", [this] {
            editNote(m_bench, m_model, {{}, m_model.locator().keyOf(m_model.target()), {}});
        });
        add("Note on This Step…", "Ctrl+Shift+N",
            [this] { editNote(m_bench, m_model, {m_document.cursor(), {}, {}}); });
        add("Toggle Bookmark", "Ctrl+F2", [this] { toggleBookmark(); });
        add("Next Bookmark", "F2", [this] { goToBookmark(Heading::Forward); });
        add("Previous Bookmark", "Shift+F2", [this] { goToBookmark(Heading::Reverse); });

        connect(&m_document, &Document::gutterClicked, this, [this](OperationId operation) {
            toggleBreakpoint(m_model.locator().keyOf(operation));
        });
        connect(&m_document, &Document::menuOpening, this, [this](QMenu& menu) {
            if (m_document.selection()) {
                menu.addSeparator();
                menu.addActions(m_onTarget);
            }
        });
        connect(&m_document, &Document::cursorChanged, this, &Marking::tellOfCursor);
        connect(&m_document, &Document::lookChanged, this, &Marking::markTimeline);
        connect(&model, &MarksModel::changed, this, &Marking::takeMarks);
    }

private:
    QAction* add(const QString& text, const char* keys, const std::function<void()>& action) {
        return m_bench.addCommand(Workbench::Menu::Debug, text, QKeySequence(keys), action);
    }

    QAction* addOnTarget(const QString& text, const char* keys,
                         const std::function<void()>& action) {
        return add(text, keys, [this, action] {
            m_model.target() ? action()
                             : m_bench.showStatus("Select an instruction or a block first.");
        });
    }

    void runToTarget() {
        const Key key = m_model.targetKey();
        if (const auto step = runTo(m_model.locator(), key, m_document.cursor())) {
            m_document.seek(*step);
        } else {
            m_bench.showStatus("No step visits " + toQt(describe(m_model.locator(), key)) + '.');
        }
    }

    /// Stops where the fact changes or, if it has none that ever does, where it is visited.
    Breakpoint usualBreakpoint(const Key& key) {
        const Breakpoint onChange{Breakpoint::Kind::Change, key};
        return findHits(m_model.locator(), onChange).steps.empty()
                   ? Breakpoint{Breakpoint::Kind::Task, key}
                   : onChange;
    }

    void toggleBreakpoint(const Key& key) {
        m_model.change([&](Marks& marks) {
            const auto isHere = [&](const Breakpoint& other) {
                return other.where.scope == key.scope && other.where.name == key.name &&
                       (key.part.empty() || other.where.part == key.part);
            };
            if (std::erase_if(marks.breakpoints, isHere) == 0) {
                marks.breakpoints.push_back(usualBreakpoint(key));
            }
        });
    }

    void askForBreakpoint() {
        editBreakpoint(
            m_bench, m_model,
            {Breakpoint::Kind::Reaches, m_document.selection() ? m_model.targetKey() : Key()});
    }

    void toggleDescent() {
        m_model.change([](Marks& marks) {
            if (std::erase(marks.breakpoints, Breakpoint{Breakpoint::Kind::Descent}) == 0) {
                marks.breakpoints.push_back({Breakpoint::Kind::Descent});
            }
        });
    }

    void toggleWatch() {
        m_model.change([key = m_model.targetKey()](Marks& marks) {
            if (std::erase(marks.watches, key) == 0) {
                marks.watches.push_back(key);
            }
        });
        Docks::raise(*m_panel);
    }

    void toggleBookmark() {
        const Note bookmark{m_document.cursor(), {}, {}};
        const auto& notes = m_model.marks().notes;
        const auto found = std::ranges::find(notes, bookmark.step, &Note::step);
        if (found != notes.end() && !found->text.empty()) {
            // A single key press must not delete a note, so the note is opened instead.
            editNote(m_bench, m_model, bookmark);
            return;
        }
        m_model.change([&](Marks& marks) {
            if (std::erase(marks.notes, bookmark) == 0) {
                marks.notes.push_back(bookmark);
            }
        });
    }

    void goToBookmark(Heading heading) {
        std::vector<Moment> steps;
        for (const Note& note : m_model.marks().notes) {
            if (note.step && *note.step <= m_document.trace().end()) {
                steps.push_back(*note.step);
            }
        }
        if (steps.empty()) {
            m_bench.showStatus("There are no bookmarks. Ctrl+F2 sets one.");
            return;
        }
        std::ranges::sort(steps);
        m_document.seek(nearest(steps, m_document.cursor(), heading)
                            .value_or(heading == Heading::Forward ? steps.front() : steps.back()));
    }

    void takeMarks() {
        markTimeline();
        const bool hasAny = m_model.marks() != Marks() || !m_document.run()->options.pins.empty();
        if (hasAny && m_panel->parentWidget()->isHidden()) {
            Docks::raise(*m_panel);
        }
    }

    void markTimeline() {
        if (!m_document.hasRun()) {
            return;
        }
        const Theme& theme = m_document.theme();
        const Marks& marks = m_model.marks();
        std::vector<TimelinePanel::Mark> hits;
        for (std::size_t position = 0; const Breakpoint& breakpoint : marks.breakpoints) {
            const QString text = "Breakpoint: " + toQt(describe(m_model.locator(), breakpoint));
            Moment next = 0;
            for (std::uint32_t hit = 0; const Moment step : m_model.hits()[position++].steps) {
                if (++hit >= breakpoint.firstHit && breakpoint.enabled && step >= next) {
                    next = step + m_document.trace().end() / mostDots;
                    hits.push_back({step, step, theme.alarm.ink, text});
                }
            }
        }
        std::vector<TimelinePanel::Mark> notes;
        for (const Note& note : marks.notes) {
            if (note.step && *note.step <= m_document.trace().end()) {
                notes.push_back({*note.step, *note.step, theme.accent.ink,
                                 note.text.empty() ? "Bookmark" : "Note: " + toQt(note.text)});
            }
        }
        for (auto* list : {&hits, &notes}) {
            std::ranges::stable_sort(*list, {}, &TimelinePanel::Mark::first);
            m_bench.panels().timeline.setMarks(list == &hits ? "hits" : "notes", std::move(*list));
        }
    }

    /// Puts what is marked at the cursor before what the status line says anyway.
    void tellOfCursor() {
        const Moment cursor = m_document.cursor();
        const Marks& marks = m_model.marks();
        QString text;
        if (const auto halt = nextHalt(marks.breakpoints, m_model.hits(), std::max(cursor, 1U) - 1,
                                       Heading::Forward);
            halt && halt->step == cursor) {
            Breakpoint breakpoint = marks.breakpoints[halt->breakpoint];
            breakpoint.firstHit = 1;
            text = "Breakpoint: " + toQt(describe(m_model.locator(), breakpoint)) + " (hit " +
                   grouped(m_model.hits()[halt->breakpoint].countAt(cursor)) + ").  ";
        }
        for (const Note& note : marks.notes) {
            if (note.step == cursor && !note.text.empty()) {
                text += "Note: " + toQt(note.text).simplified() + "  ";
            }
        }
        if (!text.isEmpty()) {
            m_bench.showStatus(text + m_bench.statusBar()->currentMessage());
        }
    }

    Workbench& m_bench;
    MarksModel& m_model;
    Document& m_document;
    MarksPanel* m_panel;
    QList<QAction*> m_onTarget;
};

} // namespace

void addMarking(Workbench& bench, MarksModel& model) {
    new Marking(bench, model);
}

} // namespace fixscope

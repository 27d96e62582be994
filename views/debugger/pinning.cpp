#include "views/debugger/pinning.h"

#include "core/debug/narrator.h"
#include "core/support/error.h"
#include "views/debugger/prompts.h"
#include "views/widgets/text.h"

#include <QMenu>

namespace fixscope {
namespace {

/// An id for a pin on the cell: by its friendly name if that will do, since that outlasts an edit.
std::string pinIdOf(Locator& locator, CellId cell) {
    const History& history = locator.history();
    const Anchor anchor = history.trace().cells[cell].anchor;
    Key key = locator.keyOf(cell);
    key.context.clear();
    const auto isNamedWell = [&] {
        try {
            return CellName::parse(history.program(), key.text()).names(history.trace(), cell);
        } catch (const InputError&) {
            return false;
        }
    };
    if (!isNamedWell()) {
        key.name = history.program().id(anchor.operation);
    }
    return key.text();
}

class Pinning : public QObject {
public:
    Pinning(Workbench& bench, MarksModel& model, Comparing& comparing)
        : QObject(&bench), m_bench(bench), m_model(model), m_comparing(comparing),
          m_document(bench.document()) {
        using enum Workbench::Menu;
        bench.menu(Debug).addSeparator();
        m_pin = bench.addCommand(Debug, "Pin a Value…", QKeySequence("Ctrl+Shift+P"),
                                 [this] { ask(); });
        m_unpin = bench.addCommand(Debug, "Unpin All", {}, [this] { m_model.setPins({}); });
        bench.watch(m_job, "Solving without the pins");
        connect(&m_document, &Document::sessionOpened, this, &Pinning::takeSession);
        connect(&m_document, &Document::menuOpening, this, &Pinning::addToMenu);
        m_document.addDecorator([this](Row& row) {
            if (m_pinned.contains(row.operation)) {
                row.note = "pinned";
                row.noteIsLink = true;
                row.dot = row.dot.isValid() ? row.dot : m_document.theme().accent.ink;
            }
            if (m_changed.contains(row.operation)) {
                row.stripe = m_document.theme().accent.ink;
            }
        });
    }

private:
    /// Returns the pins in force, except those on the cell.
    std::vector<std::string> pinsBesides(CellId cell) const {
        std::vector<std::string> pins = m_document.run()->options.pins;
        std::erase_if(pins, [&](const std::string& pin) {
            try {
                return Pin::parse(m_document.program(), pin).cell.names(m_document.trace(), cell);
            } catch (const InputError&) {
                return false;
            }
        });
        return pins;
    }

    void addToMenu(QMenu& menu) {
        const CellId cell = m_document.selection() ? m_document.subject() : CellId();
        if (!cell) {
            return;
        }
        menu.addAction(m_pin);
        if (std::ranges::binary_search(m_document.trace().pinned, cell)) {
            menu.addAction("Unpin", this,
                           [this, pins = pinsBesides(cell)] { m_model.setPins(pins); });
        }
    }

    void ask() {
        const CellId cell = m_document.subject();
        if (!cell || m_document.trace().cells[cell].anchor.edge()) {
            m_bench.showStatus("Select a value or a block that has a fact first.");
            return;
        }
        const History& history = m_document.history();
        const Domain& domain = *history.trace().cells[cell].domain;
        const QString question = "What if " + toQt(Narrator(history).name(cell)) +
                                 " were this? It is held there, and the run is solved again.";
        askForLine(
            m_bench, "Pin", question,
            toQt(domain.text(history.valueAt(cell, m_document.cursor()), ValueStyle::printed())),
            valuesOnOffer(history, {&cell, 1}),
            [this, id = pinIdOf(m_model.locator(), cell),
             others = pinsBesides(cell)](const QString& value) {
                std::vector<std::string> pins = others;
                pins.push_back(id + '=' + value.trimmed().toStdString());
                m_model.setPins(pins);
            });
    }

    void takeSession(const Session& session, Document::Place place) {
        const std::shared_ptr<const Run> run = m_document.run();
        m_job.cancel();
        m_changed.clear();
        m_pinned.clear();
        for (const CellId cell : run->trace.pinned) {
            m_pinned.insert(run->trace.cells[cell].anchor.operation);
        }
        m_unpin->setEnabled(!run->options.pins.empty());
        if (place == Document::Place::Kept && !session.marks.idlePins.empty()) {
            m_bench.showBanner("detached pins", "These pins no longer fit the module, and are "
                                                "detached: " +
                                                    joined(session.marks.idlePins) + '.');
        }
        if (run->options.pins.empty()) {
            return;
        }
        showPins({});
        if (run->isRecorded) {
            return;
        }
        m_job.start(run->input->path, [this, run](const std::stop_token& stop) -> Job::Delivery {
            RunOptions options = run->options;
            options.pins.clear();
            options.choices.clear();
            const auto free = solveAgain(*run, options, stop);
            const Comparison comparison(run->history, free->history);
            std::size_t others = 0;
            for (const Difference& difference : comparison.differences()) {
                others +=
                    std::ranges::binary_search(run->trace.pinned, difference.cells.left) ? 0 : 1;
            }
            return [this, others, changed = differingOperations(comparison, *run, Side::Left)] {
                m_changed = changed;
                showPins(others == 0 ? " No other fact changes."
                                     : " That changes " + counted(others, "other fact") +
                                           ", marked with a stripe.");
                emit m_document.lookChanged();
            };
        });
    }

    void showPins(const QString& effect) {
        m_bench.showBanner(
            "pins", "Pinned: " + joined(m_document.run()->options.pins) + '.' + effect, false,
            {{"Compare", [this] { m_comparing.compareWithoutPins(); }},
             {"Unpin", [this] { m_model.setPins({}); }}});
    }

    Workbench& m_bench;
    MarksModel& m_model;
    Comparing& m_comparing;
    Document& m_document;
    QAction* m_pin = nullptr;
    QAction* m_unpin = nullptr;
    std::set<OperationId> m_pinned;
    std::set<OperationId> m_changed;
    Job m_job;
};

} // namespace

void addPinning(Workbench& bench, MarksModel& model, Comparing& comparing) {
    new Pinning(bench, model, comparing);
}

} // namespace fixscope

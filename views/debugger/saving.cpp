#include "core/open/open.h"
#include "core/storage/sqlite/session_file.h"
#include "views/debugger/comparing.h"
#include "views/debugger/feature.h"
#include "views/debugger/marks_model.h"
#include "views/shell/autosave.h"
#include "views/shell/dialogs.h"
#include "views/source/edited_texts.h"
#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QEventLoop>
#include <QLabel>
#include <QMenu>
#include <QStatusBar>
#include <QTimer>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fixscope {
namespace {

constexpr int autosaveMilliseconds = 1000;
/// The entry of an autosaved session's view that holds the editor's unsaved texts.
constexpr const char* editsEntry = "unsaved edits";

/// What a user would be sorry to lose. The cursor and the view are saved too, but are not work.
struct Work {
    Marks marks;
    std::vector<std::string> pins;

    bool operator==(const Work&) const = default;
};

/// The revision of each file as this window last knew it. A save in the background keeps it up to
/// date even if nobody waits for the result.
struct Revisions {
    std::mutex mutex;
    std::map<QString, std::string> byPath;
};

class Saving : public QObject {
public:
    Saving(Workbench& bench, MarksModel& model, Comparing& comparing, EditedTexts& texts)
        : QObject(&bench), m_bench(bench), m_model(model), m_comparing(comparing), m_texts(texts),
          m_document(bench.document()), m_state(makeLabel({}, "muted")),
          m_autosave(bench, "fixscope") {
        constexpr auto file = Workbench::Menu::File;
        bench.menu(file).addSeparator();
        bench.addCommand(file, "&Save Session", QKeySequence("Ctrl+Shift+S"), [this] { save(); });
        bench.addCommand(file, "Save Session &As…", {}, [this] { saveAs(); });
        m_state->setAccessibleName("Session");
        bench.statusBar()->addPermanentWidget(m_state);
        bench.watch(m_job, "Saving");
        bench.addGuard([this] { return mayLeave(); });
        connect(&m_document, &Document::sessionOpened, this, &Saving::takeSession);
        connect(&model, &MarksModel::changed, this, &Saving::takeWork);
        connect(&texts, &EditedTexts::changed, this, &Saving::takeWork);
        m_pause.setSingleShot(true);
        m_pause.setInterval(autosaveMilliseconds);
        connect(&m_pause, &QTimer::timeout, this, [this] {
            m_autosave.write([session = gather({{editsEntry, m_texts.unsavedEdits()}})](
                                 const std::string& path) { saveSession(session(), path); },
                             title());
        });
        m_autosave.offerOrphans(
            [this](const QString& orphan) { m_bench.openPath(m_restoring = orphan); });
    }

    ~Saving() override {
        if (m_wasLetGo) {
            m_autosave.discard();
        }
    }

private:
    Work work() const { return {m_model.marks(), m_document.run()->options.pins}; }
    QString title() const {
        return QFileInfo(m_path.isEmpty() ? toQt(m_document.run()->input->path) : m_path)
            .fileName();
    }

    /// Captures the present state. The function that it returns does the slow part of making a
    /// session, and may run in the background.
    std::function<Session()> gather(std::map<std::string, std::string> view = {}) {
        Session session{{m_document.run()}, m_document.cursor(), m_model.marks(), std::move(view)};
        if (m_comparing.second()) {
            session.runs.push_back(m_comparing.second());
        }
        emit m_bench.savingView(session.view);
        return [session, writePlace = m_document.placeWriter()] {
            Session whole = session;
            writePlace(whole);
            return whole;
        };
    }

    void takeSession(const Session& session, Document::Place place) {
        if (place == Document::Place::Fresh) {
            m_pause.stop();
            m_autosave.discard();
            const QString restored = std::exchange(m_restoring, {});
            const bool isRestored = !restored.isEmpty() && !session.revision.empty() &&
                                    m_bench.request().path == restored;
            m_path = session.revision.empty() || isRestored || m_bench.request().path == "-"
                         ? QString()
                         : QFileInfo(m_bench.request().path).absoluteFilePath();
            m_saved = isRestored ? Work() : work();
            m_revisions = std::make_shared<Revisions>();
            m_revisions->byPath[m_path] = session.revision;
            if (isRestored) {
                m_autosave.adopt(restored);
                if (session.view.contains(editsEntry)) {
                    m_texts.restore(session.view.at(editsEntry));
                }
            }
            if (!m_autosave.claim(m_path)) {
                m_bench.showBanner("claim", "This session is open in another window too. Neither "
                                            "will save over the other without asking.");
            }
        }
        offerScript();
    }

    void takeWork() {
        if (!m_document.hasRun()) {
            return;
        }
        m_wasLetGo = false;
        const bool isSaved = work() == m_saved;
        m_state->setText(!isSaved ? "Session not saved" : m_path.isEmpty() ? "" : "Session saved");
        if (isSaved && !m_texts.hasUnsavedEdits()) {
            m_pause.stop();
            m_autosave.discard();
        } else if (!m_pause.isActive()) {
            m_pause.start();
        }
    }

    void offerScript() {
        const auto run = m_document.run();
        if (!run->isRecorded || run->options.script.empty()) {
            return;
        }
        const auto trust = [this, run] {
            m_document.load(run->options.analysis, Document::Place::Kept,
                            [run](const std::stop_token& stop) {
                                return Session{{solveWithScript(*run, stop)}};
                            });
        };
        m_bench.showBanner(
            "script",
            "These steps were recorded from the script " + toQt(run->options.analysis) +
                ", which has not been run. Run it only if you trust where it came from.",
            false, {{"Run the script", trust}});
    }

    bool save() { return m_path.isEmpty() ? saveAs() : saveTo(m_path, false); }

    bool saveAs() {
        const QString path =
            askWhereToSave(m_bench, "Save Session",
                           m_path.isEmpty() ? moduleNameWith(m_bench, "fixscope") : m_path,
                           {"Fixscope sessions (*.fixscope)"});
        return !path.isEmpty() && saveTo(QFileInfo(path).absoluteFilePath(), false);
    }

    /// Begins to save. Unless `overwrites`, what another window has saved there since is kept.
    bool saveTo(const QString& path, bool overwrites) {
        // The session that is open is no input here, since saving it again is the point.
        const OutputPolicy policy = outputPolicyFor(*m_document.run(), {});
        m_job.start(path.toStdString(),
                    [this, path, overwrites, policy, session = gather(), saved = work(),
                     revisions = m_revisions](const std::stop_token&) -> Job::Delivery {
                        const std::scoped_lock turn(revisions->mutex);
                        const auto known = revisions->byPath.find(path);
                        const auto expected = overwrites || known == revisions->byPath.end()
                                                  ? std::nullopt
                                                  : std::optional(known->second);
                        const Session whole = session();
                        try {
                            revisions->byPath[path] =
                                saveSession(whole, path.toStdString(), expected, policy);
                        } catch (const InputError& error) {
                            const bool isConflict =
                                dynamic_cast<const SaveConflict*>(&error) != nullptr;
                            return [=, this, message = toQt(error.describe(path.toStdString()))] {
                                tellFailure(message, path, isConflict);
                            };
                        }
                        return [=, this, files = filesIn(whole)] {
                            // Another file may have been opened meanwhile.
                            if (revisions == m_revisions) {
                                takeSaved(path, saved, files);
                            }
                        };
                    });
        return true;
    }

    void takeSaved(const QString& path, const Work& saved, const std::vector<std::string>& files) {
        if (std::exchange(m_path, path) != path) {
            m_autosave.claim(path);
        }
        m_saved = saved;
        const QString held = toQt(fmt::format("{}", fmt::join(files, ", ")));
        // What the user did not open themselves is worth more than the status line, but only once.
        const bool isNews = files.size() > 1 && std::exchange(m_filesTold, held) != held;
        m_bench.showBanner(
            "save",
            isNews ? "Whoever you send this session to can read the files that it holds: " + held
                   : "");
        m_bench.showStatus("Saved " + path + ", which holds " + held);
        emit m_bench.fileSaved(path);
        takeWork();
    }

    void tellFailure(const QString& message, const QString& path, bool isConflict) {
        Workbench::Actions actions{{"Save As…", [this] { saveAs(); }}};
        if (isConflict) {
            actions.emplace_back("Overwrite", [this, path] { saveTo(path, true); });
        }
        m_bench.showBanner("save", message + ". Your work is still here.", true, actions);
    }

    void finishSaving() {
        QEventLoop loop;
        connect(&m_job, &Job::runningChanged, &loop, &QEventLoop::quit);
        while (m_job.isRunning()) {
            loop.exec(QEventLoop::ExcludeUserInputEvents);
        }
    }

    /// Breakpoints are quickly set again, so they are worth a question only in a saved session.
    bool mayLeave() {
        finishSaving();
        const auto hasUnsaved = [this] {
            return m_document.hasRun() &&
                   (m_path.isEmpty() ? work().marks.notes != m_saved.marks.notes
                                     : work() != m_saved);
        };
        if (hasUnsaved()) {
            const auto answer = askWhetherToSave(m_bench, "Save your notes and marks on " +
                                                              title() + " as a session?");
            if (answer == QMessageBox::Save && save()) {
                finishSaving();
            }
            if (answer != QMessageBox::Discard && hasUnsaved()) {
                return false;
            }
        }
        m_wasLetGo = true;
        return true;
    }

    Workbench& m_bench;
    MarksModel& m_model;
    Comparing& m_comparing;
    EditedTexts& m_texts;
    Document& m_document;
    QLabel* m_state;
    QString m_path;
    /// The autosaved copy that is being opened.
    QString m_restoring;
    QString m_filesTold;
    Work m_saved;
    std::shared_ptr<Revisions> m_revisions;
    bool m_wasLetGo = false;

    QTimer m_pause;
    Autosave m_autosave;
    Job m_job;
};

} // namespace

void addSaving(Workbench& bench, MarksModel& model, Comparing& comparing, EditedTexts& texts) {
    new Saving(bench, model, comparing, texts);
}

} // namespace fixscope

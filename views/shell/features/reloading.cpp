// Keeps what is open in step with the files that it was read from.

#include "views/shell/features/features.h"
#include "views/shell/file_watcher.h"
#include "views/widgets/text.h"

#include <QAction>

namespace fixscope {
namespace {

class Reloading : public QObject {
public:
    explicit Reloading(Workbench& bench)
        : QObject(&bench), m_bench(bench), m_document(bench.document()),
          m_command(bench.addCommand(Workbench::Menu::File, "Re&load", QKeySequence("Ctrl+R"),
                                     [&bench] { bench.reload(); })),
          m_watcher([this] { reload(); }, [this](const QString& path) { tellVanished(path); }) {
        connect(&m_document, &Document::loadingStarted, this,
                [this](const std::string& file, Document::Place place) {
                    if (place == Document::Place::Fresh || toQt(file) != m_path) {
                        m_watcher.expect(toQt(file));
                    }
                });
        connect(&m_document, &Document::runChanged, this, &Reloading::takeRun);
        connect(
            &m_document.job(), &Job::runningChanged, this,
            [this] {
                if (m_isDue) {
                    reload();
                }
            },
            Qt::QueuedConnection);
        // With nothing else open, a file that has a fault opens as soon as that is mended.
        connect(&bench, &Workbench::openingFailed, this, [this] {
            if (!m_document.hasRun()) {
                m_failed = m_bench.request();
                m_watcher.watch({m_failed.path});
            }
        });
    }

private:
    void takeRun() {
        const Run& run = *m_document.run();
        m_isDue = m_isDue && m_path == toQt(run.input->path);
        m_path = toQt(run.input->path);
        // A recorded run has its own copy of the module, whatever is on this disk.
        QStringList paths;
        if (!run.isRecorded) {
            paths << m_path;
            for (const auto& [path, text] : run.program->includes) {
                paths << toQt(path);
            }
        }
        m_watcher.watch(paths);
        m_command->setEnabled(!run.isRecorded && isOnDisk(m_path));
    }

    /// What the user started goes first.
    void reload() {
        m_isDue = m_document.job().isRunning();
        if (!m_isDue) {
            m_document.hasRun() ? m_bench.reload() : m_bench.open(m_failed);
        }
    }

    void tellVanished(const QString& path) {
        if (m_document.hasRun()) {
            m_bench.showBanner("vanished",
                               path + " is no longer on disk. This is what it last held.");
        }
    }

    Workbench& m_bench;
    Document& m_document;
    QAction* m_command;
    FileWatcher m_watcher;
    QString m_path;
    Workbench::Request m_failed;
    bool m_isDue = false;
};

} // namespace

void addReloading(Workbench& bench) {
    new Reloading(bench);
}

} // namespace fixscope

// Running a user's script on what is open, and again each time it is saved.

#include "views/shell/dialogs.h"
#include "views/shell/features/features.h"
#include "views/shell/file_watcher.h"
#include "views/shell/user_files.h"
#include "views/teaching/feature.h"
#include "views/widgets/text.h"

#include <QDir>
#include <QMenu>

namespace fixscope {
namespace {

class Scripts : public QObject {
public:
    explicit Scripts(Workbench& bench)
        : QObject(&bench), m_bench(bench), m_document(bench.document()),
          m_watcher([this] { run(m_script); }) {
        bench.menu(Workbench::Menu::Run).addSeparator();
        QMenu* menu = bench.menu(Workbench::Menu::Run).addMenu("Script");
        menu->addAction("Open Script…", this, [&bench] {
            const QString path = askWhichFile(bench, "Open Script", "Scripts (*.js)");
            if (!path.isEmpty()) {
                bench.openPath(path);
            }
        });
        m_copy = menu->addAction("Edit a Copy of This Script…", this, [this] {
            openCopy(m_bench, toQt(m_document.run()->options.analysis));
        });
        m_copy->setEnabled(false);
        menu->addSection("Examples");
        for (const QFileInfo& example : QDir(":/scripts").entryInfoList({"*.js"})) {
            menu->addAction(example.fileName(), this,
                            [this, path = example.filePath()] { run(path); });
        }
        bench.addOpener([this](const QString& path) {
            if (path.endsWith(".js")) {
                run(path);
            }
            return path.endsWith(".js");
        });
        connect(&m_document, &Document::runChanged, this, [this] {
            // A session may name a script on this disk, but only the user may choose to run one.
            const Run& run = *m_document.run();
            const QString script =
                run.options.namesScript() && !run.isRecorded ? toQt(run.options.analysis) : "";
            watch(script);
            m_copy->setEnabled(QFileInfo(script).isFile());
        });
        connect(&bench, &Workbench::openingFailed, this, [this] {
            // If the script that came with the file has an error, nothing opens until that is
            // mended.
            if (!m_document.hasRun() && m_bench.request().options.namesScript()) {
                m_failed = m_bench.request();
                watch(toQt(m_failed.options.analysis));
            }
        });
    }

private:
    void watch(const QString& script) {
        m_script = script;
        m_watcher.watch({script});
    }

    void run(const QString& script) {
        // From now, so that saving a script which fails tries it again.
        watch(script);
        RunOptions options = m_document.hasRun() ? m_document.run()->options : m_failed.options;
        if (options.analysis != script.toStdString()) {
            options.rules = "default";
            options.pins.clear();
        }
        options.analysis = script.toStdString();
        options.script = script.startsWith(':') ? readText(script) : "";
        options.choices.clear();
        if (m_document.hasRun()) {
            m_document.setOptions(options);
        } else if (!m_failed.path.isEmpty()) {
            m_bench.open({m_failed.path, m_failed.read, options});
        } else {
            openBuiltIn(m_bench, ":/examples/live-variables.bril", options);
        }
    }

    Workbench& m_bench;
    Document& m_document;
    FileWatcher m_watcher;
    QAction* m_copy;
    QString m_script;
    Workbench::Request m_failed;
};

} // namespace

void addScripts(Workbench& bench) {
    new Scripts(bench);
}

} // namespace fixscope

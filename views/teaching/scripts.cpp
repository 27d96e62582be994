// Running a user's script on what is open, and again each time it is saved.

#include "views/features/features.h"
#include "views/teaching/feature.h"
#include "views/teaching/user_files.h"
#include "views/text.h"

#include <QFileDialog>
#include <QMenu>
#include <QRegularExpression>

namespace fixscope {
namespace {

class Scripts : public QObject {
public:
    explicit Scripts(Workbench& bench)
        : QObject(&bench), m_bench(bench), m_document(bench.document()),
          m_watcher([this] { run(m_watcher.path()); }) {
        QMenu* menu = bench.menu(Workbench::Menu::Run).addMenu("Script");
        menu->addAction("Open Script…", this, [&bench] {
            const QString path =
                QFileDialog::getOpenFileName(&bench, "Open Script", {}, "Scripts (*.js)");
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
            m_watcher.watch(script);
            m_copy->setEnabled(QFileInfo(script).isFile());
            m_module.clear();
        });
        connect(&bench, &Workbench::errorShown, this, &Scripts::watchFailedStart);
    }

private:
    void run(const QString& script) {
        // From now, so that saving a script which fails tries it again.
        m_watcher.watch(script);
        RunOptions options = m_document.hasRun() ? m_document.run()->options : RunOptions();
        if (options.analysis != script.toStdString()) {
            options.rules = "default";
            options.pins.clear();
        }
        options.analysis = script.toStdString();
        options.script = script.startsWith(':') ? readText(script) : "";
        options.choices.clear();
        if (m_document.hasRun()) {
            m_document.setOptions(options);
        } else if (!m_module.isEmpty()) {
            m_document.open(m_module.toStdString(), {}, options);
        } else {
            openBuiltIn(m_bench, ":/examples/live-variables.bril", options);
        }
    }

    /// If the script given on the command line has an error, nothing opens until that is mended.
    void watchFailedStart(const QString& error) {
        const auto match = QRegularExpression(R"(^(.*?\.js):\d+:\d+: error: )").match(error);
        if (!m_document.hasRun() && m_watcher.path().isEmpty() && match.hasMatch()) {
            m_module = m_bench.openedPath();
            m_watcher.watch(match.captured(1));
        }
    }

    Workbench& m_bench;
    Document& m_document;
    SaveWatcher m_watcher;
    QAction* m_copy;
    QString m_module;
};

} // namespace

void addScripts(Workbench& bench) {
    new Scripts(bench);
}

} // namespace fixscope

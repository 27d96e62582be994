#include "views/source/feature.h"

#include "core/formats/shader/read.h"
#include "views/source/fold_dialog.h"
#include "views/source/shader_settings.h"
#include "views/source/source_panel.h"
#include "views/text.h"
#include "views/widgets.h"

#include <QAction>
#include <QDialog>
#include <QDockWidget>
#include <QFileInfo>
#include <QFileSystemWatcher>
#include <QToolButton>
#include <QVBoxLayout>

namespace fixscope {
namespace {

/// An editor may write a file in several goes.
constexpr int includeSettlingMilliseconds = 150;
constexpr qint64 longestShader = 1 << 22;

/// A source that does not compile has no run, and so no panel to hold its settings.
class FailedShader : public QObject {
public:
    explicit FailedShader(Workbench& bench) : QObject(&bench), m_bench(bench) {
        connect(&bench, &Workbench::errorShown, this, &FailedShader::offerSettings);
    }

private:
    void offerSettings(const QString& error) {
        const QString path = m_bench.openedPath();
        const Document& document = m_bench.document();
        QFile file(path);
        if ((document.hasRun() && toQt(document.run()->input->path) == path) ||
            !QFileInfo(file).isFile() || !file.open(QIODevice::ReadOnly) ||
            !shader::recognises(file.read(longestShader).toStdString())) {
            return;
        }
        if (std::exchange(m_path, path) != path) {
            m_options = {};
        }
        m_bench.showBanner("error", error, true,
                           {{"Settings…", [this] { ask(); }}, {"Try again", [this] { open(); }}});
    }

    void ask() {
        auto* dialog = new QDialog(&m_bench);
        dialog->setAttribute(Qt::WA_DeleteOnClose);
        dialog->setWindowTitle("Shader Settings");
        dialog->setMinimumWidth(m_bench.document().theme().px(420));
        auto* settings = new ShaderSettings;
        settings->present(true, m_options, nullptr, {});
        auto* column = new QVBoxLayout(dialog);
        column->addWidget(settings);
        column->addWidget(makeButton("Open", "primary",
                                     [this, dialog, settings] {
                                         m_options = settings->readOptions();
                                         dialog->close();
                                         open();
                                     }),
                          0, Qt::AlignRight);
        dialog->show();
    }

    void open() {
        m_bench.openPath(m_path,
                         [this] { m_bench.document().open(m_path.toStdString(), m_options); });
    }

    Workbench& m_bench;
    QString m_path;
    ReadOptions m_options;
};

void reloadWhenIncludesChange(Workbench& bench) {
    auto* watcher = new QFileSystemWatcher(&bench);
    auto* settling = new QTimer(watcher);
    settling->setSingleShot(true);
    settling->setInterval(includeSettlingMilliseconds);
    const auto watchIncludes = [&bench, watcher] {
        if (!watcher->files().isEmpty()) {
            watcher->removePaths(watcher->files());
        }
        const Run& run = *bench.document().run();
        for (const auto& [path, text] : run.program->includes) {
            if (toQt(run.input->path) == bench.openedPath() && QFileInfo::exists(toQt(path))) {
                watcher->addPath(toQt(path));
            }
        }
    };
    QObject::connect(watcher, &QFileSystemWatcher::fileChanged, settling,
                     qOverload<>(&QTimer::start));
    QObject::connect(settling, &QTimer::timeout, watcher, [&bench, watchIncludes] {
        // A watch ends when its file is replaced.
        watchIncludes();
        bench.reload();
    });
    QObject::connect(&bench.document(), &Document::runChanged, watcher, watchIncludes);
}

} // namespace

void addSource(Workbench& bench) {
    auto* drafts = new Drafts(bench);
    auto* panel = new SourcePanel(bench, *drafts);
    // The editor must go before the texts that it shows.
    drafts->setParent(panel);
    QObject::connect(&bench.addPanel(panel, Workbench::Side::LeftTab),
                     &QDockWidget::visibilityChanged, panel, &SourcePanel::setInSight);
    new FailedShader(bench);
    reloadWhenIncludesChange(bench);

    // The key is only named here. Drafts takes it while there is something to save.
    QAction* save = bench.addCommand(
        Workbench::Menu::File, "Save &Text\tCtrl+S", {}, [drafts] { drafts->save(); },
        Workbench::Need::Nothing);
    save->setEnabled(false);
    QObject::connect(drafts, &Drafts::changed, save,
                     [save, drafts] { save->setEnabled(drafts->isModified()); });

    auto* job = new Job;
    job->setParent(&bench);
    bench.watch(*job, "Folding");
    QAction* fold = bench.addCommand(Workbench::Menu::Run, "F&old Constants…", {},
                                     [&bench, job] { showFolding(bench, *job); });
    QObject::connect(&bench.document(), &Document::runChanged, fold, [&bench, fold] {
        fold->setEnabled(bench.document().program().format() == "spirv");
    });
}

} // namespace fixscope

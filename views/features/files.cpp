#include "views/features/features.h"
#include "views/start_page.h"
#include "views/text.h"

#include <QClipboard>
#include <QDropEvent>
#include <QFileDialog>
#include <QFileSystemWatcher>
#include <QGuiApplication>
#include <QMenu>
#include <QMimeData>
#include <QSettings>
#include <QSplitter>
#include <QTimer>
#include <QVBoxLayout>

namespace fixscope {
namespace {

constexpr qsizetype recentFilesKept = 9;
/// A compiler may write a file in several goes, or remove it and write another.
constexpr int settlingMilliseconds = 150;

QByteArray builtInFile(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

class Files : public QObject {
public:
    explicit Files(Workbench& bench)
        : QObject(&bench), m_bench(bench), m_document(bench.document()),
          m_page(new StartPage(m_document, [this] { choose(); })) {
        using enum Workbench::Menu;
        bench.centre().addWidget(m_page, 1);
        bench.addCommand(
            File, "&Open…", QKeySequence::Open, [this] { choose(); }, Workbench::Need::Nothing);
        m_recent = bench.menu(File).addMenu("Open &Recent");
        addExamples(*bench.menu(File).addMenu("Open &Example"));
        bench.addCommand(
            File, "Open from &Clipboard", QKeySequence::Paste,
            [this] { openData(QGuiApplication::clipboard()->mimeData()); },
            Workbench::Need::Nothing);
        m_reload =
            bench.addCommand(File, "Re&load", QKeySequence("Ctrl+R"), [this] { m_bench.reload(); });
        refreshRecent();
        bench.setAcceptDrops(true);
        bench.installEventFilter(this);

        m_settling.setSingleShot(true);
        m_settling.setInterval(settlingMilliseconds);
        // The folder is watched too, since a watch on a file ends when it is replaced.
        connect(&m_watcher, &QFileSystemWatcher::fileChanged, &m_settling,
                qOverload<>(&QTimer::start));
        connect(&m_watcher, &QFileSystemWatcher::directoryChanged, &m_settling,
                qOverload<>(&QTimer::start));
        connect(&m_settling, &QTimer::timeout, this, &Files::reloadIfChanged);
        connect(&m_document, &Document::runChanged, this, &Files::takeRun);
    }

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        if (event->type() != QEvent::DragEnter && event->type() != QEvent::Drop) {
            return false;
        }
        auto* drop = static_cast<QDropEvent*>(event);
        drop->setDropAction(Qt::CopyAction);
        drop->setAccepted(drop->mimeData()->hasUrls() || drop->mimeData()->hasText());
        if (event->type() == QEvent::Drop) {
            openData(drop->mimeData());
        }
        return true;
    }

private:
    using Stamp = std::pair<QDateTime, qint64>;

    void choose() {
        const QString path = QFileDialog::getOpenFileName(&m_bench, "Open",
                                                          QFileInfo(recentFiles().value(0)).path());
        if (!path.isEmpty()) {
            m_bench.openPath(path);
        }
    }

    void openData(const QMimeData* data) {
        if (data != nullptr && data->hasUrls() && data->urls().value(0).isLocalFile()) {
            m_bench.openPath(data->urls().front().toLocalFile());
        } else if (data != nullptr && data->hasText() && m_bench.mayLeave()) {
            const Input input{data->text().toStdString(), "<pasted>", {}};
            m_document.load(
                input.path, Document::Place::Fresh,
                [input](const std::stop_token& stop) { return openInput(input, {}, stop); });
        }
    }

    void addExamples(QMenu& menu) {
        std::vector<StartPage::Card> cards;
        for (const QString& line :
             QString(builtInFile(":/examples/index.tsv")).split('\n', Qt::SkipEmptyParts)) {
            const QStringList fields = line.split('\t');
            const auto open = [this, fields] {
                if (m_bench.mayLeave()) {
                    openBuiltIn(m_bench, ":/examples/" + fields[0],
                                {fields[1].toStdString(), fields[2].toStdString()});
                }
            };
            cards.push_back({fields[4], fields[5], fields[3], open});
            menu.addAction(fields[4], this, open);
        }
        m_page->setSection("Examples", cards);
    }

    QStringList recentFiles() const { return m_bench.settings().value("recent").toStringList(); }

    void refreshRecent() {
        m_recent->clear();
        std::vector<StartPage::Card> cards;
        for (const QString& path : recentFiles()) {
            const auto open = [this, path] { m_bench.openPath(path); };
            cards.push_back({QFileInfo(path).fileName(), QFileInfo(path).path(), {}, open});
            m_recent->addAction(plainCaption(path), this, open);
        }
        m_recent->setEnabled(!cards.empty());
        cards.resize(std::min<std::size_t>(cards.size(), 3));
        m_page->setSection("Recent", cards);
    }

    void takeRun(Document::Place place) {
        m_page->hide();
        m_bench.stage().show();
        const QString path = toQt(m_document.run()->input->path);
        m_bench.setWindowTitle(QFileInfo(path).fileName() + " – Fixscope");
        if (place == Document::Place::Fresh && !path.startsWith(':') &&
            QFileInfo::exists(m_bench.openedPath())) {
            QStringList recent = recentFiles();
            recent.prepend(QFileInfo(m_bench.openedPath()).absoluteFilePath());
            recent.removeDuplicates();
            m_bench.settings().setValue("recent", recent.mid(0, recentFilesKept));
            refreshRecent();
        }
        // A recorded run has its own copy of the module, whatever is on this disk.
        const bool isOnDisk =
            !m_document.run()->isRecorded && !path.startsWith(':') && QFileInfo(path).isFile();
        m_reload->setEnabled(isOnDisk);
        if (const QStringList watched = m_watcher.files() + m_watcher.directories();
            !watched.isEmpty()) {
            m_watcher.removePaths(watched);
        }
        if (m_watched != path || place == Document::Place::Fresh) {
            m_stamp = stampOf(path);
        }
        m_watched = isOnDisk ? path : QString();
        if (isOnDisk) {
            m_watcher.addPaths({path, QFileInfo(path).absolutePath()});
            m_settling.start();
        }
    }

    static Stamp stampOf(const QString& path) {
        const QFileInfo file(path);
        return {file.lastModified(), file.size()};
    }

    void reloadIfChanged() {
        if (m_watched.isEmpty() || !QFileInfo::exists(m_watched)) {
            return;
        }
        if (m_document.job().isRunning()) {
            m_settling.start();
            return;
        }
        m_watcher.addPath(m_watched);
        if (const Stamp stamp = stampOf(m_watched); std::exchange(m_stamp, stamp) != stamp) {
            m_bench.reload();
        }
    }

    Workbench& m_bench;
    Document& m_document;
    StartPage* m_page;
    QMenu* m_recent = nullptr;
    QAction* m_reload = nullptr;
    QFileSystemWatcher m_watcher;
    QTimer m_settling;
    QString m_watched;
    Stamp m_stamp;
};

} // namespace

void addFiles(Workbench& bench) {
    new Files(bench);
}

void openBuiltIn(Workbench& bench, const QString& path, const RunOptions& options) {
    const Input input{builtInFile(path).toStdString(), path.toStdString(), {}};
    bench.document().load(input.path, Document::Place::Fresh, [=](const std::stop_token& stop) {
        Session session = openInput(input, options, stop);
        session.cursor = 0;
        return session;
    });
}

} // namespace fixscope

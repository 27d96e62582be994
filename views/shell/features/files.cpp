#include "core/open/open.h"
#include "views/shell/dialogs.h"
#include "views/shell/features/features.h"
#include "views/shell/file_watcher.h"
#include "views/shell/start_page.h"
#include "views/shell/user_files.h"
#include "views/widgets/text.h"

#include <QClipboard>
#include <QDropEvent>
#include <QFileInfo>
#include <QGuiApplication>
#include <QMenu>
#include <QMimeData>
#include <QSettings>
#include <QSplitter>
#include <QVBoxLayout>

namespace fixscope {
namespace {

constexpr qsizetype recentFilesKept = 9;

class Files : public QObject {
public:
    explicit Files(Workbench& bench)
        : QObject(&bench), m_bench(bench), m_document(bench.document()),
          m_page(&bench.panels().startPage) {
        using enum Workbench::Menu;
        m_page->chooseFile = [this] { choose(); };
        bench.addCommand(
            File, "&Open…", QKeySequence::Open, [this] { choose(); }, Workbench::Need::Nothing);
        m_recent = bench.menu(File).addMenu("Open &Recent");
        addExamples(*bench.menu(File).addMenu("Open &Example"));
        bench.addCommand(
            File, "Open from &Clipboard", QKeySequence::Paste,
            [this] { openData(QGuiApplication::clipboard()->mimeData()); },
            Workbench::Need::Nothing);
        refreshRecent();
        bench.setAcceptDrops(true);
        bench.installEventFilter(this);
        connect(&m_document, &Document::runChanged, this, &Files::takeRun);
        connect(&bench, &Workbench::fileSaved, this, &Files::remember);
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
    void choose() {
        const QString path = askWhichFile(m_bench, "Open");
        if (!path.isEmpty()) {
            m_bench.openPath(path);
        }
    }

    void openData(const QMimeData* data) {
        if (data != nullptr && data->hasUrls() && data->urls().value(0).isLocalFile()) {
            m_bench.openPath(data->urls().front().toLocalFile());
        } else if (data != nullptr && data->hasText() && m_bench.mayLeave()) {
            const Input input{data->text().toStdString(), "<pasted>", {}};
            m_document.load(input.path, Document::Place::Fresh,
                            [input](const std::stop_token& stop) {
                                return openInput(input, {.prefersLeading = true}, stop);
                            });
        }
    }

    void addExamples(QMenu& menu) {
        std::vector<StartPage::Card> cards;
        for (const QString& line :
             toQt(readText(":/examples/index.tsv")).split('\n', Qt::SkipEmptyParts)) {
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
        const QString opened = m_bench.request().path;
        const bool isFresh = place == Document::Place::Fresh;
        if (std::exchange(m_titled, path) != path || isFresh) {
            const bool isRecording = m_document.run()->isRecorded && isOnDisk(opened);
            // Qt puts the mark of unsaved edits in place of [*], and shows a pair of them as one.
            m_bench.setWindowTitle(
                QFileInfo(isRecording ? opened : path).fileName().replace("[*]", "[*][*]") +
                "[*] – Fixscope");
        }
        if (isFresh && !path.startsWith(':') && QFileInfo::exists(opened)) {
            remember(opened);
        }
    }

    void remember(const QString& path) {
        QStringList recent = recentFiles();
        recent.prepend(QFileInfo(path).absoluteFilePath());
        recent.removeDuplicates();
        m_bench.settings().setValue("recent", recent.mid(0, recentFilesKept));
        refreshRecent();
    }

    Workbench& m_bench;
    Document& m_document;
    StartPage* m_page;
    QMenu* m_recent = nullptr;
    /// The path of the module that the title was made for.
    QString m_titled;
};

} // namespace

void addFiles(Workbench& bench) {
    new Files(bench);
}

void openBuiltIn(Workbench& bench, const QString& path, const RunOptions& options) {
    const Input input{readText(path), path.toStdString(), {}};
    bench.document().load(input.path, Document::Place::Fresh, [=](const std::stop_token& stop) {
        Session session = openInput(input, options, stop);
        session.cursor = 0;
        return session;
    });
}

} // namespace fixscope

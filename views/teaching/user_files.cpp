#include "views/teaching/user_files.h"

#include "core/formats/file.h"
#include "core/ir/error.h"
#include "views/export/export.h"
#include "views/text.h"
#include "views/workbench.h"

#include <QFileDialog>

namespace fixscope {

SaveWatcher::SaveWatcher(std::function<void()> saved) {
    // An editor may write in several goes, or put a new file in the place of the old.
    m_settling.setSingleShot(true);
    m_settling.setInterval(150);
    for (const auto change :
         {&QFileSystemWatcher::fileChanged, &QFileSystemWatcher::directoryChanged}) {
        QObject::connect(&m_watcher, change, &m_settling, [this] { m_settling.start(); });
    }
    QObject::connect(&m_settling, &QTimer::timeout, &m_settling, [this, saved = std::move(saved)] {
        if (QFileInfo::exists(m_path)) {
            m_watcher.addPath(m_path);
            if (const auto now = stamp(); std::exchange(m_stamp, now) != now) {
                saved();
            }
        }
    });
}

void SaveWatcher::watch(const QString& path) {
    const QString wanted = path.startsWith(':') || !QFileInfo(path).isFile() ? QString() : path;
    if (std::exchange(m_path, wanted) == wanted) {
        return;
    }
    if (const QStringList watched = m_watcher.files() + m_watcher.directories();
        !watched.isEmpty()) {
        m_watcher.removePaths(watched);
    }
    if (!m_path.isEmpty()) {
        m_stamp = stamp();
        m_watcher.addPaths({m_path, QFileInfo(m_path).absolutePath()});
    }
}

std::pair<QDateTime, qint64> SaveWatcher::stamp() const {
    const QFileInfo file(m_path);
    return {file.lastModified(), file.size()};
}

std::string readText(const QString& path) {
    if (QFile builtIn(path); path.startsWith(':') && builtIn.open(QIODevice::ReadOnly)) {
        return builtIn.readAll().toStdString();
    }
    return readFile(path.toStdString());
}

void openCopy(Workbench& bench, const QString& path) {
    const QFileInfo original(path);
    QFileDialog dialog(&bench, "Save a Copy to Edit");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(original.suffix());
    dialog.selectFile(original.fileName());
    if (dialog.exec() != QDialog::Accepted) {
        return;
    }
    const QString copy = dialog.selectedFiles().front();
    try {
        writeFile(copy, QByteArray::fromStdString(readText(path)));
        bench.openPath(copy);
    } catch (const InputError& error) {
        bench.showError(toQt(error.describe(copy.toStdString())));
    }
}

} // namespace fixscope

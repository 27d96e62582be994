#include "views/shell/file_watcher.h"

#include <QFileInfo>

namespace fixscope {
namespace {

/// A program may write a file in several goes, or remove it and write another.
constexpr int settlingMilliseconds = 150;

} // namespace

bool isOnDisk(const QString& path) {
    return !path.startsWith(':') && QFileInfo(path).isFile();
}

FileWatcher::FileWatcher(std::function<void()> saved, std::function<void(const QString&)> vanished)
    : m_saved(std::move(saved)), m_vanished(std::move(vanished)) {
    m_settling.setSingleShot(true);
    m_settling.setInterval(settlingMilliseconds);
    QObject::connect(&m_watcher, &QFileSystemWatcher::fileChanged, &m_settling,
                     [this] { m_settling.start(); });
    // Other files in a busy folder must not put the comparison off for ever.
    QObject::connect(&m_watcher, &QFileSystemWatcher::directoryChanged, &m_settling, [this] {
        if (!m_settling.isActive()) {
            m_settling.start();
        }
    });
    QObject::connect(&m_settling, &QTimer::timeout, &m_settling, [this] { compare(); });
}

FileWatcher::Stamp FileWatcher::stampOf(const QString& path) {
    const QFileInfo file(path);
    return {file.lastModified(), file.size()};
}

void FileWatcher::expect(const QString& path) {
    m_expected.clear();
    if (isOnDisk(path)) {
        m_expected[path] = stampOf(path);
    }
}

void FileWatcher::watch(const QStringList& paths) {
    if (const QStringList watched = m_watcher.files() + m_watcher.directories();
        !watched.isEmpty()) {
        m_watcher.removePaths(watched);
    }
    std::map<QString, Stamp> known = std::exchange(m_expected, {});
    known.merge(std::exchange(m_stamps, {}));
    for (const QString& path : paths) {
        if (known.contains(path) || isOnDisk(path)) {
            m_stamps[path] = known.try_emplace(path, stampOf(path)).first->second;
            // A watch on a file ends when it is replaced, which its folder tells of.
            m_watcher.addPaths({path, QFileInfo(path).absolutePath()});
        }
    }
    m_settling.start();
}

void FileWatcher::compare() {
    bool isSaved = false;
    QString gone;
    for (auto& [path, stamp] : m_stamps) {
        const Stamp now = stampOf(path);
        const bool differs = std::exchange(stamp, now) != now;
        if (isOnDisk(path)) {
            m_watcher.addPath(path);
            isSaved = isSaved || differs;
        } else if (differs) {
            gone = path;
        }
    }
    if (isSaved) {
        m_saved();
    } else if (!gone.isEmpty() && m_vanished) {
        m_vanished(gone);
    }
}

} // namespace fixscope

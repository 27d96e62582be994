#pragma once

// Lessons and scripts are files that users copy from ours, and then edit in another program.

#include <QDateTime>
#include <QFileSystemWatcher>
#include <QTimer>
#include <functional>

namespace fixscope {

class Workbench;

/// Calls back each time one file has been saved, however the editor goes about it.
class SaveWatcher {
public:
    explicit SaveWatcher(std::function<void()> saved);

    /// An empty path, or that of a built-in file, watches nothing.
    void watch(const QString& path);
    const QString& path() const { return m_path; }

private:
    std::pair<QDateTime, qint64> stamp() const;

    QString m_path;
    std::pair<QDateTime, qint64> m_stamp;
    QFileSystemWatcher m_watcher;
    QTimer m_settling;
};

/// The text of a built-in file or of one on disk. Throws InputError.
std::string readText(const QString& path);
/// Asks where to put a copy of a file, writes it, and opens it.
void openCopy(Workbench& bench, const QString& path);

} // namespace fixscope

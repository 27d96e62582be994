#pragma once

#include <QDateTime>
#include <QFileSystemWatcher>
#include <QTimer>
#include <functional>
#include <map>

namespace fixscope {

/// Calls back each time that one of some files has been saved, however the editor goes about it.
class FileWatcher {
public:
    /// `vanished` is given a file that has been removed and not written again.
    explicit FileWatcher(std::function<void()> saved,
                         std::function<void(const QString&)> vanished = {});

    /// Notes how a file stands just before it is read. Once it is watched, any change since counts.
    void expect(const QString& path);
    /// In place of what was watched. What is not a file on disk is left out.
    void watch(const QStringList& paths);

private:
    using Stamp = std::pair<QDateTime, qint64>;

    static Stamp stampOf(const QString& path);
    void compare();

    std::function<void()> m_saved;
    std::function<void(const QString&)> m_vanished;
    std::map<QString, Stamp> m_stamps;
    std::map<QString, Stamp> m_expected;
    QFileSystemWatcher m_watcher;
    QTimer m_settling;
};

/// Whether it is a file of the user's, not an example, pasted text or standard input.
bool isOnDisk(const QString& path);

} // namespace fixscope

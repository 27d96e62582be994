#pragma once

#include "core/run/run.h"
#include "views/shell/job.h"

#include <QDir>
#include <QLockFile>
#include <mutex>

namespace fixscope {

/// A copy of unsaved work in a folder of our own. A lock says that its window is alive, so a copy
/// without one is what a crash left behind.
class Autosave : public QObject {
public:
    explicit Autosave(const QString& folder);

    /// Writes the copy in the background. Failures are reported by job().
    void write(const std::function<Session()>& gather, const QString& title);
    void discard();
    Job& job() { return m_job; }

    /// The copies whose windows are gone, the newest first.
    QFileInfoList orphans() const;
    static QString titleOf(const QFileInfo& orphan);
    /// Makes an orphan this window's own copy.
    void adopt(const QString& orphan);
    /// Takes the lock that says that a window has a session file open, and lets go of the last.
    /// False if another window has it.
    bool claim(const QString& sessionPath);

private:
    /// What the background work shares, so that no copy is written after it was discarded.
    struct Copy {
        std::mutex mutex;
        QString path;
    };

    std::unique_ptr<QLockFile> tryToLock(const QString& name) const;
    void prepare();

    QDir m_folder;
    QString m_identity;
    std::unique_ptr<QLockFile> m_lock;
    std::unique_ptr<QLockFile> m_claim;
    std::shared_ptr<Copy> m_copy = std::make_shared<Copy>();
    Job m_job;
};

} // namespace fixscope

#pragma once

#include "views/shell/job.h"

#include <QDir>
#include <QLockFile>
#include <mutex>

namespace fixscope {

class Workbench;

/// A copy of unsaved work in a folder of our own. A lock says that its window is alive, so a copy
/// without one is what a crash left behind.
class Autosave : public QObject {
public:
    /// Each kind of work has its own `extension`.
    Autosave(Workbench& bench, QString extension);

    /// Has `save` write the copy in the background. A failure is shown in a banner.
    void write(const std::function<void(const std::string& path)>& save, const QString& title);
    void discard();

    /// Shows a banner about the newest copy whose window is gone, if there is one. The offer lasts
    /// until the user answers it or opens a second file.
    void offerOrphans(std::function<void(const QString& orphan)> restore);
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
    void showOffer();

    Workbench& m_bench;
    QString m_extension;
    std::function<void(const QString&)> m_restore;
    bool m_isOfferDue = true;
    QDir m_folder;
    QString m_identity;
    std::unique_ptr<QLockFile> m_lock;
    std::unique_ptr<QLockFile> m_claim;
    std::shared_ptr<Copy> m_copy = std::make_shared<Copy>();
    Job m_job;
};

} // namespace fixscope

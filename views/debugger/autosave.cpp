#include "views/debugger/autosave.h"

#include "core/storage/sqlite/session_file.h"

#include <QCryptographicHash>
#include <QUuid>

namespace fixscope {

Autosave::Autosave(const QString& folder)
    : m_folder(folder), m_identity(QUuid::createUuid().toString(QUuid::Id128)) {}

std::unique_ptr<QLockFile> Autosave::tryToLock(const QString& name) const {
    auto lock = std::make_unique<QLockFile>(m_folder.filePath(name + ".lock"));
    // A lock is stale only when its process is gone, however old it is.
    lock->setStaleLockTime(0);
    const bool isAnothers = !lock->tryLock() && lock->error() == QLockFile::LockFailedError;
    return isAnothers ? nullptr : std::move(lock);
}

void Autosave::prepare() {
    if (!m_lock) {
        m_folder.mkpath(".");
        QFile::setPermissions(m_folder.path(),
                              QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
        m_lock = tryToLock(m_identity);
    }
}

void Autosave::write(const std::function<Session()>& gather, const QString& title) {
    prepare();
    const QString path = m_folder.filePath(m_identity + '.' + title.left(50) + ".fixscope");
    m_job.start(path.toStdString(),
                [gather, path, copy = m_copy](const std::stop_token& stop) -> Job::Delivery {
                    const std::scoped_lock turn(copy->mutex);
                    if (!stop.stop_requested()) {
                        saveSession(gather(), path.toStdString());
                        if (const QString old = std::exchange(copy->path, path);
                            !old.isEmpty() && old != path) {
                            QFile::remove(old);
                        }
                    }
                    return [] {};
                });
}

void Autosave::discard() {
    m_job.cancel();
    const std::scoped_lock turn(m_copy->mutex);
    if (!m_copy->path.isEmpty()) {
        QFile::remove(std::exchange(m_copy->path, {}));
    }
}

QFileInfoList Autosave::orphans() const {
    QFileInfoList copies = m_folder.entryInfoList({"*.fixscope"}, QDir::Files, QDir::Time);
    copies.removeIf([this](const QFileInfo& copy) { return !tryToLock(copy.baseName()); });
    return copies;
}

QString Autosave::titleOf(const QFileInfo& orphan) {
    return orphan.completeBaseName().section('.', 1);
}

void Autosave::adopt(const QString& orphan) {
    prepare();
    const QString path = m_folder.filePath(m_identity + '.' + QFileInfo(orphan).completeSuffix());
    const std::scoped_lock turn(m_copy->mutex);
    m_copy->path = QFile::rename(orphan, path) ? path : orphan;
}

bool Autosave::claim(const QString& sessionPath) {
    m_claim = nullptr;
    if (sessionPath.isEmpty()) {
        return true;
    }
    m_folder.mkpath(".");
    const QByteArray path = QFileInfo(sessionPath).canonicalFilePath().toUtf8();
    m_claim =
        tryToLock("open-" + QCryptographicHash::hash(path, QCryptographicHash::Sha256).toHex());
    return m_claim != nullptr;
}

} // namespace fixscope

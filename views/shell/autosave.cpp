#include "views/shell/autosave.h"

#include "views/shell/workbench.h"

#include <QCryptographicHash>
#include <QSettings>
#include <QUuid>

namespace fixscope {

Autosave::Autosave(Workbench& bench, QString extension)
    : m_bench(bench), m_extension(std::move(extension)),
      m_folder(QFileInfo(bench.settings().fileName()).dir().filePath("autosave")),
      m_identity(QUuid::createUuid().toString(QUuid::Id128)) {
    connect(&m_job, &Job::failed, this, [this](const QString& message) {
        m_bench.showBanner("autosave", "Your work is not being autosaved. " + message, true);
    });
}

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

void Autosave::write(const std::function<void(const std::string&)>& save, const QString& title) {
    prepare();
    const QString path = m_folder.filePath(m_identity + '.' + title.left(50) + '.' + m_extension);
    m_job.start(path.toStdString(),
                [save, path, copy = m_copy](const std::stop_token& stop) -> Job::Delivery {
                    const std::scoped_lock turn(copy->mutex);
                    if (!stop.stop_requested()) {
                        save(path.toStdString());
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

void Autosave::offerOrphans(std::function<void(const QString&)> restore) {
    m_restore = std::move(restore);
    connect(&m_bench.document(), &Document::sessionOpened, this, &Autosave::showOffer);
    showOffer();
}

void Autosave::showOffer() {
    QFileInfoList orphans =
        m_isOfferDue ? m_folder.entryInfoList({"*." + m_extension}, QDir::Files, QDir::Time)
                     : QFileInfoList();
    orphans.removeIf([this](const QFileInfo& copy) { return !tryToLock(copy.baseName()); });
    // The offer outlasts the opening of a file that was named at the start, and no more.
    m_isOfferDue = !m_bench.document().hasRun();
    const QString topic = "orphan " + m_extension;
    if (orphans.isEmpty()) {
        m_bench.showBanner(topic, {});
        return;
    }
    const QFileInfo orphan = orphans.front();
    const auto restore = [this, orphan] {
        m_isOfferDue = true;
        m_restore(orphan.filePath());
    };
    const auto discard = [this, orphan] {
        QFile::remove(orphan.filePath());
        m_isOfferDue = true;
        showOffer();
    };
    m_bench.showBanner(topic,
                       "Fixscope ended with unsaved work on " +
                           orphan.completeBaseName().section('.', 1) + ", from " +
                           orphan.lastModified().toString("d MMMM, hh:mm") + '.',
                       false, {{"Restore", restore}, {"Discard", discard}});
}

void Autosave::adopt(const QString& orphan) {
    prepare();
    const QString path = m_folder.filePath(m_identity + '.' + QFileInfo(orphan).completeSuffix());
    const std::scoped_lock turn(m_copy->mutex);
    m_copy->path = QFile::rename(orphan, path) ? path : orphan;
    m_bench.showBanner("orphan " + m_extension, {});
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

#include "core/support/system/replacement.h"

#include "core/support/error.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace fixscope {
namespace {

constexpr std::size_t longestDraftStem = 200;

} // namespace

Replacement::Replacement(const std::string& path) : m_shownPath(path) {
    std::error_code error;
    // Through a symbolic link, it is the file that is replaced and not the link.
    m_target = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
    if (error) {
        errno = error.value();
        fail();
    }
    if (std::filesystem::exists(m_target, error)) {
        if (!std::filesystem::is_regular_file(m_target, error)) {
            throw InputError(path, {}, "cannot save: it is not an ordinary file");
        }
        if (access(m_target.c_str(), W_OK) != 0) {
            fail();
        }
    }
    m_draft = m_target.parent_path() /
              ('.' + m_target.filename().string().substr(0, longestDraftStem) + ".saving");
    while (!takeDraft()) {
    }
}

/// False if the draft that this waited for has meanwhile become the file.
bool Replacement::takeDraft() {
    m_descriptor =
        open(m_draft.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666);
    if (m_descriptor < 0) {
        fail();
    }
    struct stat held = {};
    struct stat named = {};
    if (flock(m_descriptor, LOCK_EX) != 0 || fstat(m_descriptor, &held) != 0) {
        close(m_descriptor);
        fail();
    }
    if (lstat(m_draft.c_str(), &named) != 0 || held.st_ino != named.st_ino) {
        close(m_descriptor);
        return false;
    }
    if (!S_ISREG(held.st_mode) || held.st_nlink != 1) {
        close(m_descriptor);
        throw InputError(m_shownPath, {}, "cannot save: " + m_draft.string() + " is in the way");
    }
    return true;
}

Replacement::~Replacement() {
    if (!m_isCommitted) {
        unlink(m_draft.c_str());
    }
    close(m_descriptor);
}

void Replacement::fail() const {
    throw InputError(m_shownPath, {},
                     "cannot save: " + std::generic_category().message(errno) +
                         ". Nothing on the disk has changed");
}

void Replacement::commit(std::string_view bytes) {
    // Not every file system has modes, and the content matters more.
    if (struct stat old = {}; stat(m_target.c_str(), &old) == 0) {
        fchmod(m_descriptor, old.st_mode & ACCESSPERMS);
    }
    if (ftruncate(m_descriptor, 0) != 0) {
        fail();
    }
    while (!bytes.empty()) {
        const ssize_t written = write(m_descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) {
            fail();
        }
        bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
    }
    if (fsync(m_descriptor) != 0 || rename(m_draft.c_str(), m_target.c_str()) != 0) {
        fail();
    }
    m_isCommitted = true;
    if (const int folder = open(m_target.parent_path().c_str(), O_RDONLY | O_CLOEXEC);
        folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

} // namespace fixscope

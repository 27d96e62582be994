#include "core/support/system/replace_file.h"

#include "core/support/error.h"

#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <fstream>
#include <iterator>
#include <sys/file.h>
#include <sys/stat.h>
#include <tuple>
#include <unistd.h>
#include <utility>

namespace fixscope {
namespace {

constexpr std::size_t longestTemporaryStem = 200;
constexpr int mostLinks = 40;
constexpr std::size_t bytesBuffered = 1 << 16;

/// Follows symbolic links, even to a file that does not exist yet.
std::filesystem::path fileBehind(const std::string& name, std::error_code& error) {
    std::filesystem::path path = std::filesystem::absolute(name, error);
    for (int links = 0; links < mostLinks && std::filesystem::is_symlink(path, error); ++links) {
        path = path.parent_path() / std::filesystem::read_symlink(path, error);
    }
    return std::filesystem::weakly_canonical(path, error);
}

bool writeAll(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = write(descriptor, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) {
            return false;
        }
        bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(written, 0)));
    }
    return true;
}

/// Ends an open file at what has been written to it, and puts that on the disk.
bool finishFile(int descriptor) {
    return ftruncate(descriptor, lseek(descriptor, 0, SEEK_CUR)) == 0 && fsync(descriptor) == 0;
}

ByteSource sourceOfBytes(std::string_view bytes) {
    return [bytes](const ByteSink& sink) {
        sink(bytes);
        return true;
    };
}

} // namespace

Replacement::Replacement(const std::string& path) : m_shownPath(path) {
    std::error_code error;
    m_target = fileBehind(path, error);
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
    m_temporary = m_target.parent_path() /
                  ('.' + m_target.filename().string().substr(0, longestTemporaryStem) + ".saving");
    while (!lockTemporary()) {
    }
}

/// Returns false if another save has renamed the temporary file while this one waited for it.
bool Replacement::lockTemporary() {
    m_descriptor =
        open(m_temporary.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0666);
    if (m_descriptor < 0) {
        fail();
    }
    struct stat held = {};
    struct stat named = {};
    if (flock(m_descriptor, LOCK_EX) != 0 || fstat(m_descriptor, &held) != 0) {
        close(m_descriptor);
        fail();
    }
    if (lstat(m_temporary.c_str(), &named) != 0 || held.st_ino != named.st_ino) {
        close(m_descriptor);
        return false;
    }
    if (!S_ISREG(held.st_mode) || held.st_nlink != 1) {
        close(m_descriptor);
        throw InputError(m_shownPath, {},
                         "cannot save: " + m_temporary.string() + " is in the way");
    }
    return true;
}

Replacement::~Replacement() {
    if (!m_keepsTemporary) {
        unlink(m_temporary.c_str());
    }
    close(m_descriptor);
}

void Replacement::fail() const {
    throw InputError(m_shownPath, {},
                     "cannot save: " + std::generic_category().message(errno) +
                         ". Nothing on the disk has changed");
}

void Replacement::commit(std::string_view bytes) {
    commit(sourceOfBytes(bytes));
}

void Replacement::commit(const ByteSource& source) {
    // A limit on the size of files should give a message, as a full disk does.
    std::signal(SIGXFSZ, SIG_IGN);
    struct stat old = {};
    // Not every file system has modes and owners, and the content matters more.
    if (stat(m_target.c_str(), &old) == 0) {
        std::ignore = fchown(m_descriptor, old.st_uid, old.st_gid);
        fchmod(m_descriptor, old.st_mode & ACCESSPERMS);
    }
    std::string buffer;
    const bool isWhole = source([&](std::string_view bytes) {
        if (buffer.size() + bytes.size() <= bytesBuffered) {
            buffer += bytes;
        } else if (!writeAll(m_descriptor, std::exchange(buffer, {})) ||
                   !writeAll(m_descriptor, bytes)) {
            fail();
        }
    });
    if (!isWhole) {
        return;
    }
    if (!writeAll(m_descriptor, buffer) || !finishFile(m_descriptor)) {
        fail();
    }
    if (old.st_nlink > 1) {
        std::ifstream file(m_temporary, std::ios::binary);
        buffer.assign(std::istreambuf_iterator<char>(file), {});
        if (std::ssize(buffer) != lseek(m_descriptor, 0, SEEK_CUR)) {
            fail();
        }
        return overwriteInPlace(buffer, static_cast<std::size_t>(old.st_size));
    }
    if (rename(m_temporary.c_str(), m_target.c_str()) != 0) {
        fail();
    }
    m_keepsTemporary = true;
    if (const int folder = open(m_target.parent_path().c_str(), O_RDONLY | O_CLOEXEC);
        folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

/// Renaming would leave the file's other hard links with the old content. If this is interrupted,
/// the whole new content is still in the temporary file.
void Replacement::overwriteInPlace(std::string_view bytes, std::size_t oldSize) {
    const int target = open(m_target.c_str(), O_WRONLY | O_CLOEXEC);
    if (target < 0) {
        fail();
    }
    // Taking the room first keeps a full disk from spoiling the old content.
    if (const int error =
            bytes.size() > oldSize ? posix_fallocate(target, 0, std::ssize(bytes)) : 0;
        error != 0) {
        std::ignore = ftruncate(target, static_cast<off_t>(oldSize));
        close(target);
        errno = error;
        fail();
    }
    m_keepsTemporary = !writeAll(target, bytes) || !finishFile(target);
    close(target);
    if (m_keepsTemporary) {
        throw InputError(m_shownPath, {},
                         "the save broke off; the new content is in " + m_temporary.string());
    }
}

void replaceFile(const std::string& path, std::string_view bytes) {
    replaceFile(path, sourceOfBytes(bytes));
}

void replaceFile(const std::string& path, const ByteSource& source) {
    if (path == "-") {
        source([](std::string_view bytes) { std::fwrite(bytes.data(), 1, bytes.size(), stdout); });
        return;
    }
    if (std::error_code absent; !std::filesystem::is_other(path, absent)) {
        Replacement(path).commit(source);
        return;
    }
    // A device or a pipe is written in place.
    std::ofstream device(path, std::ios::binary);
    source([&](std::string_view bytes) { device.write(bytes.data(), std::ssize(bytes)); });
    if (!device.flush()) {
        throw InputError(path, {}, "cannot save: " + std::generic_category().message(errno));
    }
}

} // namespace fixscope

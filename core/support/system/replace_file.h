#pragma once

#include <filesystem>
#include <functional>

namespace fixscope {

using ByteSink = std::function<void(std::string_view bytes)>;
/// Hands over the content of a file a piece at a time. It returns false to give up.
using ByteSource = std::function<bool(const ByteSink& sink)>;

/// Replaces a file all at once: whenever the program is killed or the disk fills, the file is
/// either as it was or as it should be. While one exists, others for the same file wait, so what
/// the file holds can be checked first. Its functions throw InputError.
class Replacement {
public:
    explicit Replacement(const std::string& path);
    Replacement(const Replacement&) = delete;
    Replacement& operator=(const Replacement&) = delete;
    ~Replacement();

    /// The file itself, after any symbolic links.
    const std::filesystem::path& target() const { return m_target; }
    void commit(std::string_view bytes);
    void commit(const ByteSource& source);

private:
    [[noreturn]] void fail() const;
    bool lockTemporary();
    void overwriteInPlace(std::string_view bytes, std::size_t oldSize);

    std::string m_shownPath;
    std::filesystem::path m_target;
    /// The new content goes here first. The name is fixed, so the next save reuses a file that a
    /// killed save left behind.
    std::filesystem::path m_temporary;
    int m_descriptor = -1;
    /// Set once the temporary file has become the target, or holds the only whole copy.
    bool m_keepsTemporary = false;
};

/// Writes a file, or standard output for `-`. If that fails, a file that was there is left as it
/// was. Throws InputError.
void replaceFile(const std::string& path, std::string_view bytes);
void replaceFile(const std::string& path, const ByteSource& source);

} // namespace fixscope

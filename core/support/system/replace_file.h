#pragma once

#include <filesystem>

namespace fixscope {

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

} // namespace fixscope

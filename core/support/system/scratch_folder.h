#pragma once

#include <string>
#include <string_view>

namespace fixscope {

/// A private temporary folder, which is removed with all that it holds. Its functions throw
/// InputError.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    /// The path is absolute.
    const std::string& path() const { return m_path; }
    /// Writes a file whose whole path is given, and makes the folders that lead to it.
    void write(const std::string& file, std::string_view bytes) const;

private:
    std::string m_path;
};

} // namespace fixscope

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

    void commit(std::string_view bytes);

private:
    [[noreturn]] void fail() const;
    bool takeDraft();

    std::string m_shownPath;
    std::filesystem::path m_target;
    /// It has a fixed name, so one that a killed save left behind is used up by the next.
    std::filesystem::path m_draft;
    int m_descriptor = -1;
    bool m_isCommitted = false;
};

} // namespace fixscope

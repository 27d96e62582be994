#pragma once

// glslang 12 garbles any byte beyond ASCII in the names and texts that it records. So it knows each
// file only by an alias, and the real names and texts are put into its output afterwards.

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

namespace fixscope::shader {

class SourceFiles {
public:
    struct File {
        std::string path;
        std::string text;
        std::string alias;
    };

    /// The first file added is the main one. References stay valid as more are added.
    const File& add(std::string path, std::string text);
    /// These return null if there is no such file.
    const File* withPath(std::string_view path) const;
    const File* withAlias(std::string_view alias) const;
    const std::deque<File>& all() const { return m_files; }

    std::vector<std::uint32_t> restoreIn(const std::vector<std::uint32_t>& module) const;

private:
    std::deque<File> m_files;
};

} // namespace fixscope::shader

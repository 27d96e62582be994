#pragma once

// A compiler knows each file only by an alias, and the real names and texts are put into its output
// afterwards. That lets it compile text which is not on disk, and glslang 12 garbles any byte
// beyond ASCII in the names and texts that it records.

#include "core/formats/input.h"

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

namespace fixscope::shader {

class SourceFiles {
public:
    struct File {
        std::string path;
        /// The text as the user has it, and as the compiler is given it for this stage.
        std::string text;
        std::string section;
        std::string alias;
    };

    /// With a `mirror` folder, each alias is the file's absolute path put under that folder. The
    /// input must outlive this object.
    explicit SourceFiles(const Input& input, std::string mirror = {});

    /// The input comes first. References stay valid as more files are added.
    const std::deque<File>& all() const { return m_files; }
    /// Reads what `#include` names, from beside `including` if that is not null, and then from the
    /// include folders. Returns null if there is no such file. Throws InputError.
    const File* include(const std::string& name, const File* including);
    /// Gives the input another extension, as the compiler sees it.
    void addToAlias(std::string_view suffix) { m_files.front().alias += suffix; }
    /// Returns null if no file has that alias.
    const File* withAlias(std::string_view alias) const;
    /// The text of every file but the input, by its path.
    std::map<std::string, std::string> includes() const;

    std::vector<std::uint32_t> restoreIn(const std::vector<std::uint32_t>& module) const;

private:
    const File& add(std::string path, std::string text);
    const File* read(const std::string& path);

    const Input& m_input;
    std::string m_mirror;
    std::deque<File> m_files;
};

} // namespace fixscope::shader

#pragma once

#include <filesystem>

namespace fixscope {

/// The path of one of Fixscope's other programs, which all stand in one folder.
inline std::string companionPath(std::string_view name) {
    return std::filesystem::read_symlink("/proc/self/exe").replace_filename(name).string();
}

} // namespace fixscope

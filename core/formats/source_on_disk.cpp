#include "core/formats/source_on_disk.h"

#include "core/support/error.h"
#include "core/support/system/file.h"

#include <filesystem>

namespace fixscope {

std::string sourceOnDisk(const std::string& path, const Input& module) {
    // A compiler records a path as it was typed, so the file may be beside the module instead.
    const std::filesystem::path named(path);
    const std::filesystem::path beside = std::filesystem::path(module.path).parent_path();
    for (const auto& file : {beside / named, named, beside / named.filename()}) {
        std::error_code absent;
        const std::uintmax_t size = std::filesystem::file_size(file, absent);
        try {
            if (!absent && size > 0 && size <= longestSource && module.mayRead(file)) {
                return readFile(file);
            }
        } catch (const InputError&) {
            continue;
        }
    }
    return {};
}

} // namespace fixscope

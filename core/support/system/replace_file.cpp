#include "core/support/system/replace_file.h"

#include "core/support/error.h"
#include "core/support/system/replacement.h"

#include <cstdio>
#include <fstream>

namespace fixscope {

void replaceFile(const std::string& path, std::string_view bytes) {
    if (path == "-") {
        std::fwrite(bytes.data(), 1, bytes.size(), stdout);
        return;
    }
    if (std::error_code absent; !std::filesystem::is_other(path, absent)) {
        Replacement(path).commit(bytes);
        return;
    }
    // A device or a pipe is written in place.
    if (!std::ofstream(path, std::ios::binary).write(bytes.data(), std::ssize(bytes)).flush()) {
        throw InputError(path, {}, "cannot save: " + std::generic_category().message(errno));
    }
}

} // namespace fixscope

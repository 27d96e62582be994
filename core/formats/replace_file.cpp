#include "core/formats/replace_file.h"

#include "core/ir/error.h"

#include <cstring>
#include <filesystem>
#include <fstream>
#include <unistd.h>

namespace fixscope {

void replaceFile(const std::string& path, std::string_view bytes) {
    if (path == "-") {
        std::fwrite(bytes.data(), 1, bytes.size(), stdout);
        return;
    }
    namespace fs = std::filesystem;
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    // A device or a pipe is written in place, and a link keeps pointing where it did.
    const bool isSpecial = fs::exists(status) && !fs::is_regular_file(status);
    const std::string target = fs::is_regular_file(status) ? fs::canonical(path).string() : path;
    const std::string draft = isSpecial ? path : target + '.' + std::to_string(getpid()) + '~';
    std::ofstream file(draft, std::ios::binary);
    file.write(bytes.data(), std::ssize(bytes));
    file.close();
    if (file && fs::is_regular_file(status)) {
        fs::permissions(draft, status.permissions(), ignored);
    }
    if (!file || (!isSpecial && std::rename(draft.c_str(), target.c_str()) != 0)) {
        const std::string cause = std::strerror(errno);
        if (!isSpecial) {
            fs::remove(draft, ignored);
        }
        throw InputError(path, {}, "cannot write it: " + cause);
    }
}

} // namespace fixscope

#include "core/support/system/scratch_folder.h"

#include "core/support/error.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace fixscope {

ScratchFolder::ScratchFolder() {
    std::error_code error;
    m_path = std::filesystem::canonical(std::filesystem::temp_directory_path(error), error) /
             "fixscope-XXXXXX";
    if (error || mkdtemp(m_path.data()) == nullptr) {
        throw InputError("cannot make a temporary folder");
    }
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(m_path, ignored);
}

void ScratchFolder::write(const std::string& file, std::string_view bytes) const {
    std::error_code error;
    std::filesystem::create_directories(std::filesystem::path(file).parent_path(), error);
    if (!std::ofstream(file, std::ios::binary).write(bytes.data(), std::ssize(bytes)).flush()) {
        throw InputError("cannot write to the temporary folder " + m_path);
    }
}

} // namespace fixscope

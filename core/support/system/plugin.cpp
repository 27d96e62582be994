#include "core/support/system/plugin.h"

#include "core/support/error.h"
#include "core/support/system/process.h"

#include <dlfcn.h>
#include <filesystem>
#include <fmt/format.h>

namespace fixscope {

void* Plugin::load() const {
    const std::string path = companionPath(file);
    if (!std::filesystem::exists(path)) {
        throw InputError(
            fmt::format("this build of Fixscope cannot read {}; install {} and build it again",
                        format, packages));
    }
    // It is never closed: what it makes, exceptions included, points into its code.
    void* library = dlopen(path.c_str(), RTLD_LAZY);
    void* address = library == nullptr ? nullptr : dlsym(library, entry);
    if (address == nullptr) {
        throw InputError(fmt::format("cannot load the reader of {}: {}", format, dlerror()));
    }
    return address;
}

} // namespace fixscope

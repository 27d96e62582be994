#pragma once

#include <string>
#include <string_view>

namespace fixscope {

/// A reader that stands on a large library. It is a shared object beside the program, loaded when
/// a file first needs it, and is not built where its library is missing.
struct Plugin {
    std::string_view file;
    const char* entry;
    std::string_view format;
    /// The packages to install so that it gets built.
    std::string_view packages;

    /// The address of the entry point. Throws InputError, which names the packages.
    void* load() const;
};

} // namespace fixscope

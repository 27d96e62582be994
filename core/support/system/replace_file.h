#pragma once

#include <string>
#include <string_view>

namespace fixscope {

/// Writes a file, or standard output for `-`. If that fails, a file that was there is left as it
/// was. Throws InputError.
void replaceFile(const std::string& path, std::string_view bytes);

} // namespace fixscope

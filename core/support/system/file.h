#pragma once

#include <cstddef>
#include <string>

namespace fixscope {

/// The limit applies after decompression. The largest real modules are some tens of megabytes.
constexpr std::size_t maxFileBytes = std::size_t{1} << 30U;

/// The content of a file, or of standard input for `-`. It is decompressed if it is gzip, and
/// turned into plain UTF-8 if it has a byte-order mark. Throws InputError.
std::string readFile(const std::string& path);

} // namespace fixscope

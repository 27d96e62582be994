#pragma once

#include <cstddef>
#include <string>

namespace fixscope {

/// The limit applies after decompression. The largest real modules are some tens of megabytes.
constexpr std::size_t maxFileBytes = std::size_t{1} << 30U;

/// The content of a file, or of standard input for `-`. It is decompressed if it is gzip, and
/// turned into plain UTF-8 if it has a byte-order mark. Throws InputError.
std::string readFile(const std::string& path);

/// Whether two paths lead to one ordinary file, by way of any links. `-` is standard input.
bool isSameFile(const std::string& first, const std::string& second);
/// Whether a path leads to somewhere under a folder, once its links are followed.
bool isWithin(const std::string& path, const std::string& folder);

} // namespace fixscope

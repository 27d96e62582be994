#pragma once

#include <cstddef>
#include <memory>

namespace fixscope {

/// Asks the system to back a stretch of memory with huge pages. It is only a hint.
void preferHugePages(const void* start, std::size_t bytes);

/// reserve() for an array that may take megabytes. Filling one costs a page fault every 4 KiB,
/// which on a large module is a third of the whole run; with huge pages it is one every 2 MiB.
template <typename Array>
void reserveLarge(Array& array, std::size_t count) {
    array.reserve(count);
    preferHugePages(std::to_address(array.begin()), count * sizeof(*array.begin()));
}

} // namespace fixscope

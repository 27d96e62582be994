#pragma once

#include <cstddef>
#include <memory>

namespace fixscope {

/// Asks the system to back a stretch of memory with huge pages. It is only a hint.
void preferHugePages(const void* start, std::size_t bytes);

/// For a process that does one job on its main thread: the next `bytes` that it allocates, in
/// pieces of any size, come from huge pages. Memory is no longer handed back before it exits.
void prepareHeap(std::size_t bytes);

/// Never destroys the object. Taking a large module apart is a tenth of the time to load it.
template <typename Object>
const Object& keepUntilExit(std::unique_ptr<Object> object) {
    // Through this it is still reachable, so a leak checker has nothing to report.
    static const Object* volatile kept = nullptr;
    kept = object.release();
    return *kept;
}

/// reserve() for an array that may take megabytes. Filling one costs a page fault every 4 KiB,
/// which on a large module is a third of the whole run; with huge pages it is one every 2 MiB.
template <typename Array>
void reserveLarge(Array& array, std::size_t count) {
    array.reserve(count);
    preferHugePages(std::to_address(array.begin()), count * sizeof(*array.begin()));
}

} // namespace fixscope

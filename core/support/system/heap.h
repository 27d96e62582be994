#pragma once

#include <cstddef>
#include <memory>
#include <vector>

namespace fixscope {

struct MemoryRange {
    const void* start = nullptr;
    std::size_t bytes = 0;
};

/// Room for the first `count` items of an array, which it must have reserved.
template <typename Array>
MemoryRange roomIn(const Array& array, std::size_t count) {
    return {std::to_address(array.begin()), count * sizeof(*array.begin())};
}

/// Has another core map memory that is about to be filled. Otherwise that costs a page fault every
/// 4 KiB, which on a large module is a quarter of the run. It is only a hint, and writes nothing.
///
/// Huge pages would do the same, but a virtual machine that gives its free memory back to the host
/// takes several times as long to get those.
void mapAhead(std::vector<MemoryRange> ranges);

/// For a process that does one job on its main thread: maps ahead the next `bytes` that it
/// allocates, in pieces of any size. Memory is no longer handed back before it exits.
void prepareHeap(std::size_t bytes);

/// Never destroys the object. Taking a large module apart is a tenth of the time to load it.
template <typename Object>
const Object& keepUntilExit(std::unique_ptr<Object> object) {
    // Through this it is still reachable, so a leak checker has nothing to report.
    static const Object* volatile kept = nullptr;
    kept = object.release();
    return *kept;
}

} // namespace fixscope

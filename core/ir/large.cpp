#include "core/ir/large.h"

#include <cstdlib>
#include <malloc.h>
#include <sys/mman.h>

namespace fixscope {

void preferHugePages(const void* start, std::size_t bytes) {
    constexpr std::size_t hugePage = std::size_t{2} << 20U;
    void* aligned = const_cast<void*>(start);
    if (std::align(hugePage, hugePage, aligned, bytes) != nullptr) {
        madvise(aligned, bytes - bytes % hugePage, MADV_HUGEPAGE);
    }
}

void prepareHeap(std::size_t bytes) {
    // The heap grows once, by a block that is marked and then freed for everything else to use.
    constexpr int usualMostMappings = 65536;
    mallopt(M_TRIM_THRESHOLD, -1);
    mallopt(M_MMAP_MAX, 0);
    const std::unique_ptr<void, decltype(&std::free)> room(std::malloc(bytes), std::free);
    mallopt(M_MMAP_MAX, usualMostMappings);
    if (room) {
        preferHugePages(room.get(), bytes);
    }
}

} // namespace fixscope

#include "core/support/system/heap.h"

#include <cstdlib>
#include <malloc.h>
#include <sys/mman.h>
#include <system_error>
#include <thread>
#include <unistd.h>

namespace fixscope {
namespace {

/// MADV_POPULATE_WRITE, which older headers lack and older kernels refuse.
constexpr int populateForWriting = 23;
/// The system holds a lock for each call, which the other thread needs in order to allocate.
constexpr std::size_t bytesAtOnce = std::size_t{1} << 18U;
constexpr std::size_t fewestBytes = std::size_t{1} << 21U;

/// Maps a little of each range in turn, since the arrays are filled side by side.
void mapInTurns(const std::vector<MemoryRange>& ranges) {
    const auto page = static_cast<std::size_t>(getpagesize());
    for (std::size_t done = 0, left = 1; left > 0; done += bytesAtOnce) {
        left = 0;
        for (auto [start, bytes] : ranges) {
            void* first = const_cast<void*>(start);
            if (std::align(page, done + 1, first, bytes) != nullptr) {
                madvise(static_cast<char*>(first) + done, std::min(bytes - done, bytesAtOnce),
                        populateForWriting);
                ++left;
            }
        }
    }
}

} // namespace

void mapAhead(std::vector<MemoryRange> ranges) {
    std::size_t total = 0;
    for (const MemoryRange& range : ranges) {
        total += range.bytes;
    }
    try {
        if (total >= fewestBytes) {
            std::thread([ranges = std::move(ranges)] { mapInTurns(ranges); }).detach();
        }
    } catch (const std::system_error&) {
        return; // With no thread to spare, each page is mapped when it is first written.
    }
}

void prepareHeap(std::size_t bytes) {
    // The heap grows once, by a block that is then freed for everything else to use.
    constexpr int usualMostMappings = 65536;
    mallopt(M_TRIM_THRESHOLD, -1);
    mallopt(M_MMAP_MAX, 0);
    std::unique_ptr<void, decltype(&std::free)> room(std::malloc(bytes), std::free);
    mallopt(M_MMAP_MAX, usualMostMappings);
    std::vector<MemoryRange> whole{{room.get(), room ? bytes : 0}};
    room.reset();
    mapAhead(std::move(whole));
}

} // namespace fixscope

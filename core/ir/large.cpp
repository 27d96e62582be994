#include "core/ir/large.h"

#include <sys/mman.h>

namespace fixscope {

void preferHugePages(const void* start, std::size_t bytes) {
    constexpr std::size_t hugePage = std::size_t{2} << 20U;
    void* aligned = const_cast<void*>(start);
    if (std::align(hugePage, hugePage, aligned, bytes) != nullptr) {
        madvise(aligned, bytes - bytes % hugePage, MADV_HUGEPAGE);
    }
}

} // namespace fixscope

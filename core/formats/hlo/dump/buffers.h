#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fixscope::hlo {

/// A value, and the memory that XLA's buffer assignment gave it.
struct Buffer {
    std::string instruction;
    /// "{1}", or empty for the whole result.
    std::string shapeIndex;
    std::string shape;
    std::uint64_t bytes = 0;
    std::uint64_t offset = 0;
    std::uint64_t allocation = 0;
    /// "parameter", "output", "constant", "thread-local" or "temporary".
    std::string_view use;
};

struct BufferAssignment {
    /// Reads a `-buffer-assignment.txt`. Lines of other kinds are passed over.
    explicit BufferAssignment(std::string_view text);

    /// The largest first. Values that are not live at once may share memory.
    std::vector<Buffer> buffers;
    /// The sum of all allocations.
    std::uint64_t totalBytes = 0;
};

} // namespace fixscope::hlo

#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fixscope::hlo {

/// A stretch of memory in XLA's buffer assignment, named after the first value that is written to
/// it.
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
    /// How many values take turns in it.
    std::size_t valueCount = 1;
};

struct BufferAssignment {
    /// Reads a `-buffer-assignment.txt`. Lines of other kinds are passed over.
    explicit BufferAssignment(std::string_view text);

    /// The largest is first. Buffers of different sizes may overlap, if they are not in use at
    /// once.
    std::vector<Buffer> buffers;
    /// The sum of all allocations.
    std::uint64_t totalBytes = 0;
};

/// The path of the report that XLA wrote for a module's file, or nothing if there is none.
std::string bufferAssignmentBeside(const std::string& modulePath);

} // namespace fixscope::hlo

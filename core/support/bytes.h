#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace fixscope {

/// The numbers as they lie in memory, for a message to another of our programs.
inline std::string packNumbers(std::span<const std::int32_t> numbers) {
    return {reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes()};
}

inline std::vector<std::int32_t> unpackNumbers(std::string_view bytes) {
    std::vector<std::int32_t> numbers(bytes.size() / sizeof(std::int32_t));
    bytes.copy(reinterpret_cast<char*>(numbers.data()), std::span(numbers).size_bytes());
    return numbers;
}

} // namespace fixscope

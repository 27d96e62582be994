#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace fixscope {

/// Which waiting task runs next. It changes the number of steps, never the fixpoint.
struct Order {
    enum class Kind : std::uint8_t { Fifo, Lifo, ReversePostorder, RoundRobin, Random };

    Kind kind = Kind::Fifo;
    std::uint64_t seed = 0;

    /// Throws InputError for anything but a name from `orders`, or `random:SEED`.
    static Order parse(std::string_view text);
    std::string text() const;
    bool operator==(const Order&) const = default;
};

struct OrderInfo {
    Order::Kind kind;
    std::string_view name;
    std::string_view title;
};

inline constexpr std::array<OrderInfo, 5> orders{{
    {Order::Kind::Fifo, "fifo", "First in, first out"},
    {Order::Kind::Lifo, "lifo", "Last in, first out"},
    {Order::Kind::ReversePostorder, "rpo", "Reverse postorder"},
    {Order::Kind::RoundRobin, "round-robin", "Round robin"},
    {Order::Kind::Random, "random", "Random"},
}};

} // namespace fixscope

#include "core/solver/order.h"

#include "core/support/error.h"

#include <algorithm>
#include <charconv>

namespace fixscope {

Order Order::parse(std::string_view text) {
    constexpr std::string_view seeded = "random:";
    if (text.starts_with(seeded)) {
        Order order{Kind::Random};
        const char* end = text.data() + text.size();
        const auto parsed = std::from_chars(text.data() + seeded.size(), end, order.seed);
        if (parsed.ec == std::errc() && parsed.ptr == end) {
            return order;
        }
    } else if (const auto* found = std::ranges::find(orders, text, &OrderInfo::name);
               found != orders.end()) {
        return {found->kind};
    }
    throw InputError("there is no order '" + std::string(text) +
                     "'; use fifo, lifo, rpo, round-robin or random:SEED");
}

std::string Order::text() const {
    const std::string name(std::ranges::find(orders, kind, &OrderInfo::kind)->name);
    return kind == Kind::Random ? name + ':' + std::to_string(seed) : name;
}

} // namespace fixscope

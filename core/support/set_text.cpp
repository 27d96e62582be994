#include "core/support/set_text.h"

#include <utility>

namespace fixscope {

std::vector<std::string> membersIn(std::string_view text) {
    if (text.starts_with('{') && text.ends_with('}')) {
        text = text.substr(1, text.size() - 2);
    }
    std::vector<std::string> members;
    std::size_t depth = 0;
    bool isBetween = true;
    for (const char byte : text) {
        if (byte == ' ' || byte == '\t' || (byte == ',' && depth == 0)) {
            isBetween |= depth == 0;
            continue;
        }
        const bool continues = !members.empty() && (byte == '=' || members.back().ends_with('='));
        if (std::exchange(isBetween, false) && !continues) {
            members.emplace_back();
        }
        members.back() += byte;
        depth += byte == '(' || byte == '[' || byte == '{' ? 1 : 0;
        depth -= depth > 0 && (byte == ')' || byte == ']' || byte == '}') ? 1 : 0;
    }
    return members;
}

} // namespace fixscope

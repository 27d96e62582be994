#include "core/analyses/dense/problem.h"

namespace fixscope::dense {

Value LatticeOfProblem::bottom() const {
    return problem->bottom(problem->program.entryFunction());
}

Value LatticeOfProblem::join(Value left, Value right) const {
    return problem->join(left, right);
}

bool LatticeOfProblem::lessOrEqual(Value left, Value right) const {
    return problem->isAtMost(left, right);
}

Formula Problem::formula(BlockId /*block*/, Value entering, std::size_t limit) const {
    return {isForward() ? "transfer(in)" : "transfer(out)",
            "transfer(" + braced(entering, limit) + ")"};
}

std::string Problem::braced(Value value, std::size_t limit) const {
    return '{' + detail(value, limit) + '}';
}

std::string spell(std::span<const std::string> members, std::size_t limit) {
    std::string text;
    for (const std::string& member : members) {
        if (text.size() > limit) {
            return text + " …";
        }
        (text += text.empty() ? "" : " ") += member;
    }
    return text;
}

std::vector<std::string_view> membersIn(std::string_view text) {
    if (text.starts_with('{') && text.ends_with('}')) {
        text = text.substr(1, text.size() - 2);
    }
    std::vector<std::string_view> members;
    while (!text.empty()) {
        std::string_view member = text.substr(0, text.find(' '));
        text.remove_prefix(std::min(member.size() + 1, text.size()));
        member.remove_suffix(member.ends_with(',') ? 1 : 0);
        if (!member.empty()) {
            members.push_back(member);
        }
    }
    return members;
}

} // namespace fixscope::dense

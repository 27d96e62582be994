#include "core/analyses/framework/dense/problem.h"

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

bool appliesTo(const Program& program) {
    return program.hasControlFlow();
}

bool Problem::isBoundary(BlockId id) const {
    const Block& block = program.blocks[id];
    return isForward() ? id == program.functions[block.function].blocks.front()
                       : block.successors.empty();
}

Formula Problem::formula(BlockId /*block*/, Value entering, std::size_t limit) const {
    return {isForward() ? "transfer(in)" : "transfer(out)",
            "transfer(" + braced(entering, limit) + ")"};
}

std::string Problem::braced(Value value, std::size_t limit) const {
    const std::string text = detail(value, ValueStyle::upTo(limit));
    return text.empty() ? "{}" : text;
}

std::string spell(std::span<const std::string> members, ValueStyle style) {
    const auto [limit, isPrinted] = style;
    std::string text;
    for (const std::string& member : members) {
        const bool isFull = text.size() > limit;
        text += text.empty() ? "" : isPrinted ? " " : ", ";
        text += isFull ? "…" : member;
        if (isFull) {
            break;
        }
    }
    return isPrinted || text.empty() ? text : '{' + text + '}';
}

} // namespace fixscope::dense

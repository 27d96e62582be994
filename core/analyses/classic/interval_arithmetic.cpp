#include "core/analyses/classic/interval_arithmetic.h"

namespace fixscope::dense {
namespace {

using Kind = IntegerOperation::Kind;

constexpr std::int64_t lowest = std::numeric_limits<std::int64_t>::min();
constexpr std::int64_t highest = std::numeric_limits<std::int64_t>::max();
constexpr Interval anyInteger{lowest, highest};

bool overflows(Kind kind, std::int64_t left, std::int64_t right, std::int64_t& result) {
    switch (kind) {
    case Kind::Add:
        return __builtin_add_overflow(left, right, &result);
    case Kind::Subtract:
        return __builtin_sub_overflow(left, right, &result);
    case Kind::Multiply:
        return __builtin_mul_overflow(left, right, &result);
    default:
        if (left == lowest && right == -1) {
            return true;
        }
        result = left / right;
        return false;
    }
}

/// These operations are monotone in each operand, so their extremes are at the corners.
Interval fromCorners(Kind kind, Interval left, Interval right, bool saturates = false) {
    Interval hull;
    for (const std::int64_t a : {left.low, left.high}) {
        for (const std::int64_t b : {right.low, right.high}) {
            std::int64_t corner = 0;
            if (overflows(kind, a, b, corner)) {
                if (!saturates) {
                    return anyInteger;
                }
                const bool isNegative = kind == Kind::Multiply ? (a < 0) != (b < 0) : a < 0;
                corner = isNegative ? lowest : highest;
            }
            hull = hull.join(Interval::of(corner));
        }
    }
    return hull;
}

Interval divide(const IntegerOperation& operation, Interval left, Interval right) {
    if (right.contains(Interval::of(0)) || (operation.isUnsigned && right.low < 0)) {
        return anyInteger;
    }
    const bool isHuge = operation.isUnsigned && left.low < 0;
    if (operation.kind == Kind::Divide) {
        return isHuge ? anyInteger : fromCorners(Kind::Divide, left, right);
    }
    const std::int64_t most = right.low > 0 ? right.high - 1 : -(right.low + 1);
    if (isHuge) {
        return {0, most};
    }
    return left.join(Interval::of(0)).meet({-most, most});
}

Interval bitwise(const IntegerOperation& operation, Interval left, Interval right) {
    if (operation.width != 1) {
        // A mask without the sign bit bounds the result.
        const auto bound = [&](Interval mask) {
            return operation.kind == Kind::And && mask.low >= 0 ? Interval{0, mask.high}
                                                                : anyInteger;
        };
        return bound(left).meet(bound(right));
    }
    // An operand of unknown type has the bounds of an integer, and may be either truth value.
    Interval hull;
    for (const bool a : {left.low > 0, left.high > 0}) {
        for (const bool b : {right.low > 0, right.high > 0}) {
            const bool result = operation.kind == Kind::And  ? a && b
                                : operation.kind == Kind::Or ? a || b
                                                             : a != b;
            hull = hull.join(Interval::of(result ? 1 : 0));
        }
    }
    return hull;
}

Interval ignoringWidth(const IntegerOperation& operation, const Operands& operands) {
    const auto [left, right, third] = operands;
    switch (operation.kind) {
    case Kind::Unknown:
        return declaredRange(operation);
    case Kind::Literal:
        return Interval::of(operation.literal);
    case Kind::Copy:
    case Kind::Resize:
        return left;
    case Kind::ZeroExtend:
        return left.low >= 0 ? left : anyInteger;
    case Kind::Select:
        return (left.high != 0 ? right : Interval()).join(left.low == 0 ? third : Interval());
    case Kind::Counter:
        return right.high > left.low ? Interval{left.low, right.high - 1} : Interval();
    case Kind::Add:
    case Kind::Subtract:
    case Kind::Multiply:
        return fromCorners(operation.kind, left, right, operation.neverWraps);
    case Kind::Negate:
        return fromCorners(Kind::Subtract, Interval::of(0), left);
    case Kind::Divide:
    case Kind::Remainder:
        return divide(operation, left, right);
    case Kind::And:
    case Kind::Or:
    case Kind::Xor:
        return bitwise(operation, left, right);
    default:
        break;
    }
    // A test can have each outcome that leaves its operands some value.
    Interval outcomes;
    for (const bool outcome : {false, true}) {
        const Operands remaining = assume(operation, outcome, operands);
        if (!remaining[0].empty() && (operation.kind == Kind::Not || !remaining[1].empty())) {
            outcomes = outcomes.join(Interval::of(outcome ? 1 : 0));
        }
    }
    return outcomes;
}

/// Only an end can be taken off an interval.
Interval without(Interval interval, Interval excluded) {
    if (excluded.low != excluded.high || interval == excluded) {
        return excluded.low != excluded.high ? interval : Interval();
    }
    return {interval.low + (interval.low == excluded.low ? 1 : 0),
            interval.high - (interval.high == excluded.low ? 1 : 0)};
}

void assumeBelow(Interval& below, Interval& above, bool isStrict, bool isUnsigned) {
    if (isUnsigned) {
        // What looks negative is huge when unsigned, so only a bound that is not says anything.
        if (above.low < 0) {
            return;
        }
        below = below.meet({0, highest});
    }
    if (below.empty() || (isStrict && (above.high == lowest || below.low == highest))) {
        below = {};
        return;
    }
    const std::int64_t gap = isStrict ? 1 : 0;
    const Interval ceiling{lowest, above.high - gap};
    above = above.meet({below.low + gap, highest});
    below = below.meet(ceiling);
}

} // namespace

Interval declaredRange(const IntegerOperation& operation) {
    return Interval::ofWidth(operation.width).meet({operation.least, operation.greatest});
}

Interval evaluate(const IntegerOperation& operation, const Operands& operands) {
    const Interval range = Interval::ofWidth(operation.width);
    const Interval result = ignoringWidth(operation, operands);
    if (operation.neverWraps) {
        return {std::clamp(result.low, range.low, range.high),
                std::clamp(result.high, range.low, range.high)};
    }
    return operation.kind == Kind::Copy || range.contains(result) ? result : range;
}

Operands assume(const IntegerOperation& operation, bool outcome, Operands operands) {
    auto& [left, right, third] = operands;
    const Kind kind = operation.kind;
    const Interval given = Interval::of(outcome ? 1 : 0);
    if (kind == Kind::Not) {
        left = left.meet(Interval::of(outcome ? 0 : 1));
    } else if (kind == (outcome ? Kind::And : Kind::Or)) {
        left = left.meet(given);
        right = right.meet(given);
    } else if (kind == (outcome ? Kind::Equal : Kind::NotEqual)) {
        left = right = left.meet(right);
    } else if (kind == Kind::Equal || kind == Kind::NotEqual) {
        operands = {without(left, right), without(right, left), third};
    } else if (operation.isComparison()) {
        const bool leftIsBelow = (kind == Kind::Less || kind == Kind::LessOrEqual) == outcome;
        const bool isStrict = (kind == Kind::Less || kind == Kind::Greater) == outcome;
        assumeBelow(leftIsBelow ? left : right, leftIsBelow ? right : left, isStrict,
                    operation.isUnsigned);
    }
    return operands;
}

} // namespace fixscope::dense

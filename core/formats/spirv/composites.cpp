#include "core/formats/spirv/composites.h"

#include "core/formats/spirv/arithmetic.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <spirv/unified1/GLSL.std.450.h>

namespace fixscope::spirv {
namespace {

std::vector<double> realsOf(const Constants& constants, ConstantId constant) {
    std::vector<double> reals;
    for (const Scalar& lane : lanesOf(constants, constant)) {
        reals.push_back(lane.asReal());
    }
    return reals;
}

/// NaN if the type cannot hold the sum of the squares, which a device may or may not work out in
/// it.
double lengthOf(const std::vector<double>& x, ScalarType type) {
    const double squares = std::inner_product(x.begin(), x.end(), x.begin(), 0.0);
    const Scalar held = Scalar::fromReal(type, squares);
    const bool isZero = std::ranges::count(x, 0.0) == std::ssize(x);
    const bool fits = isZero || (std::isnormal(held.asReal()) && !held.isDenormal());
    return fits ? std::sqrt(squares) : std::nan("");
}

} // namespace

std::vector<Scalar> lanesOf(const Constants& constants, ConstantId constant) {
    const auto members = constants.members(constant);
    std::vector<Scalar> lanes;
    for (const ConstantId lane : members.empty() ? Operands(&constant, 1) : members) {
        const Scalar* scalar = constants.scalar(lane);
        if (scalar == nullptr) {
            return {};
        }
        lanes.push_back(*scalar);
    }
    return lanes;
}

ConstantId fromLanes(Constants& constants, std::span<const Scalar> lanes) {
    std::vector<ConstantId> members;
    for (const Scalar& lane : lanes) {
        members.push_back(constants.add(lane));
    }
    return members.size() == 1 ? members.front() : constants.add(std::move(members));
}

ConstantId extract(const Constants& constants, ConstantId composite, Words indices) {
    for (const Word index : indices) {
        const auto members = constants.members(composite);
        composite = index < members.size() ? members[index] : ConstantId();
    }
    return composite;
}

ConstantId insert(Constants& constants, ConstantId object, ConstantId composite, Words indices) {
    std::vector<Operands> path;
    for (const Word index : indices) {
        path.push_back(constants.members(composite));
        if (index >= path.back().size()) {
            return {};
        }
        composite = path.back()[index];
    }
    for (std::size_t depth = path.size(); depth-- > 0;) {
        std::vector members(path[depth].begin(), path[depth].end());
        members[indices[depth]] = object;
        object = constants.add(std::move(members));
    }
    return object;
}

ConstantId concatenate(Constants& constants, Operands parts) {
    std::vector<ConstantId> lanes;
    for (const ConstantId& part : parts) {
        const auto members = constants.members(part);
        std::ranges::copy(members.empty() ? Operands(&part, 1) : members,
                          std::back_inserter(lanes));
    }
    return constants.add(std::move(lanes));
}

Folder::Result shuffle(Constants& constants, Operands vectors, std::size_t firstLength,
                       Words components) {
    std::vector<ConstantId> lanes;
    for (Word component : components) {
        if (component == ~Word{0}) {
            return {{}, true};
        }
        const bool isFirst = component < firstLength;
        component -= isFirst ? 0 : static_cast<Word>(firstLength);
        lanes.push_back(extract(constants, vectors[isFirst ? 0 : 1], {&component, 1}));
    }
    return {constants.add(std::move(lanes))};
}

ConstantId bitcast(Constants& constants, ConstantId operand, ScalarType lane) {
    // Lower components hold lower bits.
    std::vector<Scalar> lanes;
    unsigned filled = 0;
    for (const Scalar& source : lanesOf(constants, operand)) {
        for (unsigned bit = 0; bit < source.type.width; ++bit) {
            if (filled == 0) {
                lanes.push_back({lane, 0});
            }
            lanes.back().bits |= (source.bits >> bit & 1U) << filled;
            filled = (filled + 1) % lane.width;
        }
    }
    return filled == 0 ? fromLanes(constants, lanes) : ConstantId();
}

ConstantId transpose(Constants& constants, ConstantId matrix) {
    const auto columns = constants.members(matrix);
    const std::size_t height = columns.empty() ? 0 : constants.members(columns.front()).size();
    std::vector<ConstantId> rows;
    for (Word row = 0; row < height; ++row) {
        std::vector<ConstantId> lanes;
        for (const ConstantId column : columns) {
            lanes.push_back(extract(constants, column, {&row, 1}));
        }
        rows.push_back(constants.add(std::move(lanes)));
    }
    return constants.add(std::move(rows));
}

ConstantId dot(Constants& constants, ConstantId left, ConstantId right) {
    const std::vector<Scalar> x = lanesOf(constants, left);
    const std::vector<Scalar> y = lanesOf(constants, right);
    if (x.empty() || x.size() != y.size()) {
        return {};
    }
    const ScalarType type = x.front().type;
    std::optional<Scalar> sum;
    for (std::size_t lane = 0; lane < x.size(); ++lane) {
        const auto product = evaluateCore(spv::OpFMul, type, {{x[lane], y[lane]}}).value;
        sum = sum && product ? evaluateCore(spv::OpFAdd, type, {{*sum, *product}}).value : product;
        if (!sum) {
            return {};
        }
    }
    return sum ? constants.add(*sum) : ConstantId();
}

ConstantId vectorTimesMatrix(Constants& constants, ConstantId vector, ConstantId matrix) {
    std::vector<ConstantId> lanes;
    for (const ConstantId column : constants.members(matrix)) {
        lanes.push_back(dot(constants, vector, column));
    }
    return constants.add(std::move(lanes));
}

ConstantId geometry(Constants& constants, Word number, Operands operands) {
    std::vector<double> x = realsOf(constants, operands.front());
    const std::vector<double> y = realsOf(constants, operands.back());
    if (x.empty() || x.size() != y.size() || (number == GLSLstd450Cross && x.size() != 3)) {
        return {};
    }
    const ScalarType type = lanesOf(constants, operands.front()).front().type;
    if (number == GLSLstd450Cross) {
        x = {x[1] * y[2] - y[1] * x[2], x[2] * y[0] - y[2] * x[0], x[0] * y[1] - y[0] * x[1]};
    } else if (number == GLSLstd450Normalize) {
        const double length = lengthOf(y, type);
        std::ranges::transform(y, x.begin(), [&](double lane) { return lane / length; });
    } else {
        if (number == GLSLstd450Distance) {
            std::ranges::transform(x, y, x.begin(), std::minus());
        }
        x = {lengthOf(x, type)};
    }
    std::vector<Scalar> lanes;
    for (const double lane : x) {
        const auto rounded = Outcome::real(type, lane).value;
        if (!rounded) {
            return {};
        }
        lanes.push_back(*rounded);
    }
    return fromLanes(constants, lanes);
}

} // namespace fixscope::spirv

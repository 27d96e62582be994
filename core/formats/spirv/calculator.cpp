#include "core/formats/spirv/calculator.h"

#include "core/formats/spirv/arithmetic.h"

#include <algorithm>
#include <spirv/unified1/GLSL.std.450.h>

namespace fixscope::spirv {
namespace {

/// Whether the module asks for arithmetic other than round-to-nearest with denormals kept.
bool hasFloatControls(const Module& module) {
    return std::ranges::any_of(module.globals(), [&](OperationId operation) {
        if (module.opcode(operation) != spv::OpExecutionMode) {
            return false;
        }
        const Word mode = module.instruction(operation).arguments[1];
        return mode == spv::ExecutionModeDenormFlushToZero ||
               mode == spv::ExecutionModeRoundingModeRTZ;
    });
}

bool isKernel(const Module& module) {
    return std::ranges::any_of(module.globals(), [&](OperationId operation) {
        return module.opcode(operation) == spv::OpCapability &&
               module.instruction(operation).arguments[0] == spv::CapabilityKernel;
    });
}

} // namespace

Instruction unwrapped(const Module& module, OperationId operation) {
    Instruction instruction = module.instruction(operation);
    if (instruction.opcode == spv::OpSpecConstantOp) {
        instruction.opcode = instruction.arguments.front();
        instruction.arguments = instruction.arguments.subspan(1);
    }
    return instruction;
}

Calculator::Calculator(const Module& module, Constants& constants, bool upstream)
    : m_module(module), m_constants(constants), m_upstream(upstream),
      m_hasFloatControls(hasFloatControls(module)),
      m_followsVulkan(!upstream && !isKernel(module)) {}

Folder::Result Calculator::calculate(OperationId operation, Operands operands) {
    if (std::ranges::count(operands, ConstantId()) != 0) {
        return {foldAbsorbing(operation, operands)};
    }
    return mayCompute(operation, operands) ? compute(operation, operands) : Result();
}

ConstantId Calculator::foldAbsorbing(OperationId operation, Operands operands) {
    if (operands.size() != 2 || operands[0] == operands[1]) {
        return {};
    }
    const Instruction instruction = unwrapped(m_module, operation);
    const auto type = m_constants.laneType(instruction.type);
    std::vector<Scalar> lanes = lanesOf(m_constants, std::min(operands[0], operands[1]));
    for (Scalar& lane : lanes) {
        const auto result =
            type ? absorb(instruction.opcode, *type, lane, !operands[1]) : std::nullopt;
        if (!result) {
            return {};
        }
        lane = *result;
    }
    return fromLanes(m_constants, lanes);
}

/// Whether the module leaves this operation with the arithmetic that we implement.
bool Calculator::mayCompute(OperationId operation, Operands operands) const {
    const auto has = [&](Word decoration) {
        return m_module.decoration(operation, decoration).has_value();
    };
    if (has(spv::DecorationFPRoundingMode) || has(spv::DecorationSaturatedConversion)) {
        return false;
    }
    ConstantId leaf = operands.front();
    while (!m_constants.members(leaf).empty()) {
        leaf = m_constants.members(leaf).front();
    }
    const auto result = m_constants.laneType(unwrapped(m_module, operation).type);
    const bool involvesFloats = m_constants.scalar(leaf)->type.kind == ScalarType::Float ||
                                (result && result->kind == ScalarType::Float);
    return !involvesFloats ||
           !(m_hasFloatControls || (m_upstream && has(spv::DecorationNoContraction)));
}

Folder::Result Calculator::compute(OperationId operation, Operands operands) {
    const Instruction instruction = unwrapped(m_module, operation);
    const ConstantId x = operands.front();
    const ConstantId y = operands.back();
    const auto eachColumn = [&](ConstantId matrix, auto transform) {
        std::vector<ConstantId> columns;
        std::ranges::transform(m_constants.members(matrix), std::back_inserter(columns), transform);
        return Result{m_constants.add(std::move(columns))};
    };
    const auto timesX = [&](ConstantId vector) {
        return vectorTimesMatrix(m_constants, vector, transpose(m_constants, x));
    };
    const auto scaled = [&](ConstantId vector, ConstantId factor) {
        const Scalar* scalar = m_constants.scalar(factor);
        const auto multiply = [&](auto lane) {
            return evaluateCore(spv::OpFMul, scalar->type, lane);
        };
        return scalar == nullptr ? ConstantId() : mapLanes({{vector, factor}}, multiply).constant;
    };
    switch (instruction.opcode) {
    case spv::OpDot:
        return {dot(m_constants, x, y)};
    case spv::OpVectorTimesMatrix:
        return {vectorTimesMatrix(m_constants, x, y)};
    case spv::OpMatrixTimesVector:
        return {timesX(y)};
    case spv::OpMatrixTimesMatrix:
        return eachColumn(y, timesX);
    case spv::OpMatrixTimesScalar:
        return eachColumn(x, [&](ConstantId column) { return scaled(column, y); });
    case spv::OpOuterProduct:
        return eachColumn(y, [&](ConstantId factor) { return scaled(x, factor); });
    case spv::OpAny:
    case spv::OpAll: {
        const std::vector<Scalar> lanes = lanesOf(m_constants, x);
        const auto falseCount = std::ranges::count(lanes, 0U, &Scalar::bits);
        const bool isAll = instruction.opcode == spv::OpAll;
        return {m_constants.add(
            Scalar::fromBoolean(isAll ? falseCount == 0 : falseCount < std::ssize(lanes)))};
    }
    default:
        return computeLanes(operation, operands);
    }
}

Folder::Result Calculator::computeLanes(OperationId operation, Operands operands) {
    const Instruction instruction = unwrapped(m_module, operation);
    const auto type = m_constants.laneType(instruction.type);
    if (!type) {
        return {};
    }
    if (instruction.opcode == spv::OpBitcast) {
        return {bitcast(m_constants, operands[0], *type)};
    }
    if (const Term* glsl = m_module.extended(operation).term) {
        if (isIn(glsl->value, GLSLstd450Length, GLSLstd450Normalize)) {
            return {geometry(m_constants, glsl->value, operands)};
        }
        return mapLanes(operands, [&](auto lane) {
            return m_followsVulkan && glslDependsOnDevice(glsl->value, lane)
                       ? Outcome::undefinedResult()
                       : evaluateGlsl(glsl->value, *type, lane);
        });
    }
    const bool noSignedWrap = !!m_module.decoration(operation, spv::DecorationNoSignedWrap);
    const bool noUnsignedWrap = !!m_module.decoration(operation, spv::DecorationNoUnsignedWrap);
    return mapLanes(operands, [&](auto lane) {
        const bool breaksPromise = (noSignedWrap && wraps(instruction.opcode, true, lane)) ||
                                   (noUnsignedWrap && wraps(instruction.opcode, false, lane));
        return breaksPromise || (m_followsVulkan && dependsOnDevice(instruction.opcode, lane))
                   ? Outcome::undefinedResult()
                   : evaluateCore(instruction.opcode, *type, lane);
    });
}

/// Evaluates each lane alone. A scalar among vectors stands in every lane.
template <typename Evaluate>
Folder::Result Calculator::mapLanes(Operands operands, Evaluate evaluate) {
    std::vector<std::vector<Scalar>> inputs;
    std::size_t width = 1;
    for (const ConstantId operand : operands) {
        inputs.push_back(lanesOf(m_constants, operand));
        width = std::max(width, inputs.back().size());
    }
    std::vector<Scalar> results;
    for (std::size_t lane = 0; lane < width; ++lane) {
        std::vector<Scalar> scalars;
        for (const std::vector<Scalar>& input : inputs) {
            if (input.size() != 1 && input.size() != width) {
                return {};
            }
            scalars.push_back(input[lane % input.size()]);
        }
        const Outcome outcome = evaluate(std::span<const Scalar>(scalars));
        if (!outcome.value) {
            return {{}, outcome.undefined};
        }
        results.push_back(*outcome.value);
    }
    return {fromLanes(m_constants, results)};
}

} // namespace fixscope::spirv

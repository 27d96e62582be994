#include "core/formats/hlo/inference.h"

#include "core/formats/hlo/scanner.h"

#include <fmt/format.h>

namespace fixscope::hlo {
namespace {

ShapeId tupleFor(Module& module, OperationId operation, const std::vector<ShapeId>& elements) {
    return module.shapes.tuple(elements,
                               Scanner(module.fileText(), module.instructions[operation].offset));
}

ShapeId tupleOfOperands(Module& module, OperationId operation) {
    std::vector<ShapeId> elements;
    for (const OperationId operand : module.operands(operation)) {
        elements.push_back(module.instructions[operand].shape);
    }
    return tupleFor(module, operation, elements);
}

ShapeId elementShape(const Module& module, OperationId operation) {
    const OperationId operand = module.operands(operation).front();
    const Shape& tuple = module.shapeOf(operand);
    const std::uint32_t number = module.instructions[operation].number;
    if (!tuple.isTuple()) {
        module.fail(operation, fmt::format("`{}` is not a tuple", module.id(operand)));
    }
    if (number >= tuple.elements.size()) {
        module.fail(operation, fmt::format("`{}` has no element {}: it is a tuple of {}",
                                           module.id(operand), number, tuple.elements.size()));
    }
    return tuple.elements[number].shape;
}

ShapeId inferredShape(Module& module, OperationId operation) {
    const auto operands = module.operands(operation);
    const auto arrays = [&](std::size_t count) {
        return count <= 1 ? Shapes::someArray
                          : tupleFor(module, operation, std::vector(count, Shapes::someArray));
    };
    const ShapeId first = operands.empty() ? ShapeId() : module.instructions[operands[0]].shape;
    switch (module.opcode(operation)) {
    case Opcode::Ordinary:
    case Opcode::Assemble:
    case Opcode::Broadcast:
    case Opcode::Converting:
    case Opcode::Convolution:
    case Opcode::Dot:
    case Opcode::Move:
        return Shapes::someArray;
    case Opcode::Alias:
    case Opcode::Copy:
    case Opcode::Elementwise:
    case Opcode::Reverse:
    case Opcode::UpdateSlice:
    case Opcode::While:
        return first;
    case Opcode::Select:
        return operands.size() == 3 ? module.instructions[operands[1]].shape : Shapes::someArray;
    case Opcode::AfterAll:
        return Shapes::token;
    case Opcode::BatchNorm:
        return arrays(3);
    case Opcode::TopK:
        return arrays(2);
    case Opcode::Scatter:
    case Opcode::Variadic:
        return arrays(operands.size() / 2);
    case Opcode::Sort:
        return operands.size() == 1 ? first : tupleOfOperands(module, operation);
    case Opcode::Call:
    case Opcode::Conditional:
    case Opcode::Fusion:
        // A computation that is written in place has not been read yet.
        if (module.calleesOf(operation).front() < module.computationOf(operation)) {
            return module.instructions[module.rootOf(operation, 0)].shape;
        }
        return {};
    default:
        return {};
    }
}

} // namespace

ShapeId resultShape(Module& module, OperationId operation, ShapeId written) {
    // XLA works these out from the operands, whatever the file says. Some old files say wrong.
    ShapeId implied;
    switch (module.opcode(operation)) {
    case Opcode::Tuple:
        implied = tupleOfOperands(module, operation);
        break;
    case Opcode::GetTupleElement:
        implied = elementShape(module, operation);
        break;
    case Opcode::Outfeed:
        return Shapes::token;
    case Opcode::Send:
        implied = tupleFor(module, operation,
                           {module.instructions[module.operands(operation).front()].shape,
                            Shapes::u32, Shapes::token});
        break;
    default:
        implied = written ? written : inferredShape(module, operation);
    }
    if (!implied) {
        module.fail(operation, fmt::format("`{}` needs a shape before `{}`", module.id(operation),
                                           module.mnemonic(operation)));
    }
    return written && module.shapes.nestAlike(written, implied) ? written : implied;
}

} // namespace fixscope::hlo

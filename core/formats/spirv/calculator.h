#pragma once

#include "core/formats/spirv/composites.h"

namespace fixscope::spirv {

/// An instruction or, for an OpSpecConstantOp, the one that it stands for.
Instruction unwrapped(const Module& module, OperationId operation);

/// Does the arithmetic of a module's instructions on whole scalars, vectors and matrices.
class Calculator {
public:
    using Result = Folder::Result;

    Calculator(const Module& module, Constants& constants, bool upstream);

    /// As Folder::fold(). There is one operand at least.
    Result calculate(OperationId operation, Operands operands);

private:
    ConstantId foldAbsorbing(OperationId operation, Operands operands);
    bool mayCompute(OperationId operation, Operands operands) const;
    Result compute(OperationId operation, Operands operands);
    Result computeLanes(OperationId operation, Operands operands);
    template <typename Evaluate>
    Result mapLanes(Operands operands, Evaluate evaluate);

    const Module& m_module;
    Constants& m_constants;
    bool m_upstream;
    bool m_hasFloatControls;
    bool m_followsVulkan;
};

} // namespace fixscope::spirv

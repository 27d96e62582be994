#include "app/helpers/shader/conditions.h"

#include <glslang/MachineIndependent/localintermediate.h>

namespace fixscope::shader {
namespace {

class ConditionMarker final : public glslang::TIntermTraverser {
public:
    bool visitSelection(glslang::TVisit /*visit*/, glslang::TIntermSelection* selection) override {
        glslang::TIntermTyped* flag = selection->getCondition();
        const bool isBare =
            flag->getAsSymbolNode() != nullptr || flag->getAsConstantUnion() != nullptr;
        if (!isBare || selection->getQualifier().isSpecConstant()) {
            return true;
        }
        auto* swizzle = new glslang::TIntermBinary(glslang::EOpVectorSwizzle);
        swizzle->setLeft(flag);
        swizzle->setRight(new glslang::TIntermAggregate(glslang::EOpSequence));
        swizzle->setLoc(flag->getLoc());
        auto* both = new glslang::TIntermAggregate(glslang::EOpComma);
        both->getSequence().assign({swizzle, flag});
        both->setType(flag->getType());
        selection->setCondition(both);
        return true;
    }
};

} // namespace

void markConditions(glslang::TIntermediate& tree) {
    ConditionMarker marker;
    tree.getTreeRoot()->traverse(&marker);
}

} // namespace fixscope::shader

#include "app/helpers/shader/conditions.h"

#include <glslang/MachineIndependent/localintermediate.h>

namespace fixscope::shader {
namespace {

/// Puts a swizzle before a condition that is a bare name or constant.
glslang::TIntermTyped* withLine(glslang::TIntermTyped* flag) {
    if (flag->getAsSymbolNode() == nullptr && flag->getAsConstantUnion() == nullptr) {
        return flag;
    }
    auto* swizzle = new glslang::TIntermBinary(glslang::EOpVectorSwizzle);
    swizzle->setLeft(flag);
    swizzle->setRight(new glslang::TIntermAggregate(glslang::EOpSequence));
    swizzle->setLoc(flag->getLoc());
    auto* both = new glslang::TIntermAggregate(glslang::EOpComma);
    both->getSequence().assign({swizzle, flag});
    both->setType(flag->getType());
    return both;
}

/// A switch has no setter for its condition, which is protected.
struct SwitchMembers : glslang::TIntermSwitch {
    static constexpr auto selector = &SwitchMembers::condition;
};

class ConditionMarker final : public glslang::TIntermTraverser {
public:
    bool visitSelection(glslang::TVisit /*visit*/, glslang::TIntermSelection* selection) override {
        if (!selection->getQualifier().isSpecConstant()) {
            selection->setCondition(withLine(selection->getCondition()));
        }
        return true;
    }
    bool visitSwitch(glslang::TVisit /*visit*/, glslang::TIntermSwitch* choice) override {
        choice->*SwitchMembers::selector = withLine(choice->getCondition()->getAsTyped());
        return true;
    }
};

} // namespace

void markConditions(glslang::TIntermediate& tree) {
    ConditionMarker marker;
    tree.getTreeRoot()->traverse(&marker);
}

} // namespace fixscope::shader

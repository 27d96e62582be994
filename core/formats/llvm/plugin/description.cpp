// What debug information says of an instruction, beyond its line.

#include "core/formats/llvm/plugin/module.h"
#include "core/support/text.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>

namespace fixscope::llvm_ir {

std::vector<Property> Module::properties(OperationId operation) const {
    std::vector<Property> found;
    if (std::string type = caption(operation); !type.empty()) {
        found.push_back({"Type", std::move(type)});
    }
    if (const auto mentioned = mention(operation)) {
        found.push_back({"Variable", mentioned->name});
    }
    return found;
}

/// Each call that was inlined is a frame.
std::vector<StackFrame> Module::sourceStack(OperationId operation) const {
    constexpr std::size_t mostFrames = 256;
    const auto* instruction = ::llvm::dyn_cast<::llvm::Instruction>(&value(operation));
    std::vector<StackFrame> stack;
    for (const ::llvm::DILocation* place =
             instruction == nullptr ? nullptr : instruction->getDebugLoc().get();
         place != nullptr && stack.size() < mostFrames; place = place->getInlinedAt()) {
        const auto known = spelling().fileNumbers.find(place->getFile());
        const std::string_view file = known == spelling().fileNumbers.end()
                                          ? std::string_view(place->getFilename())
                                          : spelling().files[known->second].first;
        stack.push_back({oneLine(place->getScope()->getSubprogram()->getName()),
                         {file, place->getLine(), place->getColumn()}});
    }
    std::ranges::reverse(stack);
    return stack;
}

std::optional<Mention> Module::mention(OperationId operation) const {
    const ::llvm::Value& own = value(operation);
    const ::llvm::Value* address = ::llvm::getLoadStorePointerOperand(&own);
    const OperationId slot = ::llvm::isa_and_nonnull<::llvm::AllocaInst>(address)
                                 ? operationOf(*address)
                                 : OperationId();
    if (const std::string_view name = slot ? spelling().variables.lookup(slot.value) : "";
        !name.empty()) {
        return ::llvm::isa<::llvm::StoreInst>(own)
                   ? Mention{Mention::Kind::Assignment, oneLine(name), operands(operation).front(),
                             slot}
                   : Mention{Mention::Kind::Read, oneLine(name), operation, slot};
    }
    const std::string_view name = spelling().variables.lookup(operation.value);
    if (name.empty() || ::llvm::isa<::llvm::AllocaInst>(own)) {
        return {};
    }
    return Mention{Mention::Kind::Assignment, oneLine(name), operation};
}

} // namespace fixscope::llvm_ir

#pragma once

// MLIR knows a trait by the name of its type, which GCC and Clang spell differently. Debian builds
// MLIR with Clang, so in our code under GCC `Operation::hasTrait` finds nothing, and nor does what
// calls it inline, such as `m_Constant`. Use these in their place.

#include <mlir/IR/OpDefinition.h>
#include <string>

namespace fixscope::mlir::blocks {

/// Gives the id that MLIR has for a type of some name.
struct TypeIds : ::mlir::detail::FallbackTypeIDResolver {
    using FallbackTypeIDResolver::registerImplicitTypeID;
};

/// `name` is that of the trait in the namespace OpTrait.
template <template <typename> class Trait>
bool hasTrait(::mlir::Operation& operation, const char* name) {
    static const std::string clangName = std::string("mlir::OpTrait::") + name + "<Empty>";
    static const ::mlir::TypeID asClangNamesIt = TypeIds::registerImplicitTypeID(clangName);
    return operation.hasTrait<Trait>() || operation.getName().hasTrait(asClangNamesIt);
}

/// The value of an operation that only writes out a literal. Null for any other.
inline ::mlir::Attribute literalOf(::mlir::Operation* operation) {
    llvm::SmallVector<::mlir::OpFoldResult, 1> folded;
    const bool isLiteral = operation != nullptr &&
                           hasTrait<::mlir::OpTrait::ConstantLike>(*operation, "ConstantLike") &&
                           succeeded(operation->fold({}, folded)) && folded.size() == 1;
    return isLiteral ? llvm::dyn_cast_if_present<::mlir::Attribute>(folded.front()) : nullptr;
}

} // namespace fixscope::mlir::blocks

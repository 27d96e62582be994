#include "core/formats/mlir/plugin/inspection.h"

#include <mlir/IR/BuiltinTypes.h>

namespace fixscope::mlir {

::mlir::Attribute findAttribute(::mlir::Operation& operation, llvm::StringRef name) {
    if (operation.isRegistered()) {
        return operation.getAttr(name);
    }
    const auto properties =
        llvm::dyn_cast_or_null<::mlir::DictionaryAttr>(operation.getPropertiesAsAttribute());
    const ::mlir::Attribute property = properties ? properties.get(name) : nullptr;
    return property ? property : operation.getDiscardableAttr(name);
}

bool isValid(::mlir::Operation& operation) {
    const auto name = operation.getName();
    return name.isRegistered() && succeeded(name.verifyInvariants(&operation)) &&
           succeeded(name.verifyRegionInvariants(&operation));
}

std::string typeText(::mlir::Type type) {
    if (const auto tensor = llvm::dyn_cast<::mlir::RankedTensorType>(type)) {
        type = ::mlir::RankedTensorType::get(tensor.getShape(), tensor.getElementType());
    }
    // Through aliases, a nested type can be vastly longer than its text.
    constexpr std::size_t mostParts = 4096;
    std::vector<llvm::PointerUnion<::mlir::Type, ::mlir::Attribute>> parts{type};
    const auto add = [&](auto part) { parts.emplace_back(part); };
    for (std::size_t next = 0; next < parts.size(); ++next) {
        if (parts.size() > mostParts) {
            return type.getAbstractType().getName().str();
        }
        if (const auto inner = llvm::dyn_cast<::mlir::Type>(parts[next])) {
            inner.walkImmediateSubElements(add, add);
        } else {
            llvm::cast<::mlir::Attribute>(parts[next]).walkImmediateSubElements(add, add);
        }
    }
    std::string text;
    llvm::raw_string_ostream(text) << type;
    return text;
}

} // namespace fixscope::mlir

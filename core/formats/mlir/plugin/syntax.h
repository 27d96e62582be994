#pragma once

namespace mlir {
class MLIRContext;
} // namespace mlir

namespace fixscope::mlir {

/// Teaches MLIR's parser the custom forms that TensorFlow prints, without TensorFlow's dialects.
/// The operations stay unregistered, so any other may be given in generic form.
void addCustomSyntax(::mlir::MLIRContext& context);

} // namespace fixscope::mlir

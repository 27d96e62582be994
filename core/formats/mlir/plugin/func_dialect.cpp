// The small plugin has only the dialect that TensorFlow and StableHLO need, so that it loads at
// once.

#include "core/formats/mlir/plugin/parser.h"

#include <mlir/Dialect/Func/IR/FuncOps.h>

namespace fixscope::mlir {

void addDialects(::mlir::MLIRContext& context) {
    context.loadDialect<::mlir::func::FuncDialect>();
}

} // namespace fixscope::mlir

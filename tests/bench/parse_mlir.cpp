// MLIR's parser and nothing else, as the peer of our reader. It does not even free what it builds.

#include "core/formats/mlir/plugin/syntax.h"

#include <llvm/Support/SourceMgr.h>
#include <mlir/AsmParser/AsmParser.h>
#include <mlir/Dialect/Func/IR/FuncOps.h>

int main(int count, char** arguments) {
    auto file = llvm::MemoryBuffer::getFile(count == 2 ? arguments[1] : "");
    if (!file) {
        llvm::errs() << "usage: fixscope-parse-mlir MODULE\n";
        return 2;
    }
    llvm::SourceMgr sources;
    sources.AddNewSourceBuffer(std::move(*file), {});
    mlir::MLIRContext context(mlir::MLIRContext::Threading::DISABLED);
    context.loadDialect<mlir::func::FuncDialect>();
    fixscope::mlir::addCustomSyntax(context);
    mlir::Block top;
    const mlir::ParserConfig config(&context, /*verifyAfterParse=*/false);
    std::_Exit(mlir::succeeded(mlir::parseAsmSourceFile(sources, &top, config)) ? 0 : 2);
}

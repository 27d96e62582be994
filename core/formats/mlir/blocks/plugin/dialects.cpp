// The large plugin has every dialect that comes with MLIR.

#include "core/formats/mlir/blocks/plugin/parsed.h"

#include <mlir/InitAllDialects.h>

namespace fixscope::mlir {

void addDialects(::mlir::MLIRContext& context) {
    // Each is loaded only once a file mentions it.
    ::mlir::registerAllDialects(context);
}

extern "C" [[gnu::visibility("default")]] void fixscopeParseMlirBlocks(blocks::Module& module) {
    const auto parsed = std::make_shared<blocks::Parsed>();
    Parser& parser = parsed->parser;
    if (module.file.starts_with(bytecodeMagic)) {
        module.file = parser.disassemble(module.file, false);
    }
    parser.parse(module.file, true,
                 [&](std::unique_ptr<Chunk> chunk) { parsed->chunks.push_back(std::move(chunk)); });
    parser.guard([&] { blocks::flatten(*parsed, module); });
    module.folderFactory = [parsed, &module](bool upstream) {
        return blocks::makeFolder(module, *parsed, upstream);
    };
}

} // namespace fixscope::mlir

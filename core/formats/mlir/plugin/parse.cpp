// The entry point that both plugins have: it parses a file, and copies its regions into a Module.

#include "core/formats/mlir/plugin/copier.h"
#include "core/support/place.h"

namespace fixscope::mlir {

extern "C" [[gnu::visibility("default")]] void fixscopeParseMlir(Module& module) {
    Parser parser;
    if (module.file.starts_with(bytecodeMagic)) {
        module.file = parser.disassemble(module.file, true);
    }
    module.lineStarts = findLineStarts(module.file);
    Copier copier(module);
    parser.parse(module.file, false, [&](std::unique_ptr<Chunk> chunk) { copier.copy(*chunk); });
}

} // namespace fixscope::mlir

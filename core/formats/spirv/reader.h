#pragma once

#include "core/formats/spirv/decoder.h"

#include <set>

namespace fixscope::spirv {

/// Finds a Module's structure in its words. It is not a validator: it refuses only what leaves
/// the instructions or the control flow unknowable, and notes whatever else it has to tolerate.
class Reader {
public:
    explicit Reader(Module& module) : m_module(module), m_decoder(module) {}

    void read();

private:
    void splitInstructions();
    void define(OperationId operation);
    void guessResult(OperationId operation);
    void findBlocks();
    void closeBlock(BlockId block, OperationId next);
    void linkOperands(OperationId operation);
    OperationId undefinedId(Word id, OperationId user);
    void readDeclaration(OperationId operation);
    void linkBlock(BlockId block);
    BlockId blockNamed(OperationId label, OperationId user) const;
    void noteOpaque(OperationId operation);
    [[noreturn]] void fail(OperationId operation, const std::string& cause) const;

    Module& m_module;
    Decoder m_decoder;
    std::vector<OperationId> m_unknownOpcodes;
    std::set<std::string> m_opaqueNames;
    /// For each block, the last block that was given an edge to it.
    Table<BlockId, BlockId> m_lastSource;
};

} // namespace fixscope::spirv

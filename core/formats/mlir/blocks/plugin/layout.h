#pragma once

// The first of the two passes that flatten a file. It lays out rows and blocks in the order of the
// text, and notes the jumps between them. flatten.cpp then connects them.

#include "core/formats/mlir/blocks/plugin/parsed.h"
#include "core/formats/mlir/plugin/locations.h"

namespace fixscope::mlir::blocks {

class Layout {
public:
    /// How a block ends.
    struct Exit {
        /// Null where the text has no operation for it.
        ::mlir::Operation* operation = nullptr;
        bool isTrusted = false;
        llvm::SmallVector<Jump> jumps = {};
        /// Runs parallel to `jumps`. Where it has a block, the jump goes there and not to its
        /// target.
        llvm::SmallVector<BlockId> detours = {};
    };

    Layout(Parsed& parsed, Module& module);

    Table<BlockId, Exit> exits;
    /// The operation that each row stands for, or whose result it is.
    Table<OperationId, ::mlir::Operation*> sources;
    llvm::DenseMap<::mlir::Value, OperationId> rowOf;
    llvm::DenseMap<Target, BlockId> blockOf;
    llvm::DenseMap<::mlir::Operation*, FunctionId> functionOf;
    /// What has a name outside functions, by the operation around it and that name.
    llvm::DenseMap<std::pair<::mlir::Operation*, ::mlir::StringAttr>, ::mlir::Operation*> symbols;
    /// The operations that are not registered, or that break their own rules.
    llvm::DenseSet<::mlir::Operation*> untrusted;
    /// The functions that may end with such an operation, so that we cannot tell what they return.
    llvm::DenseSet<::mlir::Operation*> returnsUnknown;

private:
    /// An operation whose regions are being laid out.
    struct Owner {
        ::mlir::Operation* operation = nullptr;
        /// What the names of its blocks start with.
        std::string stem;
        /// Where we do not know how its regions run, the block from which each may start.
        BlockId dispatch = {};
        /// The blocks of its regions that are still to come, the next one last.
        std::vector<::mlir::Block*> blocks = {};
        ::mlir::Block* present = nullptr;
    };

    void addTopLevel(::mlir::Operation& operation, std::vector<::mlir::Operation*>& pending);
    void addFunction(::mlir::Operation& function, ::mlir::Region* body);
    void addBody();
    void beginRegionBlock(::mlir::Block& block);
    void enter(::mlir::Operation& operation);
    ::mlir::Operation* leave();
    void addOperation(::mlir::Operation& operation, OperationKind kind);
    void endRegionBlock(::mlir::Operation* terminator);

    BlockId beginBlock(std::string name, std::uint32_t offset);
    void endBlock(Exit exit);
    OperationId addRow(OperationKind kind, Row row, ::mlir::Operation* source = nullptr,
                       ::mlir::Value value = {});
    void addArguments(::mlir::Block& block, OperationKind kind);
    bool trusts(::mlir::Operation& operation);

    Parsed& m_parsed;
    Module& m_module;
    LocationCopier m_locations;
    const Chunk* m_chunk = nullptr;
    std::vector<std::uint32_t> m_lineStarts;
    llvm::DenseMap<::mlir::OperationName, std::uint16_t> m_opcodes;
    llvm::DenseMap<::mlir::Type, std::string> m_types;
    /// The function, and then each operation around the present block.
    std::vector<Owner> m_owners;
    /// None between blocks.
    BlockId m_block;
    /// Where the last row stands, which is where one that the text leaves out is shown.
    std::uint32_t m_offset = 0;
};

} // namespace fixscope::mlir::blocks

#pragma once

#include "core/formats/mlir/blocks/module.h"
#include "core/formats/mlir/blocks/plugin/control.h"
#include "core/formats/mlir/plugin/parser.h"

#include <mutex>

namespace fixscope::mlir::blocks {

/// MLIR's own objects, and what the rows and edges of a Module stand for among them.
struct Parsed {
    /// A branch that one operand decides.
    struct Choice {
        ::mlir::Operation* branch = nullptr;
        unsigned operand = 0;
    };

    Parser parser;
    std::vector<std::unique_ptr<Chunk>> chunks;
    /// Null for a row that has no result.
    Table<OperationId, ::mlir::Value> values;
    Table<BlockId, Choice> choices;
    Table<EdgeId, Target> targets;
    /// Folding changes MLIR's context and may change the operation for a moment, so it holds this.
    std::mutex mutex;

    /// The edge that a block leaves by when its condition is a constant. None if we cannot tell.
    EdgeId edgeFor(const Module& module, BlockId block, ::mlir::Attribute condition) const;
};

/// Adds the functions of all chunks to a module, with the blocks of their regions side by side.
void flatten(Parsed& parsed, Module& module);
/// Fills in what the interfaces say of what an operation computes. It must be valid.
void describeOperation(::mlir::Operation& operation, Row& row);
/// The same for the variable that a loop counts with. It returns the values that bound it.
llvm::SmallVector<::mlir::Value> describeCounter(::mlir::BlockArgument argument, Row& row);
/// 0 unless it is an integer or an index of up to 64 bits.
std::uint8_t widthOf(::mlir::Type type);
std::unique_ptr<Folder> makeFolder(const Module& module, Parsed& parsed, bool upstream);

} // namespace fixscope::mlir::blocks

#pragma once

#include "core/ir/described.h"

namespace fixscope::mlir {

using LocationId = Index<struct LocationTag>;
using FrameId = Index<struct FrameTag>;

struct Frame {
    std::string function;
    std::string file;
    std::uint32_t line = 0;
    std::uint32_t column = 0;
};

/// What a `loc(...)` tells.
struct Location {
    /// The name that a framework gave the operation, with its scopes: "encoder/layer_3/add".
    std::string name;
    /// The innermost frame is first.
    std::vector<FrameId> stack;
    /// The innermost frame of the author's own code.
    FrameId shown;
};

/// Each of its functions gives an empty answer for no location.
struct Locations {
    Table<LocationId, Location> all;
    Table<FrameId, Frame> frames;

    SourcePosition position(LocationId location) const;
    std::string_view nameScope(LocationId location) const;
    std::vector<StackFrame> stack(LocationId location) const;
    /// The files of the frames that are shown, each once.
    std::vector<std::string> files() const;
};

} // namespace fixscope::mlir

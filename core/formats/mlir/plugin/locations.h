#pragma once

#include "core/formats/mlir/location.h"

#include <llvm/ADT/DenseMap.h>
#include <mlir/IR/Location.h>

namespace fixscope::mlir {

/// Boils each `loc(...)` down to a name and a stack. TensorFlow records the whole Python stack,
/// most of which is its own, so this also picks the frame to show.
class LocationCopier {
public:
    explicit LocationCopier(Locations& locations) : m_locations(locations) {}

    /// None if it tells nothing but where the text stands.
    LocationId copy(::mlir::Location location);

private:
    Location flatten(::mlir::Location whole);
    FrameId frameOf(::mlir::Location place);
    void chooseShownFrame(Location& location) const;

    Locations& m_locations;
    llvm::DenseMap<::mlir::Location, LocationId> m_copied;
    llvm::DenseMap<::mlir::Location, FrameId> m_frames;
};

} // namespace fixscope::mlir

#include "core/formats/mlir/plugin/locations.h"

#include "core/formats/mlir/plugin/parser.h"

#include <llvm/Config/llvm-config.h>
#include <mlir/IR/BuiltinAttributes.h>

namespace fixscope::mlir {
namespace {

/// Through aliases, a location can be vastly larger than its text.
constexpr std::size_t mostLocationParts = 512;

/// From version 20 on, a place may be a range, of which we keep the start.
std::optional<Frame> asFrame(::mlir::Location location) {
#if LLVM_VERSION_MAJOR >= 20
    if (const auto range = llvm::dyn_cast<::mlir::FileLineColRange>(location)) {
        return Frame{{}, range.getFilename().str(), range.getStartLine(), range.getStartColumn()};
    }
#else
    if (const auto place = llvm::dyn_cast<::mlir::FileLineColLoc>(location)) {
        return Frame{{}, place.getFilename().str(), place.getLine(), place.getColumn()};
    }
#endif
    return {};
}

} // namespace

LocationId LocationCopier::copy(::mlir::Location location) {
    if (const auto place = llvm::dyn_cast<::mlir::FileLineColLoc>(location);
        place && place.getFilename() == ownFile) {
        return {};
    }
    const auto [known, isNew] = m_copied.try_emplace(location);
    if (isNew) {
        Location copy = flatten(location);
        chooseShownFrame(copy);
        if (copy.shown || !copy.name.empty()) {
            known->second = m_locations.all.add(std::move(copy));
        }
    }
    return known->second;
}

FrameId LocationCopier::frameOf(::mlir::Location place) {
    const auto [known, isNew] = m_frames.try_emplace(place);
    if (auto frame = isNew ? asFrame(place) : std::nullopt; frame && frame->file != ownFile) {
        known->second = m_locations.frames.add(std::move(*frame));
    }
    return known->second;
}

Location LocationCopier::flatten(::mlir::Location whole) {
    Location flat;
    llvm::SmallVector<::mlir::Location> pending{whole};
    for (std::size_t count = 0; !pending.empty() && count < mostLocationParts; ++count) {
        const ::mlir::Location part = pending.pop_back_val();
        if (const auto call = llvm::dyn_cast<::mlir::CallSiteLoc>(part)) {
            pending.append({call.getCaller(), call.getCallee()});
        } else if (const auto fused = llvm::dyn_cast<::mlir::FusedLoc>(part)) {
            llvm::append_range(pending,
                               llvm::reverse(fused.getLocations().take_front(mostLocationParts)));
        } else if (const auto named = llvm::dyn_cast<::mlir::NameLoc>(part)) {
            // TensorFlow adds @function to a name, and a name that ends in a colon is the node's
            // type.
            const llvm::StringRef name = named.getName();
            flat.name =
                flat.name.empty() && !name.ends_with(":") ? name.split('@').first.str() : flat.name;
            // JAX puts the name of the function round each frame.
            if (const FrameId frame = part != whole ? frameOf(named.getChildLoc()) : FrameId()) {
                m_locations.frames[frame].function = name;
            }
            pending.push_back(named.getChildLoc());
        } else if (const FrameId frame = frameOf(part)) {
            flat.stack.push_back(frame);
        }
    }
    return flat;
}

/// The innermost frame outside the installed packages. Where TensorFlow's folders have been
/// stripped, all that we know to be the author's is the file of the outermost frame.
void LocationCopier::chooseShownFrame(Location& location) const {
    std::vector<FrameId>& stack = location.stack;
    if (stack.empty()) {
        return;
    }
    const auto fileOf = [&](FrameId frame) {
        return llvm::StringRef(m_locations.frames[frame].file);
    };
    // TensorFlow's importer writes a stack outermost first. Its innermost frame makes the node.
    const bool isFromTensorFlow =
        fileOf(stack.back()) == "ops.py" ||
        fileOf(stack.back()).ends_with("tensorflow/python/framework/ops.py");
    if (isFromTensorFlow) {
        std::ranges::reverse(stack);
    }
    const auto isAuthors = [&](FrameId frame) {
        const llvm::StringRef file = fileOf(frame);
        const bool isInstalled = file.contains("-packages/") ||
                                 file.contains("tensorflow/python/") ||
                                 file.contains("/lib/python");
        return !isInstalled &&
               (!isFromTensorFlow || file.contains('/') || file == fileOf(stack.back()));
    };
    const auto found = std::ranges::find_if(stack, isAuthors);
    location.shown = found != stack.end() ? *found : stack.front();
}

} // namespace fixscope::mlir

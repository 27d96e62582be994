#pragma once

// Boils a `loc(...)` down to a name scope and one line of the author's own code. TensorFlow records
// the whole Python stack, most of which is its own.

#include "core/formats/mlir/module.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/Config/llvm-config.h>
#include <mlir/IR/BuiltinAttributes.h>
#include <mlir/IR/Location.h>

namespace fixscope::mlir {

/// The file name in the locations that the parser makes up where the text gives none.
constexpr llvm::StringLiteral ownFile = "<fixscope>";

class LocationCopier {
public:
    explicit LocationCopier(Module& module) : m_module(module) {}

    LocationId copy(::mlir::Location location) {
        const auto [known, isNew] = m_copied.try_emplace(location);
        if (isNew) {
            flatten(location);
            Location copy;
            if (const Frame* frame = authorsFrame()) {
                copy = {intern(frame->file), frame->line, frame->column};
            }
            // A node is named scope/scope/node, and then @function if it is in one.
            const llvm::StringRef path = m_node.split('@').first;
            if (path.contains('/')) {
                copy.nameScope = intern(path.rsplit('/').first);
            }
            if (copy.file || copy.nameScope) {
                known->second = m_module.locations.add(copy);
            }
        }
        return known->second;
    }

private:
    struct Frame {
        llvm::StringRef file;
        unsigned line = 0;
        unsigned column = 0;
    };

    /// From version 20 on, a place may be a range, of which we keep the start.
    static std::optional<Frame> asFrame(::mlir::Location location) {
#if LLVM_VERSION_MAJOR >= 20
        if (const auto range = llvm::dyn_cast<::mlir::FileLineColRange>(location)) {
            return Frame{range.getFilename(), range.getStartLine(), range.getStartColumn()};
        }
#else
        if (const auto place = llvm::dyn_cast<::mlir::FileLineColLoc>(location)) {
            return Frame{place.getFilename(), place.getLine(), place.getColumn()};
        }
#endif
        return {};
    }

    /// Locations may share their parts, so a short text can stand for a vast tree.
    static constexpr std::size_t maxParts = 1000;

    /// Lists the frames, innermost first, and finds the node's name.
    void flatten(::mlir::Location whole) {
        m_frames.clear();
        m_node = {};
        std::vector<::mlir::Location> pending{whole};
        for (std::size_t seen = 0; seen < maxParts && !pending.empty(); ++seen) {
            const ::mlir::Location part = pending.back();
            pending.pop_back();
            if (const auto frame = asFrame(part)) {
                if (frame->file != ownFile) {
                    m_frames.push_back(*frame);
                }
            } else if (const auto call = llvm::dyn_cast<::mlir::CallSiteLoc>(part)) {
                pending.insert(pending.end(), {call.getCaller(), call.getCallee()});
            } else if (const auto fused = llvm::dyn_cast<::mlir::FusedLoc>(part)) {
                const auto parts = fused.getLocations().take_front(maxParts);
                pending.insert(pending.end(), parts.rbegin(), parts.rend());
            } else if (const auto named = llvm::dyn_cast<::mlir::NameLoc>(part)) {
                // A name that ends in a colon is the node's type.
                if (m_node.empty() && !named.getName().strref().ends_with(":")) {
                    m_node = named.getName();
                }
                pending.push_back(named.getChildLoc());
            }
        }
        // TensorFlow's importer writes a stack outermost first. Its innermost frame makes the node.
        if (!m_frames.empty() &&
            (m_frames.back().file == "ops.py" ||
             m_frames.back().file.ends_with("tensorflow/python/framework/ops.py"))) {
            std::ranges::reverse(m_frames);
        }
    }

    /// The innermost frame outside the installed packages. Where the folders have been stripped,
    /// all that we know to be the author's is the file of the outermost frame.
    const Frame* authorsFrame() const {
        for (const Frame& frame : m_frames) {
            const llvm::StringRef file = frame.file;
            const bool isInstalled = file.contains("-packages/") ||
                                     file.contains("tensorflow/python/") ||
                                     file.contains("/lib/python");
            if (!isInstalled && (file.contains('/') || file == m_frames.back().file)) {
                return &frame;
            }
        }
        return m_frames.empty() ? nullptr : &m_frames.front();
    }

    StringId intern(llvm::StringRef text) {
        StringId& id = m_strings[text];
        if (!id) {
            id = m_module.strings.add(text.str());
        }
        return id;
    }

    Module& m_module;
    llvm::DenseMap<::mlir::Location, LocationId> m_copied;
    llvm::StringMap<StringId> m_strings;
    std::vector<Frame> m_frames;
    llvm::StringRef m_node;
};

} // namespace fixscope::mlir

#pragma once

#include "core/run/sources.h"
#include "views/widgets/row.h"

#include <map>
#include <unordered_map>

namespace fixscope {

/// A text that can be shown beside a module, and the operations on each of its lines.
struct SourceFile {
    enum class Kind : std::uint8_t {
        Listing,  ///< The input, where that is the IR's own text.
        Input,    ///< The input, where the module was compiled from it.
        Included, ///< A file that the input includes.
        Recorded, ///< What some earlier compiler read. Changing it would change nothing.
    };

    /// A text editor takes too long to lay out more than this.
    static constexpr std::size_t longestText = longestSource;

    std::string path;
    Kind kind = Kind::Recorded;
    std::string text = {};
    /// Why there is no text, if there is none.
    QString absence = {};
    std::unordered_map<std::uint32_t, std::vector<OperationId>> lines = {};

    std::span<const OperationId> operationsOn(std::uint32_t line) const;
};

/// It takes a pass over the whole module, so make it off the UI thread.
std::vector<SourceFile> mapSources(const Run& run);

} // namespace fixscope

#pragma once

#include "views/source/source_map.h"

namespace fixscope {

struct SourceDefinition {
    /// A position among the files that were searched.
    std::size_t file = 0;
    std::uint32_t line = 0;
    int column = 0;
};

/// Where a name that is used on a line of `files[from]` is declared. Modules record no
/// declarations, so this goes by the text: the nearest declaration above the use, or else the first
/// in any file.
std::optional<SourceDefinition> findDefinition(std::span<const SourceFile> files, std::size_t from,
                                               std::uint32_t line, const QString& name);

} // namespace fixscope

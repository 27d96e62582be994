#pragma once

#include "core/solver/trace.h"

namespace fixscope {

/// What a user means by [SCOPE/]ID[PART], as in `main/%x`, `loop{1,0}` or `header in`.
struct CellName {
    OperationId operation;
    /// Empty for the whole.
    std::string part;
    /// Where the name is a variable's, the values that it holds, ascending. `operation` is the
    /// first.
    std::vector<OperationId> held = {};

    /// Throws InputError. Without a scope in the text, the id is looked for in `scope`, if any.
    static CellName parse(const Program& program, std::string_view text, FunctionId scope = {});
    /// In any calling context.
    bool names(const Trace& trace, CellId cell) const;
};

/// The places at which `text` could be cut into an id and a part, the longest id first.
std::vector<std::size_t> partBoundaries(std::string_view text);
/// One spelling for " in", ".in" and ":in", and one for no part and "{}".
std::string_view plainPart(std::string_view part);

} // namespace fixscope

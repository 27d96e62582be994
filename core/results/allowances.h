#pragma once

// A comment such as `// fixscope: allow divergent-barrier`, on the line of a finding or above it,
// says that the author has looked at that finding and accepts it.

#include "core/results/finding.h"

#include <map>

namespace fixscope {

struct AllowComment {
    std::string kind;
    std::uint32_t line = 0;
    /// The lines that it is about: those of the statement that it stands on or above.
    std::uint32_t first = 0;
    std::uint32_t last = 0;
};

/// A comment that names several kinds gives an entry for each.
std::vector<AllowComment> allowCommentsIn(std::string_view text);

/// The comments in the texts that a module holds.
class Allowances {
public:
    /// `listing` is the module's own text, if it has one. Both must outlive this object.
    explicit Allowances(const Program& program, std::string_view listing = {});

    /// The comments by the name of their source file. Those of the listing have the empty name.
    const std::map<std::string, std::vector<AllowComment>, std::less<>>& comments() const {
        return m_comments;
    }
    /// Returns null if no comment allows the finding.
    const AllowComment* allowing(const Finding& finding) const;

private:
    const Program& m_program;
    std::map<std::string, std::vector<AllowComment>, std::less<>> m_comments;
};

} // namespace fixscope

#pragma once

#include <string_view>

namespace fixscope {

/// What code that knows no format may need to know about one. Each format has exactly one.
struct FormatInfo {
    std::string_view id;
    std::string_view title;
    /// What starts a comment that runs to the end of its line.
    std::string_view lineComment = {};
    /// The companion program whose `validate` command checks a module, if there is one.
    std::string_view validator = {};
};

} // namespace fixscope

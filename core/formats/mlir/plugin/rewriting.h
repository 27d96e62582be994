#pragma once

// MLIR's parser cannot read an operation in the custom syntax of a dialect that it lacks. So such
// operations are first rewritten in generic syntax, with all that can be told without their
// grammar:
//
//     %r = my.loop %n iter(%i = %zero : i32) -> i32 { ... }
//     %r = "my.loop"(%unresolved#0, %unresolved#1) ({ ^entry(%i: none): ... }) : (none, none) ->
//     (i32)
//
// The parser insists that a use of a value states the type of its definition, and here either may
// be unknown. So each such use becomes a *placeholder*: a result of one further operation at the
// end of the text, which takes whatever type the use states. After parsing, each placeholder is
// replaced by the value that the file named there.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace fixscope::mlir {

/// The operation that defines the placeholders. Its syntax is its name and their number.
constexpr std::string_view placeholderOperation = "fixscope.placeholders";
constexpr std::string_view placeholderName = "%fixscope.unresolved";

/// A text with edits made to it, which remembers where each part came from.
class Rewriting {
public:
    /// `isKnown` tells whether MLIR can parse the operation of a name.
    Rewriting(std::string_view original, const std::function<bool(std::string_view)>& isKnown);

    struct Edit {
        /// The stretch of the original that it replaces.
        std::uint32_t first = 0;
        std::uint32_t last = 0;
        std::string text;
        /// The offset in the original that the new text stands for.
        std::uint32_t origin = 0;
    };
    /// A use of a value in the original.
    struct Use {
        std::string_view name;
        std::uint32_t offset = 0;
    };

    std::string text;
    /// What each placeholder stands for.
    std::vector<Use> placeholders;

    /// The offset in the original for one in `text`.
    std::uint32_t origin(std::uint32_t offset) const;

private:
    struct Stretch {
        std::uint32_t start = 0;
        std::uint32_t origin = 0;
        bool isCopied = false;
    };

    std::vector<Stretch> m_stretches;
};

} // namespace fixscope::mlir

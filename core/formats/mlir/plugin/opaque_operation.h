#pragma once

#include "core/formats/mlir/lexer.h"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace fixscope::mlir {

/// What is learnt of an operation in unknown syntax while its lexemes go by.
struct OpaqueOperation {
    struct Operand {
        std::string name;
        std::string_view type;
    };

    /// With its dialect, even where the text leaves that out.
    std::string name;
    std::size_t resultCount = 0;
    std::vector<Operand> operands = {};
    std::vector<std::string_view> successors = {};
    std::vector<std::string_view> symbols = {};
    /// Its first symbol comes before all else, as the name of a function does.
    bool leadsWithSymbol = false;
    /// A parenthesis follows that symbol.
    bool hasParameters = false;
    bool hasRegions = false;
    /// Its last `{...}` that is no region, and its `loc(...)`.
    std::string_view dictionary = {};
    std::string_view location = {};
    /// These stand just after its last `:` and its last `->` outside brackets.
    std::optional<Lexer> afterColon = {};
    std::optional<Lexer> afterArrow = {};

    /// One for each result, which is "none" where the text does not tell.
    std::vector<std::string_view> resultTypes(std::string_view text) const;
    // The generic syntax before its regions, and after them.
    std::string opening() const;
    std::string closing(std::span<const std::string_view> results) const;
};

} // namespace fixscope::mlir

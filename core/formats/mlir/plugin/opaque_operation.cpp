#include "core/formats/mlir/plugin/opaque_operation.h"

#include "core/formats/mlir/plugin/statements.h"

#include <array>
#include <functional>

namespace fixscope::mlir {
namespace {

/// What we know of some syntax beyond what every dialect shares. For these operations a lone type
/// after the colon is that of the results, and a dictionary holds ordinary attributes.
struct Convention {
    std::string_view prefix;
    /// The types of the last results, which the text leaves out.
    std::array<std::string_view, 2> unwritten = {};
};

constexpr std::string_view controlType = "!tf_executor.control";
constexpr auto conventions = std::to_array<Convention>({
    {"tf_executor.NextIteration.Source", {"!tf_executor.token", controlType}},
    {"tf_executor.Merge", {"tensor<i32>", controlType}},
    {"tf_executor.", {"", controlType}},
    {"stablehlo."},
    {"mhlo."},
    {"chlo."},
    {"sdy."},
    {"arith.constant"},
});

const Convention* conventionOf(std::string_view name) {
    const auto* found = std::ranges::find_if(
        conventions, [&](const Convention& row) { return name.starts_with(row.prefix); });
    return found == conventions.end() ? nullptr : found;
}

template <typename Items, typename Projection = std::identity>
std::string withCommas(const Items& items, Projection project = {}) {
    std::string joined;
    for (const auto& item : items) {
        joined += joined.empty() ? "" : ", ";
        joined += std::invoke(project, item);
    }
    return joined;
}

} // namespace

std::vector<std::string_view> OpaqueOperation::resultTypes(std::string_view text) const {
    std::vector<std::string_view> types;
    if (afterArrow) {
        types = takeTypes(text, *afterArrow);
        if (types.size() == resultCount) {
            return types;
        }
    }
    const Convention* convention = conventionOf(name);
    types = convention != nullptr && afterColon && !afterArrow ? takeTypes(text, *afterColon)
                                                               : std::vector<std::string_view>();
    if (types.size() != resultCount) {
        types.assign(resultCount, types.empty() ? "none" : types.back());
    }
    for (std::size_t back = 1;
         convention != nullptr && back <= std::min<std::size_t>(2, resultCount); ++back) {
        if (const std::string_view type = convention->unwritten[2 - back]; !type.empty()) {
            types[resultCount - back] = type;
        }
    }
    return types;
}

std::string OpaqueOperation::opening() const {
    std::string text = '"' + name + "\"(" + withCommas(operands, &Operand::name) + ')';
    if (!successors.empty()) {
        text += '[' + withCommas(successors) + ']';
    }
    const bool definesSymbol = leadsWithSymbol && resultCount == 0 && hasRegions;
    if (definesSymbol) {
        const std::string bare(symbols.front().substr(1));
        text += " <{sym_name = " + (bare.starts_with('"') ? bare : '"' + bare + '"') +
                (hasParameters ? ", function_type}>" : "}>");
    } else if (!symbols.empty()) {
        text += " <{symbols = [" + withCommas(symbols) + "]}>";
    }
    return text;
}

std::string OpaqueOperation::closing(std::span<const std::string_view> results) const {
    return ' ' + std::string(conventionOf(name) != nullptr ? dictionary : "") + " : (" +
           withCommas(operands, &Operand::type) + ") -> (" + withCommas(results) + ") " +
           std::string(location);
}

} // namespace fixscope::mlir

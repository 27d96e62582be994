#include "core/formats/mlir/category.h"

#include <algorithm>
#include <cctype>

namespace fixscope::mlir {

Category categoryOf(std::string_view operation) {
    using enum Category;
    // The first row with a word that is in the name decides.
    static const std::vector<std::pair<Category, std::vector<std::string_view>>> rows{
        {Communication, {"barrier", "collective", "all_reduce", "crossreplica", "send", "recv"}},
        {Contraction,
         {"matmul", "matvec", "conv2", "conv3", "conv_", "einsum", "contract", ".dot"}},
        {Reduction, {"reduc", "pool", "tf.sum", "tf.mean"}},
        {Memory,
         {"load", "store", "alloc", "variable", "gather", "scatter", "transfer_", "atomic"}},
        {Rearrangement,
         {"cast", "reshape", "transpose", "slice", "concat", "extract", "insert", "_shape", "splat",
          "subview", "copy", "tf.identity"}},
        {Arithmetic, {"arith.", "math.", "index.", ".add", ".sub", ".mul", "div", ".neg", "cmp"}},
    };
    std::string name(operation);
    std::ranges::transform(name, name.begin(), [](unsigned char byte) {
        return static_cast<char>(std::tolower(byte));
    });
    for (const auto& [category, words] : rows) {
        if (std::ranges::any_of(words, [&](std::string_view word) {
                return name.find(word) != std::string::npos;
            })) {
            return name.ends_with("constant") ? Other : category;
        }
    }
    return Other;
}

} // namespace fixscope::mlir

#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fixscope::test {

/// A random Bril function with any shape of graph, in a form that a test can run or search without
/// any of the product's code. Block n is labelled `.Ln`. The parameters are `a`, `b` and `p`.
struct RandomBril {
    struct Instruction {
        std::string operation;
        std::string dest;
        std::vector<std::string> arguments;
        std::int64_t literal = 0;
        /// For a branch its targets, and for a phi where each argument comes from.
        std::vector<std::size_t> labels = {};
        /// In text().
        std::uint32_t line = 0;
    };
    /// It ends with `br`, `jmp` or `ret`.
    using Block = std::vector<Instruction>;

    /// `withSsa` adds `phi`, `set` and `get`.
    RandomBril(std::uint32_t seed, std::size_t mostBlocks, bool withSsa);

    static std::string label(std::size_t block) { return 'L' + std::to_string(block); }
    const std::vector<std::size_t>& successors(std::size_t block) const {
        return blocks[block].back().labels;
    }

    std::vector<Block> blocks;
    std::string text;
};

} // namespace fixscope::test

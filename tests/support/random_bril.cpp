#include "tests/support/random_bril.h"

#include <algorithm>
#include <random>

namespace fixscope::test {
namespace {

using Instruction = RandomBril::Instruction;

class BrilDice {
public:
    explicit BrilDice(std::uint32_t seed) : m_random(seed) {}

    std::size_t below(std::size_t bound) { return m_random() % bound; }
    template <typename Item>
    Item among(std::initializer_list<Item> items) {
        return items.begin()[below(items.size())];
    }
    std::string integer() { return among({"a", "b", "x", "y", "z"}); }
    std::string boolean() { return among({"p", "q", "r"}); }
    Instruction constant(std::string dest) {
        return {"const",
                std::move(dest),
                {},
                among<std::int64_t>({0, 0, 1, 1, 1, 2, 3, 7, -1, -2, 20, INT64_MAX, INT64_MIN})};
    }
    Instruction comparison() {
        return {among({"lt", "le", "gt", "ge", "eq"}), boolean(), {integer(), integer()}};
    }

    Instruction instruction(bool withSsa) {
        switch (below(withSsa ? 11 : 9)) {
        case 0:
        case 1:
            return constant(integer());
        case 2:
            return {"id", integer(), {integer()}};
        case 3:
            return comparison();
        case 4:
            return below(2) == 0
                       ? Instruction{"not", boolean(), {boolean()}}
                       : Instruction{among({"and", "or"}), boolean(), {boolean(), boolean()}};
        case 5:
            return {"print", "", {integer()}};
        case 9:
            return {"set", "", {among({"x", "y"}), integer()}};
        case 10:
            return {"get", among({"x", "y"}), {}};
        default:
            return {among({"add", "add", "sub", "mul", "div"}), integer(), {integer(), integer()}};
        }
    }

private:
    std::mt19937 m_random;
};

std::string lineOf(const Instruction& instruction) {
    const bool isBoolean = instruction.dest >= "p" && instruction.dest <= "r";
    std::string line =
        instruction.dest.empty() ? "" : instruction.dest + (isBoolean ? ": bool = " : ": int = ");
    line += instruction.operation;
    if (instruction.operation == "const") {
        line += ' ' + std::to_string(instruction.literal);
    }
    for (const std::string& argument : instruction.arguments) {
        line += ' ' + argument;
    }
    for (const std::size_t target : instruction.labels) {
        line += " ." + RandomBril::label(target);
    }
    return line + ";\n";
}

} // namespace

RandomBril::RandomBril(std::uint32_t seed, std::size_t mostBlocks, bool withSsa) {
    BrilDice dice(seed);
    blocks.resize(1 + dice.below(mostBlocks));
    if (dice.below(8) != 0) {
        blocks[0] = {dice.constant("x"),
                     dice.constant("y"),
                     dice.constant("z"),
                     {"lt", "q", {"x", "y"}},
                     {"id", "r", {"p"}}};
        if (withSsa) {
            blocks[0].insert(blocks[0].end(), {{"set", "", {"x", "z"}}, {"set", "", {"y", "z"}}});
        }
    }
    for (std::size_t index = 0; Block & block : blocks) {
        const std::size_t next = std::min(++index, blocks.size() - 1);
        const auto target = [&] { return dice.below(2) == 0 ? next : dice.below(blocks.size()); };
        std::generate_n(std::back_inserter(block), dice.below(4),
                        [&] { return dice.instruction(withSsa); });
        if (const std::size_t kind = dice.below(10); kind < 6) {
            block.push_back(dice.comparison());
            const std::string condition = dice.below(4) == 0 ? dice.boolean() : block.back().dest;
            std::generate_n(std::back_inserter(block), dice.below(2),
                            [&] { return dice.instruction(withSsa); });
            block.push_back({"br", "", {condition}, 0, {target(), target()}});
        } else {
            block.push_back(kind < 9 ? Instruction{"jmp", "", {}, 0, {target()}}
                                     : Instruction{"ret", "", {}});
        }
    }
    for (std::size_t block = 1; withSsa && block < blocks.size(); ++block) {
        for (const char* dest : {"x", "z"}) {
            Instruction phi{"phi", dest, {}};
            for (std::size_t from = 0; from < blocks.size(); ++from) {
                if (std::ranges::count(successors(from), block) != 0) {
                    phi.arguments.push_back(dice.integer());
                    phi.labels.push_back(from);
                }
            }
            if (dice.below(4) == 0) {
                blocks[block].insert(blocks[block].begin(), phi);
            }
        }
    }
    text = "@main(a: int, b: int, p: bool) {\n";
    std::uint32_t line = 1;
    for (std::size_t block = 0; block < blocks.size(); ++block) {
        text += '.' + label(block) + ":\n";
        ++line;
        for (Instruction& instruction : blocks[block]) {
            instruction.line = ++line;
            text += lineOf(instruction);
        }
    }
    text += "}\n";
}

} // namespace fixscope::test

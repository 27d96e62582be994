#pragma once

#include "core/support/index.h"
#include "core/support/text_table.h"

#include <map>
#include <string>

namespace fixscope::hlo {

class Scanner;

using ShapeId = Index<struct ShapeTag>;

/// The nodes of all of a module's results. The largest real modules have some 150,000.
constexpr std::uint32_t maxPositions = 16'000'000;
constexpr std::uint32_t maxTupleDepth = 64;

/// The type of a result: an array, a token, or a tuple of shapes.
struct Shape {
    enum class Kind : std::uint8_t { Array, Token, Tuple };
    struct Element {
        ShapeId shape;
        /// How many nodes after its tuple it comes, in preorder.
        std::uint32_t offset = 0;
    };

    Kind kind = Kind::Array;
    /// The text of a leaf, with its layout. It is empty where the file leaves the shape out.
    std::string_view text;
    std::vector<Element> elements = {};
    /// The size of all its arrays, without the padding that a tiled layout adds.
    std::uint64_t bytes = 0;
    /// The same with that padding, which is what the arrays take in memory.
    std::uint64_t paddedBytes = 0;
    /// How many numbers its arrays hold.
    std::uint64_t count = 0;
    /// The sizes of an array's dimensions. One that has no bound counts as 1.
    std::vector<std::uint64_t> dimensions = {};
    /// The `S(n)` of an array's layout. The device's main memory is 0.
    std::uint32_t memorySpace = 0;
    std::uint32_t nodes = 1;
    std::uint32_t depth = 0;
    /// The same for all shapes that nest tuples in the same way.
    ShapeId structure = {};

    bool isTuple() const { return kind == Kind::Tuple; }
    /// For the node at `offset` in a tuple: which element holds it, and its offset in that.
    std::pair<std::size_t, std::uint32_t> elementAt(std::uint32_t offset) const;
};

/// Holds each distinct shape once.
class Shapes {
public:
    static constexpr ShapeId someArray{0};
    static constexpr ShapeId token{1};
    static constexpr ShapeId u32{2};

    Shapes();

    const Shape& operator[](ShapeId shape) const { return m_shapes[shape]; }
    bool nestAlike(ShapeId left, ShapeId right) const {
        return m_shapes[left].structure == m_shapes[right].structure;
    }
    /// Stops with an ellipsis once longer than `limit`.
    std::string text(ShapeId shape, bool withLayout, std::size_t limit) const;
    /// The shape in a few words and its size, or nothing for `someArray`.
    std::string summary(ShapeId shape, std::string_view separator) const;

    /// The scanner's text must outlive this table.
    ShapeId parse(Scanner& scanner);
    /// The scanner only gives the place for a refusal.
    ShapeId tuple(const std::vector<ShapeId>& elements, const Scanner& scanner);

private:
    ShapeId leaf(std::string_view text);
    ShapeId internTuple(const std::vector<ShapeId>& elements, ShapeId structure);

    Table<ShapeId, Shape> m_shapes;
    TextTable<ShapeId> m_leaves;
    std::map<std::vector<ShapeId>, ShapeId> m_tuples;
};

/// Moves past a shape if one comes next, and says whether it did.
bool skipShape(Scanner& scanner);
/// "24 B", "1.5 MiB"
std::string bytesText(std::uint64_t bytes);

} // namespace fixscope::hlo

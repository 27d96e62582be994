#pragma once

#include "views/graph/scene.h"
#include "views/widgets/row.h"

namespace fixscope {

enum class Length : std::uint8_t {
    Abridged,
    Unabridged,
    Whole, ///< For a picture, in which nobody can ask for fewer lines.
};

BoxContents fillBox(const History& history, const Graph& graph, const Drawing::Box& box,
                    Length length);
/// How many characters wide the box should be, so that it need never change as the cursor moves.
std::size_t charactersAcross(const History& history, const BoxContents& contents);

/// The row for a line, if that has an operation, whose own row is `operationRow`.
Row rowForLine(const History& history, const Line& line, Row operationRow, Moment moment);

} // namespace fixscope

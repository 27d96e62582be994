#pragma once

#include "views/graph/scene.h"

namespace fixscope {

BoxContents fillBox(const History& history, const Graph& graph, const Drawing::Box& box,
                    bool isUnabridged);
/// How many characters wide the box should be, so that it need never change as the cursor moves.
std::size_t charactersAcross(const History& history, const BoxContents& contents);

/// The row for a line, other than a Title, More or Share. `operationRow` is that of its operation.
struct Row;
Row rowForLine(const History& history, const Line& line, Row operationRow, Moment moment);

} // namespace fixscope

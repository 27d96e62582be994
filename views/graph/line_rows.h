#pragma once

// What each line of a box shows at a moment of the run, and how much room that can ever take.

#include "views/graph/scene.h"
#include "views/widgets/row.h"

namespace fixscope {

/// The state of a run that a picture of a scene shows.
struct Reading {
    Moment moment = 0;
    /// The result has the summary's callouts, and no chips for the state that most facts share.
    bool isResult = false;
    /// Where the rows of operations come from, if not straight from the trace.
    std::function<Row(OperationId)> row = {};
};

Row rowForLine(const Scene& scene, const Line& line, const Reading& reading);

/// How many characters wide the box should be, so that it need never change as the cursor moves.
std::size_t charactersAcross(const Scene& scene, const BoxContents& contents);

struct PartSize {
    std::size_t lines = 1;
    std::size_t characters = 0;
};
/// The most room that any value of a cell takes in Part lines.
PartSize measurePart(const Scene& scene, CellId cell);

/// How many characters of the code font a text is as wide as. East Asian ones count twice.
std::size_t columnsOf(const QString& text);

} // namespace fixscope

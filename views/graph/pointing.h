#pragma once

#include "views/graph/line_rows.h"
#include "views/shell/document.h"

namespace fixscope {

/// What is at a point of a scene of the document's run.
struct Pointed {
    enum class Action : std::uint8_t { Nothing, Select, Fold, Lengthen };

    Action action = Action::Nothing;
    BoxId box = {};
    OperationId operation = {};
    CellId cell = {};
    /// The operand whose name is there.
    OperationId target = {};
    /// A function that the line calls.
    FunctionId callee = {};
};

/// The state of the run that the window shows.
Reading readingOf(const Document& document);

Pointed pointAt(const Document& document, const Scene& scene, const Theme& theme, QPointF point);
QString toolTipFor(const Document& document, const Scene& scene, const Pointed& pointed);

/// What a folded region holds: "12 live", "Bytes at the peak: 6.50 GiB".
QStringList statesIn(const Document& document, const Scene& scene, BoxId box);

/// Whether the selected value is an operand of `operation`, or flows into it by its facts.
bool receivesSelection(const Document& document, OperationId operation);

} // namespace fixscope

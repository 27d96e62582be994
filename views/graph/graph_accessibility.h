#pragma once

namespace fixscope {

class GraphView;

/// Lets a screen reader walk through a graph view as a list of the lines of its boxes, each with
/// its facts as its value, and tells the reader when the selection or the scene changes.
void makeAccessible(GraphView& view);

} // namespace fixscope

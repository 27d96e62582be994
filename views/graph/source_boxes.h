#pragma once

// What the boxes say in a graph of source lines.

#include "views/graph/scene.h"

namespace fixscope {

void fillSourceBlock(BoxContents& contents, const Scene& scene, NodeId node, Length length);
/// Such as "for, line 35". It is empty if the region's lines are not known.
std::string sourceTitle(const Scene& scene, NodeId region);
/// The line that a folded region starts with.
std::vector<Token> sourceSample(const Scene& scene, NodeId region);

} // namespace fixscope

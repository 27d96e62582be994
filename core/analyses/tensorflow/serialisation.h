#pragma once

namespace fixscope {
class History;
struct Summary;
} // namespace fixscope

namespace fixscope::side_effects {

/// Says what makes the most operations run one after another.
void summarise(const History& history, Summary& summary);

} // namespace fixscope::side_effects

#pragma once

#include "core/debug/narrator.h"
#include "core/results/finding.h"

namespace fixscope {

/// "%x is varying: two constants meet". The fact is `subject`'s, and the words are `reason`'s.
std::string inBrief(const Narrator& narrator, const Answer& subject, const Answer& reason);

/// Boils the tree of causes down by its shape alone, for any analysis. It keeps a row for each
/// source line or, without source, for each instruction that does more than pass a fact along.
std::vector<Cause> causesByLine(const History& history, Question question);

} // namespace fixscope

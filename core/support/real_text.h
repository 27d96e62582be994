#pragma once

#include <string>

namespace fixscope {

/// The fewest digits that give the number back, written so that it cannot be taken for an integer.
std::string realText(double number);
std::string realText(float number);

} // namespace fixscope

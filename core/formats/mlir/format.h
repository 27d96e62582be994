#pragma once

#include "core/ir/format_info.h"

namespace fixscope::mlir {

inline constexpr FormatInfo formatInfo{"mlir", "MLIR", "//"};
constexpr std::string_view bytecodeMagic = "ML\xEFR";

} // namespace fixscope::mlir

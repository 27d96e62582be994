#pragma once

// XLA's HLO, in the text form of its dumps.

#include "core/formats/input.h"
#include "core/ir/program.h"

#include <memory>

namespace fixscope::hlo {

bool isText(std::string_view bytes);
/// Also true of HLO protos, for which read() says how to get HLO text.
bool recognises(std::string_view bytes);
/// Throws InputError.
std::unique_ptr<Program> read(Input&& input);

} // namespace fixscope::hlo

#pragma once

#include <string_view>

namespace fixscope::test {

/// Reads bytes with one reader, solves every analysis that applies, and asks for all the text that
/// a user could see. An InputError is a proper answer. Anything else that goes wrong is a fault.
///
/// `reader` is spirv, spirv-assembly, hlo, bril, trace or session. Returns false, and does nothing,
/// if the bytes are not for that reader.
bool exercise(std::string_view reader, std::string_view bytes);

} // namespace fixscope::test

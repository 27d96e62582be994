#pragma once

#include <functional>
#include <string>

namespace fixscope {

/// Takes off what gathers round a module when people copy it about: terminal colours, a code fence
/// and the prose outside it, the prefix of a quoted mail or a log, prompts, and the quotes and
/// escapes of a Python string. Lines are emptied and not removed, so they keep their numbers.
///
/// `isModule` says whether a text begins as a module in some format.
std::string unwrapPasted(std::string_view pasted,
                         const std::function<bool(std::string_view)>& isModule);

} // namespace fixscope

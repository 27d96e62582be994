#pragma once

// The one rule for every file that Fixscope writes on request. An output never replaces an input,
// under any name, and replaces a file of another kind only if the user insists.

#include "core/support/error.h"
#include "core/support/system/replace_file.h"

#include <string_view>
#include <vector>

namespace fixscope {

struct OutputPolicy {
    /// The files that the output was made from.
    std::vector<std::string> inputs;
    bool replacesOtherKinds = false;

    /// Throws InputError if the path names one of the inputs, even through a link.
    void refuseInput(const std::string& path) const;
};

/// An output would have replaced a file of another kind.
class OtherKindOfFile : public InputError {
public:
    explicit OtherKindOfFile(const std::string& path,
                             const std::string& cause = "this is another kind of file")
        : InputError(path, {}, cause + ". It is left as it is") {}
};

/// Writes a file, or standard output for `-`, if the policy allows. Throws InputError.
void writeOutput(const std::string& path, std::string_view bytes, const OutputPolicy& policy);
/// The same for a file that need never be in memory. `sample` is a short file of the same kind.
void writeOutput(const std::string& path, const ByteSource& source, std::string_view sample,
                 const OutputPolicy& policy);

} // namespace fixscope

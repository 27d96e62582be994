#pragma once

// A function that is printed without its module refers to metadata, comdats, types and globals that
// are not there. LLVM's parser can make up the globals, and we see to the rest.

#include <string>
#include <string_view>

namespace fixscope::llvm_ir {

/// A whole module says where it is from, or what it is for.
bool mayBeFragment(std::string_view text);

struct CompletedFragment {
    /// It has the same lines as the fragment.
    std::string text;
    /// A type was missing, so sizes and offsets are not the real ones.
    bool hasInventedTypes = false;
};

CompletedFragment completeFragment(std::string_view fragment);

} // namespace fixscope::llvm_ir

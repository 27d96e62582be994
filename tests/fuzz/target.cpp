// The libFuzzer target for every reader. tests/fuzz/run says how to use it.

#include "tests/support/exercise.h"

#include <cstdint>
#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const char* const reader = std::getenv("FIXSCOPE_READER");
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    // -1 keeps an input that is meant for another reader out of the corpus.
    return fixscope::test::exercise(reader == nullptr ? "hlo" : reader, bytes) ? 0 : -1;
}

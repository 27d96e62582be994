#pragma once

namespace glslang {
class TIntermediate;
} // namespace glslang

namespace fixscope::shader {

/// glslang 12 records no line for `if (flag)` or `switch (mode)`, so the branch would seem to be on
/// the line before. It does record one for a swizzle, and one whose value is dropped costs no
/// instruction.
void markConditions(glslang::TIntermediate& tree);

} // namespace fixscope::shader

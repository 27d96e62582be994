// Stands in for compile.cpp where glslang is missing.

#include "app/helpers/shader/tools.h"

namespace fixscope::shader {

Outcome compileWithGlslang(const Input& /*input*/) {
    throw InputError("this build cannot read GLSL or HLSL; install glslang-dev and glslang-tools, "
                     "and build again");
}

} // namespace fixscope::shader

// Stands in for compile.cpp where glslang is missing.

#include "app/helpers/shader/tools.h"

namespace fixscope::shader {

std::vector<std::uint32_t> compile(const Input& /*input*/,
                                   std::map<std::string, std::string>& /*includes*/) {
    throw InputError("this build cannot read GLSL or HLSL; install glslang-dev and glslang-tools, "
                     "and build again");
}

} // namespace fixscope::shader

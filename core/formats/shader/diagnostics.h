#pragma once

#include "core/formats/shader/source_files.h"
#include "core/support/error.h"

namespace fixscope::shader {

/// Turns what a compiler printed into one error: the first that it reported, with a line after the
/// cause for each further faulty line of the source. It knows these forms:
///
///     ERROR: FILE:LINE: 'token' : cause        glslang
///     FILE:LINE:COLUMN: error: cause           DXC, glslc
///     FILE(LINE): error 30015: cause           Slang
///     error[E30015]: cause                     naga and newer Slang, which give
///      --> FILE:LINE:COLUMN                    the place on a later line
InputError errorIn(std::string_view log, const SourceFiles& files);

} // namespace fixscope::shader

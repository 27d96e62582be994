#pragma once

#include "core/formats/spirv/substitute.h"
#include "core/solver/trace.h"

namespace fixscope {

/// A SPIR-V module with the constants that a run proved put in the place of their results. The run
/// must be of constant propagation, solved just now and to its fixpoint. Throws InputError.
spirv::Substituted foldConstants(const Program& program, const Trace& trace);

} // namespace fixscope

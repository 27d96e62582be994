#pragma once

// JAX records its transformations in each instruction's `op_name`, which is such as
// "jit(step)/transpose(jvp(Model))/while/body/closed_call/attention/exp". These read them back.

#include "core/formats/hlo/module.h"

namespace fixscope::hlo {

/// The part of a gradient's computation that an instruction belongs to.
enum class Sweep : std::uint8_t { None, Forward, Backward };

Sweep sweepOf(const Module& module, OperationId operation);
/// Whether it belongs to a function under `jax.checkpoint`, as that is run again for the gradient.
bool isCheckpointed(const Module& module, OperationId operation);

/// Its `op_name` without what the transformations added, which is the same for an instruction and
/// for its recomputation.
std::string nameInLayer(const Module& module, OperationId operation);

/// A name scope with only the names that its author chose: "Model/attention".
std::string authorsScope(std::string_view scope);
/// What the source calls an instruction, such as "exp" or "dot_general", or else its opcode.
std::string primitiveName(const Module& module, OperationId operation);
/// The function that `sourceLine` calls where the instruction comes from, such as "softmax". If the
/// line is empty or has no call there, the innermost scope and the primitive stand in.
std::string callName(const Module& module, OperationId operation, std::string_view sourceLine);
/// An argument of the entry as the source spells it, such as `params['Dense_0']`, or else its id.
std::string_view argumentName(const Module& module, OperationId parameter);
/// "block" for "Model.block", "train.<locals>.block" and the like. Empty for a lambda.
std::string_view functionName(std::string_view qualified);
/// "forward scan", "backward scan" or "loop".
std::string_view loopName(const Module& module, OperationId loop);

} // namespace fixscope::hlo

#pragma once

#include <cstdint>
#include <string_view>

namespace fixscope::hlo {

/// XLA's opcodes, told apart only as far as the reader and the analyses treat them differently.
enum class Opcode : std::uint16_t {
    Header,  ///< No instruction: the first line of a computation.
    Unknown, ///< It may do anything, so it counts as having a side effect.
    Ordinary,
    Elementwise, ///< Its result has the shape of its first operand.
    Converting,  ///< It is elementwise too, but its type may be another: convert, compare.
    Move,        ///< Its elements are those of its first operand: slice, reshape, transpose.
    Assemble,    ///< Its elements are picked from its operands: concatenate, pad, gather.
    Broadcast,   ///< It makes much from little: broadcast, iota.
    Variadic,    ///< With several inputs, each with a start value, it gives a tuple: reduce.
    Effect,      ///< It always has a side effect.
    Collective,  ///< It has a side effect if it has a fixed layout or talks to other programs.
    Alias,       ///< It hands on its first operand: bitcast, domain, opt-barrier.

    AfterAll,
    AllReduceDone,
    AllReduceStart,
    AsyncDone,
    AsyncStart,
    AsyncUpdate,
    BatchNorm,
    Call,
    Conditional,
    Constant,
    Convolution,
    Copy,
    CopyDone,
    CopyStart,
    CustomCall,
    Dot,
    Fusion,
    GetTupleElement,
    Outfeed,
    Parameter,
    RecvDone,
    Reverse,
    Scatter,
    Select, ///< In old files it may choose between tuples.
    Send,
    Sort,
    TopK,
    TransferDone, ///< all-gather-done and collective-permute-done.
    AllGatherStart,
    PermuteStart,
    Tuple,
    UpdateSlice,
    While,
};

/// `call-start` and its like, which are short for an async-start around a call, are AsyncStart,
/// AsyncUpdate and AsyncDone.
Opcode opcodeNamed(std::string_view name);
/// What such a short form wraps: "call". Empty for any other name.
std::string_view wrappedName(std::string_view name);
/// Whether each element of the result depends only on the same element of each operand.
bool isElementwise(Opcode opcode);
bool alwaysHasSideEffect(Opcode opcode);

} // namespace fixscope::hlo

#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace fixscope::bril {

/// Those from Const to Bits2float compute their result from their arguments alone.
enum class Opcode : std::uint16_t {
    // clang-format off
    Const, Id, Set, Get,
    Add, Sub, Mul, Div, Eq, Lt, Gt, Le, Ge,
    Not, And, Or,
    Ceq, Clt, Cgt, Cle, Cge,
    Fadd, Fsub, Fmul, Fdiv, Feq, Flt, Fgt, Fle, Fge,
    Char2int, Float2bits, Int2char, Bits2float,
    Jmp, Br, Ret, Call, Print, Nop, Phi, Undef,
    Alloc, Free, Store, Load, Ptradd,
    // clang-format on
    Unknown,
    // The rest are not instructions.
    Function,
    Parameter,
    Label,
    Merge,      ///< Where several assignments of a variable meet.
    Unassigned, ///< What a variable holds before anything is assigned to it.
};

/// What an instruction must look like.
struct Signature {
    enum class Result : std::uint8_t { No, Yes, Maybe };
    static constexpr int any = -1;

    std::string_view name;
    Result result = Result::Maybe;
    int arguments = any;
    int labels = 0;
    int functions = 0;
};

/// The rows are in the order of Opcode.
inline constexpr auto signatures = [] {
    using enum Signature::Result;
    constexpr int any = Signature::any;
    return std::to_array<Signature>({
        // clang-format off
        {"const", Yes, 0}, {"id", Yes, 1}, {"set", No, 2}, {"get", Yes, 0},
        {"add", Yes, 2}, {"sub", Yes, 2}, {"mul", Yes, 2}, {"div", Yes, 2},
        {"eq", Yes, 2}, {"lt", Yes, 2}, {"gt", Yes, 2}, {"le", Yes, 2}, {"ge", Yes, 2},
        {"not", Yes, 1}, {"and", Yes, 2}, {"or", Yes, 2},
        {"ceq", Yes, 2}, {"clt", Yes, 2}, {"cgt", Yes, 2}, {"cle", Yes, 2}, {"cge", Yes, 2},
        {"fadd", Yes, 2}, {"fsub", Yes, 2}, {"fmul", Yes, 2}, {"fdiv", Yes, 2},
        {"feq", Yes, 2}, {"flt", Yes, 2}, {"fgt", Yes, 2}, {"fle", Yes, 2}, {"fge", Yes, 2},
        {"char2int", Yes, 1}, {"float2bits", Yes, 1}, {"int2char", Yes, 1}, {"bits2float", Yes, 1},
        {"jmp", No, 0, 1}, {"br", No, 1, 2}, {"ret", No}, {"call", Maybe, any, 0, 1},
        {"print", No}, {"nop", No, 0}, {"phi", Yes, any, any}, {"undef", Yes, 0},
        {"alloc", Yes, 1}, {"free", No, 1}, {"store", No, 2}, {"load", Yes, 1}, {"ptradd", Yes, 2},
        // clang-format on
    });
}();
static_assert(signatures.size() == static_cast<std::size_t>(Opcode::Unknown));

} // namespace fixscope::bril

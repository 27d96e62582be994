#include "core/formats/hlo/opcode.h"

#include "core/support/index.h"
#include "core/support/text_table.h"

#include <array>

namespace fixscope::hlo {
namespace {

struct OpcodeGroup {
    Opcode opcode;
    /// Each is followed by a space.
    std::string_view names;
};

constexpr auto opcodeGroups = std::to_array<OpcodeGroup>({
    {Opcode::Ordinary,
     "batch-norm-inference cholesky fft get-dimension-size map partition-id ragged-all-to-all "
     "replica-id rng-bit-generator scan select-and-scatter set-dimension-size shuffle "
     "triangular-solve generate-token "},
    {Opcode::Converting,
     "abs bitcast-convert clamp compare complex convert imag is-finite real stochastic-convert "
     // These are the comparisons of 2018.
     "equal-to greater-than greater-than-or-equal-to less-than less-than-or-equal-to "
     "not-equal-to "},
    {Opcode::Move, "dynamic-reshape dynamic-slice reshape slice transpose "},
    {Opcode::Reverse, "reverse "},
    {Opcode::Assemble, "concatenate gather pad "},
    {Opcode::Broadcast, "broadcast iota "},
    {Opcode::UpdateSlice, "dynamic-update-slice "},
    {Opcode::Dot, "dot ragged-dot scaled-dot "},
    {Opcode::Convolution, "convolution "},
    {Opcode::Elementwise,
     "acos acosh add and asin asinh atan atan2 atanh cbrt ceil cosh cosine count-leading-zeros "
     "divide erf exponential exponential-minus-one floor log log-plus-one logistic "
     "maximum minimum mulhi multiply negate not or popcnt power reduce-precision remainder "
     "round-nearest-afz round-nearest-even rsqrt shift-left shift-right-arithmetic "
     "shift-right-logical sign sine sinh sqrt subtract tan tanh xor "},
    {Opcode::Variadic, "reduce reduce-window "},
    {Opcode::AllReduceStart, "all-reduce-start "},
    {Opcode::Effect, "collective-broadcast infeed recv rng rng-get-and-update-state send-done "},
    {Opcode::Collective,
     "all-gather all-reduce all-to-all collective-permute cross-replica-sum reduce-scatter "},
    {Opcode::Alias, "add-dependency bitcast domain opt-barrier "},
    {Opcode::AfterAll, "after-all "},
    {Opcode::AllGatherStart, "all-gather-start "},
    {Opcode::AllReduceDone, "all-reduce-done "},
    {Opcode::AsyncDone, "async-done "},
    {Opcode::AsyncStart, "async-start "},
    {Opcode::AsyncUpdate, "async-update "},
    {Opcode::BatchNorm, "batch-norm-grad batch-norm-training "},
    {Opcode::Call, "call "},
    {Opcode::Conditional, "conditional "},
    {Opcode::Constant, "constant "},
    {Opcode::Copy, "copy "},
    {Opcode::CopyDone, "copy-done "},
    {Opcode::CopyStart, "copy-start "},
    {Opcode::CustomCall, "custom-call "},
    {Opcode::Fusion, "fusion "},
    {Opcode::GetTupleElement, "get-tuple-element "},
    {Opcode::Outfeed, "outfeed "},
    {Opcode::Parameter, "parameter "},
    {Opcode::PermuteStart, "collective-permute-start "},
    {Opcode::RecvDone, "recv-done "},
    {Opcode::Scatter, "scatter "},
    {Opcode::Select, "select tuple-select "},
    {Opcode::Send, "send "},
    {Opcode::Sort, "sort "},
    {Opcode::TopK, "topk "},
    {Opcode::TransferDone, "all-gather-done collective-permute-done "},
    {Opcode::Tuple, "tuple "},
    {Opcode::While, "while "},
});

Opcode listedOpcode(std::string_view name) {
    using GroupId = Index<OpcodeGroup>;
    static const TextTable<GroupId> groups = [] {
        TextTable<GroupId> table;
        for (std::size_t group = 0; group < opcodeGroups.size(); ++group) {
            for (std::string_view names = opcodeGroups[group].names; !names.empty();) {
                const std::size_t space = names.find(' ');
                table.insert(names.substr(0, space), GroupId(group));
                names.remove_prefix(space + 1);
            }
        }
        return table;
    }();
    const GroupId group = groups.find(name);
    return group ? opcodeGroups[group.value].opcode : Opcode::Unknown;
}

} // namespace

Opcode opcodeNamed(std::string_view name) {
    const Opcode listed = listedOpcode(name);
    if (listed != Opcode::Unknown || wrappedName(name).empty()) {
        return listed;
    }
    return name.ends_with("-start")    ? Opcode::AsyncStart
           : name.ends_with("-update") ? Opcode::AsyncUpdate
                                       : Opcode::AsyncDone;
}

std::string_view wrappedName(std::string_view name) {
    const std::string_view stem = name.substr(0, name.rfind('-'));
    const std::string_view stage = name.substr(stem.size());
    const bool isShortForm = (stage == "-start" || stage == "-update" || stage == "-done") &&
                             listedOpcode(name) == Opcode::Unknown &&
                             listedOpcode(stem) != Opcode::Unknown;
    return isShortForm ? stem : std::string_view();
}

bool isElementwise(Opcode opcode) {
    using enum Opcode;
    return opcode == Elementwise || opcode == Converting || opcode == Select || opcode == Copy;
}

bool alwaysHasSideEffect(Opcode opcode) {
    using enum Opcode;
    return opcode == Unknown || opcode == Effect || opcode == AllGatherStart ||
           opcode == AllReduceStart || opcode == AllReduceDone || opcode == Outfeed ||
           opcode == PermuteStart || opcode == RecvDone || opcode == Send || opcode == TransferDone;
}

} // namespace fixscope::hlo

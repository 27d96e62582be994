#pragma once

#include "core/formats/hlo/module.h"

#include <optional>

namespace fixscope::hlo {

/// How often a `while` runs its body. XLA records it once it knows. Before that it is read from
/// the usual form of a counted loop, in which a counter goes from one constant to another by ones.
std::optional<std::uint64_t> tripCount(const Module& module, OperationId loop);

/// An estimate of the arithmetic in one run of an instruction, not counting what it calls. A
/// multiplication and an addition are two, and any elementwise function is one for each element.
std::uint64_t ownFlops(const Module& module, OperationId operation);

/// Whether it only names or annotates data, so that nothing runs for it.
bool isFree(const Module& module, OperationId operation);
/// Whether it is the instruction at which data starts on its way between devices.
bool isCollective(const Module& module, OperationId operation);
/// Whether it is a copy, or a fusion that does nothing but copy into another layout.
bool isCopy(const Module& module, OperationId operation);

/// The costs of a whole run of a module.
struct Costs {
    explicit Costs(const Module& module);

    /// An instruction's arithmetic over all its runs, with that of its kernel if it is a fusion.
    std::uint64_t flopsWithin(const Module& module, OperationId operation) const;

    /// How often each computation runs. A loop of unknown length counts as one turn, and each
    /// branch as taken. The computation of a reduce or the like counts as 0, since its caller's
    /// estimate covers it.
    Table<FunctionId, std::uint64_t> runs;
    /// Each instruction's own arithmetic over all its runs.
    Table<OperationId, std::uint64_t> flops;
    /// For each computation, the arithmetic of one run, with that of the fusions in it.
    Table<FunctionId, std::uint64_t> flopsOfRun;
    std::uint32_t unknownLoops = 0;
};

} // namespace fixscope::hlo

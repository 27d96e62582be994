// Finds what the forward pass keeps for the gradient, and could compute again instead.

#include "core/analyses/hlo/memory/checks.h"
#include "core/analyses/hlo/memory/wording.h"
#include "core/formats/hlo/costs.h"
#include "core/formats/hlo/jax_names.h"

#include <fmt/format.h>
#include <map>
#include <ranges>

namespace fixscope::hlo_memory {
namespace {

/// Recomputing costs time, so it must lower the peak by at least this part to be worth it.
constexpr std::uint64_t leastPartOfPeak = 20;

/// The deepest named function in which nearly all these bytes are computed.
std::string commonFunction(const Usage& usage, std::span<const StayId> stays) {
    std::map<std::pair<std::size_t, std::string>, std::uint64_t> bytesAtDepth;
    std::uint64_t total = 0;
    for (const StayId id : stays) {
        const std::vector<StackFrame> frames =
            usage.values.module.sourceStack(usage.stays[id].author);
        for (std::size_t depth = 0; const StackFrame& frame : frames) {
            bytesAtDepth[{depth++, std::string(hlo::functionName(frame.function))}] +=
                usage.stays[id].bytes;
        }
        total += frames.empty() ? 0 : usage.stays[id].bytes;
    }
    for (const auto& [function, bytes] : std::views::reverse(bytesAtDepth)) {
        if (!function.second.empty() && bytes >= total - total / 10) {
            return function.second;
        }
    }
    return {};
}

/// One of the `repeats` still has its residuals, while its own gradient is computed.
void addIfWorthIt(const Usage& usage, std::span<const StayId> stays, std::uint64_t repeats,
                  std::string message, const std::string& advice, std::vector<Finding>& findings) {
    const std::uint64_t bytes = usage.bytesAtPeak(stays);
    const std::uint64_t saving = std::min(usage.savingWithout(stays), bytes - bytes / repeats);
    if (saving >= leastCost && saving >= usage.peak() / leastPartOfPeak) {
        const Stay& largest = usage.largestOf(stays);
        findings.push_back({.kind = "recomputable-residuals",
                            .operation = largest.author,
                            .message = std::move(message),
                            .advice = advice + ' ' + savingText(saving),
                            .cause = usage.cellOf(largest),
                            .weight = saving});
    }
}

/// A checkpointed scan still keeps the carry of every turn, so that is not at stake.
void checkScan(const Usage& usage, OperationId loop, std::vector<StayId> stays,
               std::vector<Finding>& findings) {
    const hlo::Module& module = usage.values.module;
    const std::uint64_t kept = usage.bytesAtPeak(stays);
    std::erase_if(stays, [&](StayId id) { return usage.stays[id].holdsCarry; });
    if (stays.empty()) {
        return;
    }
    const std::uint64_t carry = kept - usage.bytesAtPeak(stays);
    // A function that the scan itself is in would be the wrong one to recompute.
    std::string body = commonFunction(usage, stays);
    for (const StackFrame& frame : module.sourceStack(loop)) {
        body = hlo::functionName(frame.function) == body ? "" : body;
    }
    addIfWorthIt(usage, stays, std::max<std::uint64_t>(tripCount(module, loop).value_or(2), 1),
                 fmt::format("{} keeps {} for the gradient{}", loopText(module, loop),
                             sizeText(kept),
                             carry == 0 ? "" : ", of which its carry is " + sizeText(carry)),
                 fmt::format("Recompute {} with `jax.checkpoint`.",
                             body.empty() ? "the scan's body" : '`' + body + '`'),
                 findings);
}

/// Without a scan, layers show as one place in the source that leaves several residuals of one
/// size. Recomputing what runs only once would save nothing.
void checkLayers(const Usage& usage, std::span<const StayId> stays,
                 std::vector<Finding>& findings) {
    const hlo::Module& module = usage.values.module;
    std::map<std::tuple<std::string_view, std::uint32_t, std::uint32_t, std::string, std::uint64_t>,
             std::vector<StayId>>
        bySite;
    for (const StayId id : stays) {
        const Stay& stay = usage.stays[id];
        const SourcePosition source = module.source(stay.author);
        if (source && !isCheckpointed(module, stay.lastReader)) {
            bySite[{source.file, source.line, source.column, primitiveName(module, stay.author),
                    stay.bytes}]
                .push_back(id);
        }
    }
    std::vector<StayId> repeated;
    std::uint64_t once = 0;
    for (const auto& [site, repeats] : bySite) {
        if (repeats.size() > 1) {
            repeated.insert(repeated.end(), repeats.begin(), repeats.end());
            once += usage.stays[repeats.front()].bytes;
        }
    }
    if (once == 0) {
        return;
    }
    const std::uint64_t kept = usage.bytesAtPeak(repeated);
    const std::string function = commonFunction(usage, repeated);
    addIfWorthIt(
        usage, repeated, kept / once,
        fmt::format("the layers of the forward pass keep {} for the gradient", sizeText(kept)),
        // Outside a loop, XLA's scheduler for the CPU does all the recomputing at once.
        fmt::format("Recompute each layer{} with `jax.checkpoint`, and run the layers in a "
                    "`lax.scan`, so that XLA recomputes one at a time.",
                    function.empty() ? "" : fmt::format(" (in `{}`)", function)),
        findings);
}

} // namespace

void findResiduals(const Usage& usage, std::vector<Finding>& findings) {
    std::map<OperationId, std::vector<StayId>> byLoop;
    for (const StayId id : usage.stays.ids()) {
        if (const Stay& stay = usage.stays[id];
            stay.kind == Stay::Kind::Residual && usage.isAtPeak(stay)) {
            byLoop[usage.values.schedule.loopAround(usage.values.makerOf(stay.written))].push_back(
                id);
        }
    }
    for (const auto& [loop, stays] : byLoop) {
        if (loop) {
            checkScan(usage, loop, stays, findings);
        } else {
            checkLayers(usage, stays, findings);
        }
    }
}

} // namespace fixscope::hlo_memory

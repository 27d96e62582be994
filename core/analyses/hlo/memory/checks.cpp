#include "core/analyses/hlo/memory/checks.h"

#include "core/analyses/hlo/memory/wording.h"
#include "core/analyses/registry.h"
#include "core/formats/hlo/array_size.h"
#include "core/formats/hlo/costs.h"
#include "core/formats/hlo/dump/directory.h"
#include "core/formats/hlo/jax_names.h"
#include "core/results/unit.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>

namespace fixscope::hlo_memory {
namespace {

std::string atPeakText(std::uint64_t bytes) {
    return bytes == 0 ? "though not at the peak" : "and holds " + sizeText(bytes) + " at the peak";
}

void findConstants(const Usage& usage, std::vector<Finding>& findings) {
    const hlo::Module& module = usage.values.module;
    for (const Stay& stay : usage.stays) {
        if (stay.kind == Stay::Kind::Constant && stay.bytes >= leastCost) {
            // A constant has no line of its own, but what reads it does.
            const bool usesReader =
                stay.lastReader && !module.source(stay.author) && module.source(stay.lastReader);
            findings.push_back(
                {.kind = "large-constant",
                 .operation = usesReader ? stay.lastReader : stay.author,
                 .message = fmt::format(
                     "the constant {} ({}) is built into the program, and held for the whole run",
                     quotedName(module, stay.author),
                     module.shapes.summary(
                         module.positions[usage.values.positionOf(stay.first)].shape, ", ")),
                 .advice = "Pass the array as an argument, and do not close over it. Each compiled "
                           "program then stops keeping a copy of its own.",
                 .cause = usage.cellOf(stay),
                 .weight = stay.bytes});
        }
    }
}

/// One change to a line mends all the all-gathers that it causes.
void findAllGathers(const Usage& usage, std::vector<Finding>& findings) {
    const hlo::Module& module = usage.values.module;
    std::map<std::pair<std::string_view, std::uint32_t>, std::vector<StayId>> byLine;
    for (const StayId id : usage.stays.ids()) {
        const OperationId maker = usage.values.makerOf(usage.stays[id].first);
        if (usage.stays[id].bytes >= leastCost &&
            module.mnemonic(maker).starts_with("all-gather")) {
            byLine[{module.source(maker).file, module.source(maker).line}].push_back(id);
        }
    }
    for (const auto& [line, stays] : byLine) {
        std::uint64_t bytes = 0;
        for (const StayId id : stays) {
            bytes += usage.stays[id].bytes;
        }
        const Stay& largest = usage.largestOf(stays);
        const OperationId gather = usage.values.makerOf(largest.first);
        findings.push_back(
            {.kind = "large-all-gather",
             .operation = gather,
             .message = fmt::format(
                 "{} {} onto every device, {}",
                 stays.size() == 1 ? quotedName(module, gather) + " brings"
                                   : fmt::format("all-gathering {} arrays brings", stays.size()),
                 sizeText(bytes), atPeakText(usage.bytesAtPeak(stays))),
             .advice =
                 "Keep the array sharded: what reads it wants it whole, because of a sharding "
                 "constraint, `out_shardings`, or an operand that is split along another axis.",
             .cause = usage.cellOf(largest),
             .weight = bytes});
    }
}

/// What to say of the copies that have one reason. The others need no change to the source, or none
/// would remove them.
struct CopyAdvice {
    Copy::Reason reason;
    std::string_view because;
    std::string_view advice;
};

constexpr auto copyAdvice = std::to_array<CopyAdvice>(
    {{Copy::Reason::ReadAfterUpdate, "the old contents of an array are read after its update",
      "Read the updated array instead, so that the update can be made in place."},
     {Copy::Reason::LoopState, "a turn writes its new state while it still needs the old",
      "Run two turns at a time with `unroll=2`, so that the state can go back and forth between "
      "two buffers."},
     {Copy::Reason::ReturnedTwice, "one array is returned twice", "Return it once."},
     {Copy::Reason::ArgumentLayout, "an argument is read only with its dimensions in another order",
      "Store it in that order, so that it need not be transposed on every call."},
     {Copy::Reason::Layout, "a producer and a reader want different layouts",
      "Order the dimensions so that the one writes what the other reads."}});

void findNeedlessCopies(const Usage& usage, std::span<const Copy> copies,
                        std::vector<Finding>& findings) {
    const hlo::Module& module = usage.values.module;
    const hlo::Costs costs(module);
    std::map<std::pair<const CopyAdvice*, OperationId>, std::vector<Copy>> groups;
    for (const Copy& copy : copies) {
        const auto* advice = std::ranges::find(copyAdvice, copy.reason, &CopyAdvice::reason);
        const OperationId loop = usage.values.schedule.loopAround(copy.operation);
        // Differentiation wrote these loops, so no change to the source reorders their reads.
        const bool isDerived = loop && sweepOf(module, loop) != hlo::Sweep::None;
        if (advice != copyAdvice.end() && !isDerived && usage.stays[copy.stay].bytes >= leastCost) {
            groups[{advice, loop}].push_back(copy);
        }
    }
    for (const auto& [key, group] : groups) {
        const auto [advice, loop] = key;
        std::vector<StayId> stays;
        std::uint64_t bytes = 0;
        for (const Copy& copy : group) {
            stays.push_back(copy.stay);
            bytes += usage.stays[copy.stay].bytes;
        }
        const Copy& largest = group.front();
        const Stay& stay = usage.stays[largest.stay];
        const std::uint64_t total =
            hlo::cappedProduct(bytes, costs.runs[module.computationOf(largest.operation)]);
        const std::string when =
            !loop ? ""
                  : fmt::format(" on each turn of {}{}", loopText(module, loop),
                                total > bytes ? ", " + sizeText(total) + " in all" : "");
        findings.push_back(
            {.kind = loop ? "copy-in-loop" : "copy",
             .operation = module.source(largest.operation) || !module.source(stay.author)
                              ? largest.operation
                              : stay.author,
             .message =
                 fmt::format("{} {}{}, because {}",
                             group.size() == 1 ? quotedName(module, largest.operation) + " copies"
                                               : fmt::format("{} copies move", group.size()),
                             sizeText(bytes), when, advice->because),
             .advice = fmt::format("{} {}", advice->advice, savingText(usage.savingWithout(stays))),
             .cause = usage.cellOf(stay),
             .weight = std::max(total, bytes)});
    }
}

std::vector<Finding> findInUsage(const Usage& usage) {
    // In a dump, only the module that runs is judged. Its earlier forms would repeat each finding.
    if (const hlo::Module& module = usage.values.module;
        !module.isScheduled && hlo::hasOptimisedSnapshot(module.origin.path)) {
        return {};
    }
    const std::vector<Copy> copies = findCopies(usage);
    std::vector<Finding> findings;
    findResiduals(usage, findings);
    findUndonated(usage, copies, findings);
    findConstants(usage, findings);
    findAllGathers(usage, findings);
    findNeedlessCopies(usage, copies, findings);
    std::ranges::stable_sort(findings, std::greater(), &Finding::weight);
    return findings;
}

std::vector<Finding> findCosts(const History& history) {
    if (const RangeDomain* domain = RangeDomain::of(history.trace())) {
        return findInUsage(domain->usage(history.trace()));
    }
    // A run that was read from a file has only the text of its ranges, so it is solved anew.
    const Trace trace = solve(history.program(), {.analysis = "memory"});
    std::vector<Finding> findings = findInUsage(RangeDomain::of(trace)->usage(trace));
    for (Finding& finding : findings) {
        finding.cause = {};
    }
    return findings;
}

} // namespace

std::string savingText(std::uint64_t bytes) {
    return bytes < leastCost / 16
               ? "That frees nothing at the peak."
               : fmt::format("That frees about {} at the peak.", sizeText(bytes));
}

const Check check{"residuals, undonated arguments, and large constants, all-gathers and copies",
                  findCosts};

} // namespace fixscope::hlo_memory

// Operations that effects order cannot overlap, so the longest chain of them bounds how parallel a
// function can be. The summary finds that chain, and the longest that each resource makes alone.

#include "core/analyses/tensorflow/serialisation.h"

#include "core/analyses/tensorflow/races.h"
#include "core/debug/order_graph.h"
#include "core/results/summary.h"

#include <algorithm>
#include <fmt/format.h>
#include <map>

namespace fixscope::side_effects {
namespace {

using Type = SummaryTable::Column::Type;

/// What one resource orders in one region.
struct Contention {
    std::string resource;
    std::uint64_t edges = 0;
    std::uint64_t longest = 0;
    /// Where the longest chain ends.
    OperationId last = {};
    /// The length of the chain of this resource that ends at each operation.
    std::map<OperationId, std::uint64_t> lengths = {};
};

class Chains {
public:
    explicit Chains(const History& history)
        : graph(history, history.trace().end()), lengths(history.program().operations.size(), 0),
          previous(history.program().operations.size()) {
        const Program& program = history.program();
        // Effects order operations as the text does, so predecessors are always met first.
        for (const Function& region : program.functions) {
            std::map<std::string, Contention> byResource;
            for (const OperationId operation : region.operations) {
                if (program.operations[operation].kind != OperationKind::Terminator &&
                    graph.state(operation).tone != Tone::Absent) {
                    extend(operation, byResource);
                }
            }
            for (auto& [name, contention] : byResource) {
                contentions.push_back(std::move(contention));
            }
        }
        std::ranges::stable_sort(contentions, std::greater(), [](const Contention& entry) {
            return std::pair(entry.longest, entry.edges);
        });
    }

    OrderGraph graph;
    /// For each operation, the longest chain that ends there and the operation before it in that.
    Table<OperationId, std::uint64_t> lengths;
    Table<OperationId, OperationId> previous;
    /// Where the longest of all ends.
    OperationId last;
    /// The resource that serialises the most is first.
    std::vector<Contention> contentions;

private:
    void extend(OperationId operation, std::map<std::string, Contention>& byResource) {
        lengths[operation] = 1;
        for (const Link& link : graph.links(operation)) {
            if (link.operation == operation) {
                continue;
            }
            if (lengths[link.operation] >= lengths[operation]) {
                lengths[operation] = lengths[link.operation] + 1;
                previous[operation] = link.operation;
            }
            const std::string name(link.group);
            Contention& contention = byResource.try_emplace(name, Contention{name}).first->second;
            const std::uint64_t before =
                contention.lengths.try_emplace(link.operation, 1).first->second;
            std::uint64_t& length = contention.lengths[operation];
            length = std::max(length, before + 1);
            ++contention.edges;
            if (length > contention.longest) {
                contention.longest = length;
                contention.last = operation;
            }
        }
        last = !last || lengths[operation] > lengths[last] ? operation : last;
    }
};

SummaryTable resourceTable(const Chains& chains) {
    SummaryTable table("resources", "Resources",
                       {{"resource", "Resource", Type::Code},
                        {"chain", "In a row"},
                        {"edges", "Edges"},
                        {"last", "Ends at", Type::Instruction}});
    for (const Contention& contention : chains.contentions) {
        table.add({contention.last, chains.graph.cell(contention.last)},
                  {contention.resource, contention.longest, contention.edges});
    }
    return table;
}

SummaryTable chainTable(const Chains& chains) {
    SummaryTable table("chain", "Longest chain",
                       {{"step", "Step"},
                        {"resource", "Waits for", Type::Code},
                        {"operation", "Operation", Type::Instruction}});
    std::vector<OperationId> chain;
    for (OperationId operation = chains.last; operation; operation = chains.previous[operation]) {
        chain.push_back(operation);
    }
    std::ranges::reverse(chain);
    for (const OperationId operation : chain) {
        const std::vector<Link> links = chains.graph.links(operation);
        const auto link = std::ranges::find(links, chains.previous[operation], &Link::operation);
        table.add({operation, chains.graph.cell(operation)},
                  {chains.lengths[operation],
                   link == links.end() ? std::string() : std::string(link->group)});
    }
    return table;
}

} // namespace

void summarise(const History& history, Summary& summary) {
    const Program& program = history.program();
    const Chains chains(history);
    if (chains.contentions.empty()) {
        summary.headline = "Effects order nothing.";
        summary.detail =
            "No two operations conflict over a resource, so only their data orders them.";
        return;
    }
    const std::uint64_t longest = chains.lengths[chains.last];
    const std::string home =
        program.functionName(program.outermost(program.functionOf(chains.last)));
    summary.figures.push_back({"longest-chain", "Longest chain of effects", longest, Unit::Count,
                               fmt::format("operations, in `{}`", home), chains.last});
    summary.tables.push_back(resourceTable(chains));
    summary.tables.push_back(chainTable(chains));
    summary.measures.push_back(
        {"Place in a chain of effects", Unit::Count, Measure::Use::Gutter, chains.lengths});

    const Contention& worst = chains.contentions.front();
    const Finding* finding = summary.findings.empty() ? nullptr : &summary.findings.front();
    summary.isAlarm = finding != nullptr && finding->kind == raceKind;
    // A barrier's weight is the pairs that it orders, so a resource is measured in those too.
    if (finding != nullptr &&
        (summary.isAlarm || 2 * finding->weight >= worst.longest * (worst.longest - 1))) {
        summary.headline = summary.isAlarm ? "Conflicting effects may run in either order."
                                           : fmt::format("`{}` serialises the most.",
                                                         program.mnemonic(finding->operation));
        summary.detail = finding->message + '.';
        summary.focus = finding->operation;
        summary.focusCell = finding->cause;
        return;
    }
    summary.headline = fmt::format("`{}` serialises the most.", worst.resource);
    summary.detail =
        fmt::format("{} on it must run one after another.", countOf(worst.longest, "operation"));
    summary.focus = worst.last;
    summary.focusCell = chains.graph.cell(worst.last);
}

} // namespace fixscope::side_effects

#include "app/commands/commands.h"
#include "core/analyses/registry.h"
#include "core/formats/formats.h"
#include "core/graph/graph.h"

#include <fmt/format.h>

namespace fixscope {

ExitStatus listCommand() {
    const auto printRow = [](std::string_view name, std::string_view title) {
        fmt::print("  {:<22} {}\n", name, title);
    };
    fmt::print("Formats\n");
    for (const Format& format : formats()) {
        printRow(format.name, format.title);
    }
    fmt::print("\nAnalyses (--analysis) and their rules (--rules)\n");
    for (const AnalysisInfo* analysis : analyses()) {
        std::string rules;
        for (const RuleSet& ruleSet : analysis->ruleSets) {
            rules += (rules.empty() ? ": " : ", ") + std::string(ruleSet.name);
        }
        printRow(analysis->name, std::string(analysis->title) + rules);
    }
    fmt::print("\nOrders (--order)\n");
    for (const OrderInfo& order : orders) {
        printRow(order.kind == Order::Kind::Random ? "random:SEED" : order.name, order.title);
    }
    fmt::print("\nGraphs (--graph)\n");
    for (const GraphKindInfo& graph : graphKinds()) {
        printRow(graph.name, graph.title);
    }
    return ExitStatus::Done;
}

} // namespace fixscope

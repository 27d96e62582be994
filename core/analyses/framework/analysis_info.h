#pragma once

#include "core/solver/solver.h"

namespace fixscope {

struct Answer;
struct Cause;
struct Check;
struct Summary;
class History;

/// What an analysis is asked to do.
struct Request {
    const Program& program;
    /// Those to solve. Each has a body, and the one that a user will look at first is first.
    std::vector<FunctionId> functions;
    std::string_view rules;
    /// Each is ID=VALUE, for a constant that the application may replace.
    std::span<const std::string> specializations;
    /// As typed: for a script, its path.
    std::string_view analysis = {};
    /// The text of that script.
    std::string_view script = {};
    std::stop_token stop = {};

    bool followsUpstream() const { return rules == "upstream"; }
};

struct RuleSet {
    std::string_view name;
    std::string_view title;
};

inline constexpr std::array<RuleSet, 2> usualRuleSets{
    {{"default", "Default"}, {"upstream", "Upstream"}}};

/// An analysis as the registry lists it.
struct AnalysisInfo {
    std::string_view name;
    std::string_view title;
    bool (*appliesTo)(const Program& program);
    std::unique_ptr<Analysis> (*make)(Solver& solver, const Request& request);
    std::span<const RuleSet> ruleSets = usualRuleSets;
    /// Another name that --analysis accepts.
    std::string_view alias = {};
    /// The search for findings in its fixpoint, if it has one.
    const Check* check = nullptr;
    /// Fills in a summary of the fixpoint, whose findings are there already. The trace was solved
    /// just now, so it has the analysis's own domains. What this leaves empty gets a plain default.
    void (*summarise)(const History& history, Summary& summary) = nullptr;
    /// Tells why a fact holds in the user's terms, given the chain of first causes that starts at
    /// it. Without this, or where it gives nothing, each cause is told by its rule.
    std::vector<Cause> (*retell)(const History& history, std::span<const Answer> chain) = nullptr;
    /// Whether it says the most about a program that it applies to, so that Result opens with it.
    bool (*leads)(const Program& program) = nullptr;
};

/// Helpers for filling in an AnalysisInfo.
template <typename Interface>
bool implements(const Program& program) {
    return program.as<Interface>() != nullptr;
}
template <typename Concrete>
std::unique_ptr<Analysis> construct(Solver& solver, const Request& request) {
    return std::make_unique<Concrete>(solver, request);
}

} // namespace fixscope

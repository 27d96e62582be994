#pragma once

#include "core/results/summary.h"
#include "core/run/run.h"

namespace fixscope {

/// A run with the analysis's own lattices, which summaries and explanations look into. A session
/// holds only their values, so its module is solved again. That stands in for it if it takes the
/// very same steps; otherwise the recorded run is given back, and is told of in plain terms.
std::shared_ptr<const Run> withOwnLattices(const std::shared_ptr<const Run>& run,
                                           const std::stop_token& stop = {});

// Give these a run withOwnLattices().

Summary summarise(const Run& run);
/// Why a fact holds, in a few rows.
std::vector<Cause> tellWhy(const Run& run, Question question);

struct Membership {
    bool isMember = false;
    std::vector<Cause> causes;
};
/// Whether a set has a member, and why. Throws InputError for a member that it could never have.
Membership tellMember(const Run& run, CellId cell, std::string_view member, Moment moment);
/// Up to `most` members of a fact, as tellMember() takes them. Empty unless the fact is a set.
std::vector<std::string> membersOf(const Run& run, CellId cell, Moment moment, std::size_t most);

/// A finding, and the run that its cause belongs to.
struct RunFinding {
    Finding finding;
    std::shared_ptr<const Run> run;
};
struct Findings {
    /// The most important first.
    std::vector<RunFinding> found;
    /// The subject of each check that was made.
    std::vector<std::string_view> checked;
};
/// Makes every check that applies to the run's module, whichever analysis it belongs to.
Findings findAll(const std::shared_ptr<const Run>& run, const std::stop_token& stop = {});
SummaryTable tableOf(const Findings& findings);

} // namespace fixscope

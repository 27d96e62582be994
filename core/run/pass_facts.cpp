#include "core/run/pass_facts.h"

#include "core/analyses/registry.h"
#include "core/debug/facts.h"
#include "core/support/text.h"

namespace fixscope {

hlo::PassLog::FactReader factReaderFor(const RunOptions& options, std::stop_token stop) {
    constexpr std::size_t longestFact = 200;
    // Pins and a chosen function are about one text, and may not fit another.
    const RunOptions kept{
        .analysis = options.analysis, .rules = options.rules, .script = options.script};
    return [kept, stop = std::move(stop)](const Program& program) {
        const Trace trace = solve(program, kept, stop);
        Table<OperationId, std::string> facts(program.operations.size());
        forEachFact(History(program, trace), trace.end(), [&](const Fact& fact) {
            std::string& text = facts[fact.operation];
            text += (text.empty() ? "" : "; ") + fact.state + (fact.detail.empty() ? "" : " ") +
                    oneLine(fact.detail, longestFact);
        });
        return facts;
    };
}

} // namespace fixscope

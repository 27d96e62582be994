#include "core/analyses/ccp/switched_off.h"

#include "core/analyses/ccp/ccp.h"

namespace fixscope {
namespace {

Trace propagateConstants(const Program& program, std::span<const std::string> settings,
                         const std::stop_token& stop) {
    Request request{program, {}, usualRuleSets.front().name, settings};
    for (const FunctionId function : program.functions.ids()) {
        if (!program.functions[function].blocks.empty()) {
            request.functions.push_back(function);
        }
    }
    Solver solver({.stop = stop});
    const auto analysis = ccp::info.make(solver, request);
    return std::move(solver).run(*analysis);
}

} // namespace

SwitchedOff::SwitchedOff(const Program& program, std::span<const std::string> settings,
                         const std::stop_token& stop) {
    if (settings.empty()) {
        return;
    }
    const auto markWhatRuns = [&](const Trace& trace, bool mark) {
        for (const CellId cell : trace.cells.ids()) {
            const Anchor& anchor = trace.cells[cell].anchor;
            if (anchor.kind == Anchor::Kind::Operation ||
                trace.state(cell, trace.finalValues[cell]).tone == Tone::Absent) {
                continue;
            }
            (anchor.edge() ? edges[anchor.edge().value]
                           : blocks[program.operations[anchor.operation].block.value]) = mark;
        }
    };
    const Trace specialized = propagateConstants(program, settings, stop);
    if (specialized.converged) {
        edges.resize(program.edges.size());
        blocks.resize(program.blocks.size());
        markWhatRuns(propagateConstants(program, {}, stop), true);
        markWhatRuns(specialized, false);
    }
}

} // namespace fixscope

#include "app/commands/commands.h"

#include "app/commands/open.h"
#include "core/analyses/ccp/ccp.h"
#include "core/analyses/ccp/folding.h"
#include "core/formats/spirv/source_text.h"
#include "core/open/open.h"

#include <fmt/format.h>

namespace fixscope {

ExitStatus foldCommand(const Invocation& invocation) {
    RunOptions options = invocation.run;
    if (!options.analysis.empty() && options.analysis != ccp::info.name) {
        throw InputError("fold always uses the analysis `ccp`");
    }
    options.analysis = ccp::info.name;
    auto run = openFile(invocation.file, invocation.read, options, {},
                        {invocation.statesRules, invocation.statesOrder})
                   .runs.front();
    if (run->isRecorded) {
        run = solveAgain(*run, run->options);
    }
    if (!run->trace.converged) {
        return reportEnding(invocation.file, run->history);
    }
    spirv::Substituted folded = foldConstants(*run->program, run->trace);
    if (!invocation.keepsSource) {
        folded.words = spirv::withoutSourceText(spirv::Module(std::move(folded.words)));
    }
    // A module keeps the byte order that it came in.
    if (run->input->bytes.starts_with(spirv::bytesOf({{__builtin_bswap32(spv::MagicNumber)}}))) {
        for (spirv::Word& word : folded.words) {
            word = __builtin_bswap32(word);
        }
    }
    writeOutput(invocation.output, spirv::bytesOf(folded.words),
                outputPolicyFor(*run, invocation.file, invocation.force));
    if (invocation.output != "-") {
        fmt::print("Substituted {} constant{}.\n", folded.count, folded.count == 1 ? "" : "s");
    }
    return ExitStatus::Done;
}

} // namespace fixscope

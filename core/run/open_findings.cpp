#include "core/run/open_findings.h"

#include "core/formats/shader/project/project.h"
#include "core/results/allowances.h"
#include "core/support/error.h"

#include <algorithm>

namespace fixscope {
namespace {

std::vector<std::string> disabledKinds(const Input& input) {
    try {
        return input.confinedTo.empty() ? shader::projectSettingsFor(input.path).disabled
                                        : std::vector<std::string>();
    } catch (const InputError&) {
        // Compiling and `lint` report a faulty project file. Until it is mended it hides nothing.
        return {};
    }
}

} // namespace

std::vector<Finding> openFindings(const Run& run, const Check& check) {
    std::vector<Finding> findings = check.find(run.history);
    if (findings.empty()) {
        return findings;
    }
    const std::string_view bytes = run.input->bytes;
    const bool isListing =
        run.program->compiled.empty() && bytes.find('\0') == std::string_view::npos;
    const Allowances allowances(*run.program, isListing ? bytes : "");
    const std::vector<std::string> disabled = disabledKinds(*run.input);
    std::erase_if(findings, [&](const Finding& finding) {
        return allowances.allowing(finding) != nullptr ||
               std::ranges::count(disabled, finding.kind) != 0;
    });
    return findings;
}

} // namespace fixscope

#include "core/findings/checks.h"

#include "core/findings/effect_checks.h"
#include "core/findings/hlo_checks.h"
#include "core/findings/shader_checks.h"

#include <algorithm>

namespace fixscope {

std::vector<const Check*> checksFor(const Program& program) {
    std::vector<const Check*> checks{
        &shaderCheck,
        &hloLivenessCheck,
        &hloDataflowCheck,
        &effectCheck,
    };
    std::erase_if(checks, [&](const Check* check) {
        return std::ranges::none_of(analyses(), [&](const AnalysisInfo* analysis) {
            return analysis->name == check->analysis && analysis->appliesTo(program);
        });
    });
    return checks;
}

} // namespace fixscope

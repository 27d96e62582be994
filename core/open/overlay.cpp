#include "core/open/overlay.h"

#include <algorithm>

namespace fixscope {

RunOptions overlay(const RunOptions& had, const RunOptions& asked, Stated stated) {
    const RunOptions usual;
    RunOptions options = had;
    if (!asked.analysis.empty() && (asked.analysis != options.analysis || asked.namesScript())) {
        // Rules and pins belong to one analysis, so they do not carry over to another.
        options = {asked.analysis, usual.rules, options.order, options.function,
                   options.specializations};
    }
    const auto take = [&]<typename Field>(Field RunOptions::* field, bool isStated = false) {
        if (isStated || asked.*field != usual.*field) {
            options.*field = asked.*field;
        }
    };
    take(&RunOptions::rules, stated.rules);
    take(&RunOptions::order, stated.order);
    take(&RunOptions::function);
    take(&RunOptions::specializations);
    take(&RunOptions::maxSteps);
    for (const std::string& pin : asked.pins) {
        if (std::ranges::count(options.pins, pin) == 0) {
            options.pins.push_back(pin);
        }
    }
    if (options != had) {
        options.choices = asked.choices;
    }
    return options;
}

} // namespace fixscope

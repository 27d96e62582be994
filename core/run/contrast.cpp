#include "core/run/contrast.h"

#include "core/analyses/registry.h"

#include <filesystem>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fixscope {

Both<std::string> contrast(const Run& left, const Run& right) {
    Both<std::string> names;
    const auto add = [&](auto describe) {
        const Both<std::string> words{describe(left), describe(right)};
        for (const Side side : {Side::Left, Side::Right}) {
            if (words.left != words.right) {
                names[side] += (names[side].empty() ? "" : ", ") + words[side];
            }
        }
    };
    if (left.trace.imported != right.trace.imported) {
        add([](const Run& run) {
            return run.trace.imported ? "the trace" : "our " + run.options.analysis;
        });
        return names;
    }
    const auto fileName = [](const std::string& path) {
        return std::filesystem::path(path).filename().string();
    };
    if (fileName(left.input->path) == fileName(right.input->path)) {
        add([](const Run& run) { return run.input->path; });
    } else {
        add([&](const Run& run) { return fileName(run.input->path); });
    }
    add([&](const Run& run) { return fileName(run.options.analysis); });
    add([](const Run& run) { return run.options.rules; });
    add([](const Run& run) { return run.options.order.text(); });
    add([](const Run& run) {
        return run.options.pins.empty()
                   ? "the run without pins"
                   : fmt::format("the run with {}", fmt::join(run.options.pins, ", "));
    });
    return names.left.empty() ? Both<std::string>{"the first run", "the second run"} : names;
}

std::optional<RunOptions> naturalOpponent(const Run& run) {
    RunOptions options = run.options;
    if (options.namesScript() || options.analysis == unnamedAnalysis) {
        return {};
    }
    if (run.trace.imported) {
        return options;
    }
    if (!options.pins.empty()) {
        options.pins.clear();
        return options;
    }
    return {};
}

} // namespace fixscope

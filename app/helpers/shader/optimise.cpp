#include "app/helpers/shader/tools.h"
#include "core/formats/spirv/promote.h"
#include "core/support/text.h"

#include <fmt/format.h>
#include <spirv-tools/optimizer.hpp>

namespace fixscope::shader {
namespace {

std::vector<std::string> flagsFor(std::string_view pass) {

    if (pass == "ssa") {
        return {"--scalar-replacement=0", "--convert-local-access-chains"};
    }
    if (pass == "inline") {
        return {"--wrap-opkill", "--eliminate-dead-branches", "--merge-return",
                "--inline-entry-points-exhaustive", "--eliminate-dead-functions"};
    }
    return {(pass == "O" || pass == "Os" ? "-" : "--") + std::string(pass)};
}

std::vector<std::uint32_t> runPass(std::span<const std::uint32_t> module, std::string_view pass) {
    spvtools::Optimizer optimizer(SPV_ENV_UNIVERSAL_1_6);
    std::string complaint;
    optimizer.SetMessageConsumer([&](spv_message_level_t level, const char* /*source*/,
                                     const spv_position_t& /*position*/, const char* message) {
        if (level <= SPV_MSG_ERROR && complaint.empty()) {
            complaint = oneLine(message, 300);
        }
    });
    if (!optimizer.RegisterPassesFromFlags(flagsFor(pass))) {
        throw InputError(fmt::format(
            "there is no pass `{}`; use ssa, inline, O, or any that `spirv-opt --help` lists",
            oneLine(pass)));
    }
    // A module need not be valid to be worth looking at, and OpenGL's are often not.
    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    options.set_preserve_spec_constants(true);
    std::vector<std::uint32_t> words;
    if (!optimizer.Run(module.data(), module.size(), &words, options)) {
        throw InputError(fmt::format("SPIRV-Tools {} cannot prepare this module: {}",
                                     spvSoftwareVersionString(), complaint));
    }
    return pass == "ssa" ? spirv::promoteVariables(spirv::Module(std::move(words))) : words;
}

} // namespace

std::vector<std::uint32_t> optimise(std::span<const std::uint32_t> module,
                                    std::string_view passes) {
    std::vector<std::uint32_t> words(module.begin(), module.end());
    constexpr std::string_view separators = ", ";
    for (std::size_t start = passes.find_first_not_of(separators); start < passes.size();) {
        const std::size_t end = passes.find_first_of(separators, start);
        const std::string_view pass = passes.substr(start, end - start);
        words = runPass(words, pass.substr(std::min(pass.find_first_not_of('-'), pass.size())));
        start = passes.find_first_not_of(separators, end);
    }
    return words;
}

} // namespace fixscope::shader

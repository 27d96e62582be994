// Prints the median time from an edit of a shader's source to its run and its findings.

#include "core/open/open.h"
#include "core/run/results.h"

#include <algorithm>
#include <chrono>
#include <fmt/format.h>

using namespace fixscope;

int main(int count, char** arguments) try {
    constexpr int edits = 41;
    if (count != 2) {
        throw InputError("usage: fixscope-edit SHADER");
    }
    std::shared_ptr<const Run> run = openFile(arguments[1], {}, {"divergence"}).runs.front();
    std::vector<double> times;
    for (int edit = 0; edit < edits; ++edit) {
        Input input = *run->input;
        input.bytes += fmt::format("\nconst int edit{0} = {0};\n", edit);
        const auto start = std::chrono::steady_clock::now();
        run = reopen(*run, std::move(input)).runs.front();
        findAll(run);
        times.push_back(
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
                .count());
    }
    std::ranges::sort(times);
    fmt::print("edit {}\n", times[edits / 2]);
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
}

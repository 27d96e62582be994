// The part that is read looks like this:
//
//     allocation 11: size 216, preallocated-temp:
//      value: <59 state.0{1} (phi) @0> (size=32,offset=64): f32[8]{0}

#include "core/formats/hlo/dump/buffers.h"

#include "core/formats/hlo/scanner.h"
#include "core/support/text.h"

#include <algorithm>
#include <filesystem>
#include <map>

namespace fixscope::hlo {
namespace {

constexpr std::size_t shapeLength = 80;

/// What follows the first `mark`, or nothing.
std::string_view textAfter(std::string_view line, std::string_view mark) {
    const std::size_t at = line.find(mark);
    return line.substr(at == std::string_view::npos ? line.size() : at + mark.size());
}

std::string_view useOf(std::string_view allocation) {
    const auto says = [&](std::string_view words) { return !textAfter(allocation, words).empty(); };
    return says(", parameter")      ? "parameter"
           : says("maybe-live-out") ? "output"
           : says(", constant")     ? "constant"
           : says("thread-local")   ? "thread-local"
                                    : "temporary";
}

} // namespace

BufferAssignment::BufferAssignment(std::string_view text) {
    std::string_view allocation;
    // The buffers of the current allocation, by offset and size.
    std::map<std::pair<std::uint64_t, std::uint64_t>, std::size_t> known;
    while (!text.empty()) {
        std::string_view line = text.substr(0, text.find_first_of("\r\n"));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
        if (line.starts_with("Used values:")) {
            break;
        }
        if (line.starts_with("allocation ")) {
            allocation = line;
            known.clear();
            totalBytes += numberAfter(line, " size ");
        } else if (line.starts_with("value: <") && !allocation.empty()) {
            const auto [entry, isNew] = known.try_emplace(
                {numberAfter(line, "offset="), numberAfter(line, "size=")}, buffers.size());
            if (!isNew) {
                ++buffers[entry->second].valueCount;
                continue;
            }
            const std::string_view value = textAfter(textAfter(line, "<"), " ");
            const std::string_view position = value.substr(0, value.find_first_of(" >"));
            const std::string_view name = position.substr(0, position.find('{'));
            const std::string_view index = position.substr(name.size());
            buffers.push_back({oneLine(withoutSigil(name)), oneLine(index == "{}" ? "" : index),
                               oneLine(textAfter(line, "): "), shapeLength),
                               numberAfter(line, "size="), numberAfter(line, "offset="),
                               numberAfter(allocation, "allocation "), useOf(allocation)});
        }
    }
    std::ranges::stable_sort(buffers, std::greater(), &Buffer::bytes);
}

std::string bufferAssignmentBeside(const std::string& modulePath) {
    std::string_view stem = modulePath;
    for (const std::string_view ending : {".gz", ".txt", ".hlo"}) {
        stem.remove_suffix(stem.ends_with(ending) ? ending.size() : 0);
    }
    for (const char* separator : {"-", "."}) {
        for (const char* ending : {"", ".gz"}) {
            std::string path = std::string(stem) + separator + "buffer-assignment.txt" + ending;
            if (std::error_code isUnknown; std::filesystem::is_regular_file(path, isUnknown)) {
                return path;
            }
        }
    }
    return {};
}

} // namespace fixscope::hlo

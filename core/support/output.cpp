#include "core/support/output.h"

#include "core/support/system/file.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <iterator>

namespace fixscope {
namespace {

constexpr std::size_t openingBytes = 400;

/// Names the kind of a file by its content. Text in no format of its own, such as a table, is
/// named by its first line.
std::string_view kindOfContent(std::string_view bytes) {
    struct Signature {
        std::string_view start;
        std::string_view kind;
    };
    static constexpr auto signatures = std::to_array<Signature>({{"\x03\x02\x23\x07", "SPIR-V"},
                                                                 {"\x07\x23\x02\x03", "SPIR-V"},
                                                                 {"\x89PNG", "PNG"},
                                                                 {"%PDF-", "PDF"},
                                                                 {"digraph", "DOT"},
                                                                 {"<svg", "SVG"},
                                                                 {"\\begin{tabular}", "LaTeX"}});
    for (const auto& [start, kind] : signatures) {
        if (bytes.starts_with(start)) {
            return kind;
        }
    }
    const bool isSvg = bytes.starts_with("<?xml") &&
                       bytes.substr(0, openingBytes).find("<svg") != std::string_view::npos;
    return isSvg ? "SVG" : bytes.substr(0, bytes.find_first_of("\r\n"));
}

/// A table that someone has gone on to write under has become their document.
bool isOnlyATable(std::string_view text) {
    text = text.substr(0, text.find_last_not_of(" \r\n") + 1);
    if (!text.starts_with('|')) {
        return text.ends_with("\\end{tabular}");
    }
    return std::ranges::adjacent_find(text, [](char first, char second) {
               return first == '\n' && second != '|';
           }) == text.end();
}

bool isOfSameKind(const std::string& path, std::string_view bytes) {
    std::ifstream file(path, std::ios::binary);
    std::string old(kindOfContent(bytes).size() + openingBytes, '\0');
    old.resize(static_cast<std::size_t>(file.read(old.data(), std::ssize(old)).gcount()));
    if (kindOfContent(old) != kindOfContent(bytes)) {
        return false;
    }
    return !isOnlyATable(bytes) ||
           isOnlyATable(old.append(std::istreambuf_iterator<char>(file), {}));
}

} // namespace

void OutputPolicy::refuseInput(const std::string& path) const {
    for (const std::string& input : inputs) {
        if (path != "-" && isSameFile(path, input)) {
            throw InputError(path, {},
                             "this file is an input, so it is left as it is; choose another name");
        }
    }
}

void writeOutput(const std::string& path, std::string_view bytes, const OutputPolicy& policy) {
    writeOutput(
        path,
        [bytes](const ByteSink& sink) {
            sink(bytes);
            return true;
        },
        bytes, policy);
}

void writeOutput(const std::string& path, const ByteSource& source, std::string_view sample,
                 const OutputPolicy& policy) {
    policy.refuseInput(path);
    std::error_code hasNoSize;
    const bool holdsSomething =
        path != "-" && std::filesystem::file_size(path, hasNoSize) > 0 && !hasNoSize;
    if (holdsSomething && !policy.replacesOtherKinds && !isOfSameKind(path, sample)) {
        throw OtherKindOfFile(path);
    }
    replaceFile(path, source);
}

} // namespace fixscope

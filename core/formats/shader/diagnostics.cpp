#include "core/formats/shader/diagnostics.h"

#include "core/support/lines.h"
#include "core/support/text.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <span>

namespace fixscope::shader {
namespace {

constexpr std::size_t mostErrors = 20;
constexpr std::size_t longestCause = 2000;
constexpr std::size_t nowhere = std::string_view::npos;

struct Diagnostic {
    const SourceFiles::File* file = nullptr;
    InputError::Place place;
    std::string_view cause;
};

/// Drops the punctuation that parts a place or a token from what is said about it.
std::string_view withoutMarks(std::string_view text) {
    return text.substr(std::min(text.find_first_not_of("): "), text.size()));
}

/// Reads `FILE:LINE[:COLUMN]` or `FILE(LINE[,COLUMN])`. What follows is left as the cause.
std::optional<Diagnostic> placeAtStart(std::string_view line, const SourceFiles& files) {
    const char* end = line.data() + line.size();
    for (std::size_t mark = line.find_first_of(":("); mark != nowhere;
         mark = line.find_first_of(":(", mark + 1)) {
        Diagnostic found{files.withAlias(line.substr(0, mark)), {}, {}};
        // naga's validator gives only the last part of the path.
        if (const SourceFiles::File& input = files.all().front();
            input.alias.ends_with('/' + std::string(line.substr(0, mark)))) {
            found.file = &input;
        }
        const char* rest = std::from_chars(&line[mark] + 1, end, found.place.line).ptr;
        if (found.file == nullptr || rest == &line[mark] + 1) {
            continue;
        }
        if (rest != end && (*rest == ':' || *rest == ',')) {
            rest = std::from_chars(rest + 1, end, found.place.column).ptr;
        }
        found.place.line = std::max<std::size_t>(found.place.line, 1);
        found.cause = withoutMarks({rest, end});
        return found;
    }
    return {};
}

/// What follows a heading such as `error:`, `fatal error 1:` or `error[E1]:`. None for a warning.
std::optional<std::string_view> afterErrorHeading(std::string_view text) {
    const std::size_t colon = text.find(':');
    const bool isError = text.starts_with("error") || text.starts_with("fatal error");
    return isError && colon != nowhere ? std::optional(withoutBlanks(text.substr(colon + 1)))
                                       : std::nullopt;
}

std::vector<Diagnostic> diagnosticsIn(std::string_view log, const SourceFiles& files) {
    std::vector<Diagnostic> found;
    // Whether the last line was an error whose place is still to come.
    for (bool awaitsPlace = false; !log.empty();) {
        const std::string_view line =
            withoutBlanks(log.substr(0, std::min(log.find('\n'), longestCause)));
        log.remove_prefix(std::min(log.find('\n'), log.size() - 1) + 1);
        const bool pointsBack =
            awaitsPlace && (line.starts_with("--> ") || line.starts_with("┌─ "));
        awaitsPlace = false;
        if (pointsBack) {
            if (auto place = placeAtStart(line.substr(line.find(' ') + 1), files)) {
                found.back() = {place->file, place->place, found.back().cause};
            }
        } else if (line.starts_with("ERROR: ")) {
            const std::string_view rest = line.substr(line.find(' ') + 1);
            found.push_back(placeAtStart(rest, files).value_or(Diagnostic{nullptr, {}, rest}));
        } else if (const auto cause = afterErrorHeading(line)) {
            found.push_back({nullptr, {}, *cause});
            awaitsPlace = true;
        } else if (const auto placed = placeAtStart(line, files)) {
            if (const auto placedCause = afterErrorHeading(placed->cause)) {
                found.push_back({placed->file, placed->place, *placedCause});
            }
        }
    }
    return found;
}

/// glslang starts a cause with the token at fault, and gives no column.
InputError errorOf(Diagnostic diagnostic, const SourceFiles& files) {
    auto& [file, place, cause] = diagnostic;
    if (file == nullptr) {
        return InputError(oneLine(cause));
    }
    std::string_view token;
    if (const std::size_t end = std::min(cause.find("' :", 1), cause.find("':", 1));
        cause.starts_with('\'') && end != nowhere) {
        token = cause.substr(1, end - 1);
        cause = withoutMarks(cause.substr(end + 1));
    }
    if (place.column == 0) {
        const std::size_t found =
            Lines(file->text)[static_cast<std::uint32_t>(place.line)].find(token);
        place.column = found == nowhere ? 1 : found + 1;
    }
    return {file == &files.all().front() ? "" : file->path, place,
            oneLine((token.empty() ? "" : '`' + std::string(token) + "`: ") + std::string(cause))};
}

} // namespace

InputError errorIn(std::string_view log, const SourceFiles& files) {
    std::vector<InputError> errors;
    for (const Diagnostic& diagnostic : diagnosticsIn(log, files)) {
        InputError error = errorOf(diagnostic, files);
        // What else a compiler says of a line mostly follows from its first complaint.
        const auto sharesLine = [&](const InputError& other) {
            return other.file() == error.file() && other.place().line == error.place().line;
        };
        const bool isSummary =
            error.place().line == 0 || diagnostic.cause.find("compilation terminated") != nowhere;
        if (errors.empty() || (!isSummary && errors.size() < mostErrors &&
                               std::ranges::none_of(errors, sharesLine))) {
            errors.push_back(std::move(error));
        }
    }
    if (errors.empty()) {
        return InputError(oneLine(withoutBlanks(log), longestCause));
    }
    std::string causes = errors.front().what();
    for (const InputError& error : std::span(errors).subspan(1)) {
        causes += '\n' + error.describe(files.all().front().path);
    }
    return {errors.front().file(), errors.front().place(), causes};
}

} // namespace fixscope::shader

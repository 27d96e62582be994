#include "core/ir/lookup.h"

#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>
#include <charconv>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fixscope {
namespace {

constexpr std::size_t choicesListed = 6;

/// An id is a better match than a name, and a whole name better than one that needed its number.
enum class Match : std::uint8_t { None, Stem, Name, Id };

Match match(const Program& program, OperationId operation, std::string_view wanted) {
    const std::string id(withoutSigil(program.id(operation)));
    if (id == wanted) {
        return Match::Id;
    }
    if (program.operations[operation].kind == OperationKind::Constant) {
        return Match::None;
    }
    const std::string name(withoutSigil(program.name(operation)));
    if (name == wanted) {
        return Match::Name;
    }
    return name.starts_with(wanted) && name.substr(wanted.size()) == '.' + id ? Match::Stem
                                                                              : Match::None;
}

OperationId choose(const Program& program, std::span<const OperationId> candidates,
                   std::string_view name, std::string_view what) {
    Match best = Match::Stem;
    std::vector<OperationId> found;
    for (const OperationId candidate : candidates) {
        const Match quality = match(program, candidate, withoutSigil(name));
        if (quality > best) {
            best = quality;
            found.clear();
        }
        if (quality == best) {
            found.push_back(candidate);
        }
    }
    if (found.size() == 1) {
        return found.front();
    }
    if (found.empty()) {
        throw InputError(fmt::format("there is no {} named `{}`", what, name));
    }
    std::vector<std::string> choices;
    for (const OperationId choice : std::span(found).first(std::min(found.size(), choicesListed))) {
        const FunctionId function = program.functionOf(choice);
        const bool isLocal = function && program.functions[function].header != choice;
        choices.push_back((isLocal ? program.functionName(program.outermost(function)) + '/' : "") +
                          program.name(choice));
    }
    throw InputError(fmt::format("`{}` could be {}{}", name, fmt::join(choices, " or "),
                                 found.size() > choicesListed ? " or others" : ""));
}

} // namespace

FunctionId findFunction(const Program& program, std::string_view name) {
    std::vector<OperationId> headers;
    for (const Function& function : program.functions) {
        headers.push_back(function.header);
    }
    return program.functionOf(choose(program, headers, name, "function"));
}

OperationId findOperation(const Program& program, std::string_view name, FunctionId scope) {
    if (const std::size_t slash = name.find('/'); slash != std::string_view::npos) {
        scope = findFunction(program, name.substr(0, slash));
        name.remove_prefix(slash + 1);
    }
    std::vector<OperationId> candidates;
    for (const OperationId operation : program.operations.ids()) {
        const FunctionId function = program.functionOf(operation);
        const bool isInScope =
            !scope || !function || function == scope || program.outermost(function) == scope;
        if (program.operations[operation].hasResult && isInScope) {
            candidates.push_back(operation);
        }
    }
    return choose(program, candidates, name, "value or block");
}

std::vector<OperationId> findLine(const Program& program, std::string_view place,
                                  std::string_view modulePath) {
    const std::size_t colon = place.rfind(':');
    std::uint32_t line = 0;
    const char* end = place.data() + place.size();
    if (colon == std::string_view::npos ||
        std::from_chars(place.data() + colon + 1, end, line).ptr != end) {
        return {};
    }
    const std::string file(place.substr(0, colon));
    const auto isNamed = [&](std::string_view path) {
        return path == file || path.ends_with('/' + file) ||
               file.ends_with('/' + std::string(path));
    };
    const bool isSource = std::ranges::any_of(program.sourceFiles(), isNamed);
    if (!isSource && !isNamed(modulePath)) {
        return {};
    }
    std::vector<OperationId> found;
    for (const OperationId operation : program.operations.ids()) {
        const SourcePosition source = isSource ? program.source(operation) : SourcePosition();
        if (isSource ? source.line == line && isNamed(source.file)
                     : program.line(operation) == line && !program.isImplicit(operation)) {
            found.push_back(operation);
        }
    }
    if (found.empty()) {
        throw InputError(fmt::format("line {} of {} has no instruction", line, file));
    }
    return found;
}

} // namespace fixscope

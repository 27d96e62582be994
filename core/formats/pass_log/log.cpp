#include "core/formats/pass_log/log.h"

#include "core/formats/llvm/read.h"
#include "core/formats/mlir/read.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fixscope::pass_log {
namespace {

constexpr std::size_t sniffedBytes = std::size_t{1} << 16U;
constexpr std::size_t none = std::string_view::npos;

std::string_view takeLine(std::string_view& text) {
    const std::string_view line(text.begin(), std::ranges::find_if(text, [](char byte) {
                                    return byte == '\n' || byte == '\r';
                                }));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line.substr(0, line.find_last_not_of(" \t") + 1);
}

std::string_view after(std::string_view text, std::string_view mark) {
    const std::size_t at = text.find(mark);
    return at == none ? std::string_view() : text.substr(at + mark.size());
}

std::string_view before(std::string_view text, std::string_view mark) {
    return text.substr(0, text.find(mark));
}

/// What a heading says between its decorations, such as "Dump After SROAPass on main". It is empty
/// for any other line.
std::string_view headingIn(std::string_view line) {
    for (const std::string_view opening : {"*** IR ", "; *** IR ", "# *** IR ", "// -----// IR "}) {
        if (line.starts_with(opening)) {
            return before(before(line.substr(opening.size()), " ***"), " //-----");
        }
    }
    return {};
}

/// The name that a text starts with, with its sigil and any quotes.
std::string_view nameAt(std::string_view text) {
    if (text.substr(1).starts_with('"')) {
        return text.substr(0, std::min(text.find('"', 2), text.size() - 1) + 1);
    }
    const auto* end = std::find_if_not(text.begin() + 1, text.end(), [](unsigned char byte) {
        return std::isalnum(byte) != 0 || byte == '_' || byte == '.' || byte == '$' || byte == '-';
    });
    return {text.begin(), end};
}

/// The function whose body starts on a line, if any does.
std::string_view functionOpenedBy(std::string_view line) {
    line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
    const std::string_view word = line.substr(0, line.find_first_of(" ("));
    if (!line.ends_with('{') ||
        (word != "define" && !word.ends_with(".func") && !word.ends_with(".func\""))) {
        return {};
    }
    if (word.starts_with('"')) {
        return before(after(line, "sym_name = \""), "\"");
    }
    return line.find('@') == none ? "" : nameAt(line.substr(line.find('@'))).substr(1);
}

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](unsigned char byte) {
        return static_cast<char>(std::tolower(byte));
    });
    return lower;
}

} // namespace

Log::Log(std::string text) : m_text(std::move(text)) {
    std::string_view heading;
    const char* body = m_text.data();
    for (std::string_view rest = m_text; !rest.empty();) {
        const char* start = rest.data();
        if (const std::string_view next = headingIn(takeLine(rest)); !next.empty()) {
            addSection(std::exchange(heading, next), {std::exchange(body, rest.data()), start});
        }
    }
    addSection(heading, {body, m_text.data() + m_text.size()});
    if (functions.empty()) {
        throw InputError(
            {1, 1}, "this is no log of passes that shows a whole function. LLVM prints one with "
                    "-print-after-all or -print-changed, and MLIR with --mlir-print-ir-after-all");
    }
}

void Log::addSection(std::string_view heading, std::string_view body) {
    const std::string_view target = after(heading, " on ");
    const std::string_view pass =
        before(before(after(after(heading, "Dump "), " "), " on "), " ('");
    if (!heading.starts_with("Dump ") || heading.ends_with("no change") ||
        heading.ends_with("filtered out")) {
        return;
    }
    // A printer closes a function with a brace under its first word.
    std::vector<std::pair<std::string_view, std::string_view>> found;
    Definitions definitions;
    while (!body.empty()) {
        const std::string_view line = takeLine(body);
        if (const std::string_view name = functionOpenedBy(line); !name.empty()) {
            const std::string closing =
                std::string(line.substr(0, line.find_first_not_of(' '))) + '}';
            while (!body.empty() && !takeLine(body).starts_with(closing)) {
            }
            found.emplace_back(name, std::string_view(line.data(), body.data()));
        } else if (line.size() > 1 && std::string_view("%@#!").find(line[0]) != none &&
                   line.substr(nameAt(line).size()).starts_with(" = ") &&
                   (line[0] != '!' || std::isalpha(static_cast<unsigned char>(line[1])) != 0)) {
            definitions.emplace(nameAt(line), line);
        }
    }
    if (found.empty() && target.starts_with("loop ")) {
        std::vector<std::string_view>& passes = m_loopPasses[after(target, " in function ")];
        passes.insert(passes.end(), std::ranges::count(passes, pass) == 0 ? 1 : 0, pass);
    }
    if (!found.empty() && !definitions.empty()) {
        m_modules.push_back(std::move(definitions));
    }
    const bool isAfter = heading.starts_with("Dump After ");
    const std::string title =
        oneLine(isAfter                               ? std::string(pass)
                : heading.starts_with("Dump Before ") ? "before " + std::string(pass)
                                                      : "start");
    for (const auto& [name, text] : found) {
        // Under -print-module-scope, a pass on one function prints all the others too.
        addDump(name,
                {title, isAfter ? title : "a pass that was not printed, " + title, text,
                 m_modules.size() - 1},
                found.size() > 1 && !target.empty() && target != "[module]" && target != name);
    }
}

void Log::addDump(std::string_view function, Dump dump, bool onlyIfChanged) {
    function = function.substr(
        0, static_cast<std::size_t>(
               std::ranges::find_if(function,
                                    [](unsigned char byte) { return std::iscntrl(byte) != 0; }) -
               function.begin()));
    const auto [number, isNew] = m_numbers.try_emplace(function, functions.size());
    if (isNew) {
        functions.push_back({std::string(function), {}});
    }
    std::vector<Dump>& dumps = functions[number->second].dumps;
    if (onlyIfChanged && !isNew && dumps.back().text == dump.text) {
        return;
    }
    if (const auto unseen = m_loopPasses.extract(function)) {
        dump.author += oneLine(
            fmt::format(", or by a loop pass before it ({})", fmt::join(unseen.mapped(), ", ")));
    }
    dumps.push_back(std::move(dump));
}

Log::Place Log::find(std::string_view choice) const {
    const auto functionNamed = [&](std::string_view name) {
        const auto found = m_numbers.find(withoutSigil(name));
        return found == m_numbers.end()
                   ? functions.end()
                   : functions.begin() + static_cast<std::ptrdiff_t>(found->second);
    };
    auto function = functionNamed(choice);
    std::string_view pass = function == functions.end() ? choice : "";
    if (const std::size_t colon = pass.rfind(':'); colon != none) {
        function = functionNamed(pass.substr(0, colon));
        if (function == functions.end()) {
            throw InputError(fmt::format("the log has no function `{}`", pass.substr(0, colon)));
        }
        pass.remove_prefix(colon + 1);
    } else if (function == functions.end()) {
        function = std::ranges::max_element(functions, {}, [](const FunctionHistory& history) {
            return history.dumps.front().text.size();
        });
    }
    const std::vector<Dump>& dumps = function->dumps;
    std::size_t number = dumps.size();
    if (!pass.empty() && std::from_chars(pass.begin(), pass.end(), number).ptr != pass.end()) {
        const auto named = std::ranges::find_if(dumps, [&](const Dump& dump) {
            return lowerCase(dump.title).find(lowerCase(pass)) != none;
        });
        number = static_cast<std::size_t>(named - dumps.begin()) + 1;
    }
    if (number == 0 || number > dumps.size()) {
        throw InputError(
            fmt::format("`{}` is no function of the log, and none of the {} passes on `{}`", pass,
                        dumps.size(), function->name));
    }
    return {static_cast<std::size_t>(function - functions.begin()), number - 1};
}

std::string Log::choiceOf(Place place) const {
    return fmt::format("{}:{}", functions[place.function].name, place.dump + 1);
}

std::unique_ptr<Program> Log::read(Place place) const {
    const Dump& dump = dumpAt(place);
    const Definitions& definitions = m_modules[dump.module];
    // The lines are kept in the order of the log, since an alias must come before its uses.
    std::map<const char*, std::string_view> needed;
    for (std::vector<std::string_view> pending{dump.text}; !pending.empty();) {
        const std::string_view text = pending.back();
        pending.pop_back();
        for (std::size_t at = text.find_first_of("%@#!"); at != none;
             at = text.find_first_of("%@#!", at + 1)) {
            const auto found = definitions.find(nameAt(text.substr(at)));
            if (found != definitions.end() &&
                needed.emplace(found->second.data(), found->second).second) {
                pending.push_back(found->second);
            }
        }
    }
    std::string text;
    for (const auto& [start, line] : needed) {
        text += std::string(line) + '\n';
    }
    text += dump.text;
    std::unique_ptr<Program> program =
        dump.text.starts_with("define") ? llvm::read({text, {}, {}}) : mlir::read({text, {}, {}});
    program->compiled = std::move(text);
    // That a function lacks its module is no news here.
    program->notes.clear();
    return program;
}

bool recognises(std::string_view bytes) {
    std::size_t headings = 0;
    for (std::string_view rest = bytes.substr(0, sniffedBytes).find(" IR Dump ") == none ? ""
                                                                                         : bytes;
         !rest.empty() && headings < 2;) {
        const std::string_view line = takeLine(rest);
        headings += headingIn(line).empty() ? 0U : line.starts_with('*') ? 2U : 1U;
    }
    return headings >= 2;
}

std::unique_ptr<Program> read(Input&& input) {
    const Log log(std::move(input.bytes));
    const Log::Place place = log.find(input.options.prepare);
    try {
        return log.read(place);
    } catch (const InputError& error) {
        throw InputError(error.describe(log.choiceOf(place)));
    }
}

} // namespace fixscope::pass_log

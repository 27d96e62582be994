#include "core/storage/json_trace/trace_reader.h"

#include "core/storage/json_trace/graph_program.h"
#include "core/storage/json_trace/trace_steps.h"
#include "core/storage/stored_module.h"
#include "core/support/error.h"
#include "core/support/system/file.h"

#include <charconv>
#include <filesystem>
#include <fmt/format.h>

namespace fixscope {
namespace {

constexpr std::string_view headerField = "fixscope-trace";

bool isOfGraph(const Record& record) {
    return !record.has("step") &&
           (record.has("function") || record.has("block") || record.has("node"));
}

/// What a record holds as `text`, or as `hex` if it is not UTF-8.
std::string embeddedIn(const Record& record) {
    std::string bytes = record.content("text");
    const std::string hex = record.content("hex");
    for (std::size_t digit = 0; digit < hex.size(); digit += 2) {
        unsigned byte = 0;
        const char* end = hex.data() + std::min(digit + 2, hex.size());
        if (std::from_chars(&hex[digit], end, byte, 16).ptr != &hex[digit] + 2) {
            throw InputError("`hex` should hold two hexadecimal digits for each byte");
        }
        bytes += static_cast<char>(byte);
    }
    return bytes;
}

Module moduleIn(const Record& record, const Input& trace, std::string_view analysis) {
    Input input{embeddedIn(record),
                record.content("module"),
                {record.text("prepare"), record.text("stage"), record.text("entry"),
                 record.texts("defines"), record.texts("include-folders")}};
    for (const Json& item : record.list("includes")) {
        input.includes[Record(item).content("name")] = embeddedIn(Record(item));
    }
    input.confinedTo = trace.confinedTo;
    input.options.suit(analysis);
    const Json* compiled = record.find("compiled");
    std::string compiledBytes = compiled != nullptr ? embeddedIn(Record(*compiled)) : "";
    const bool isReference = input.bytes.empty();
    input.path = input.path.empty() ? "<embedded>" : input.path;
    if (isReference) {
        const auto folder = std::filesystem::path(trace.path).parent_path();
        input.path = (folder.empty() ? "." : folder) / input.path;
    }
    const std::string path = input.path;
    try {
        if (isReference) {
            // A trace must not make us wait on a pipe or a terminal.
            if (std::error_code unreadable; !std::filesystem::is_regular_file(path, unreadable)) {
                throw InputError("there is no such file");
            }
            if (!trace.mayRead(path)) {
                throw InputError("it is outside the lesson's folder");
            }
            input.bytes = readFile(path);
        }
        return readModule(std::move(input), std::move(compiledBytes));
    } catch (const InputError& error) {
        throw InputError("cannot read its module: " + error.describe(path));
    }
}

RunOptions optionsIn(const Record& header) {
    if (!header.has(headerField)) {
        throw InputError(
            fmt::format("the first line should have \"{}\": {}", headerField, traceVersion));
    }
    if (const std::string version = header.text(headerField);
        version != std::to_string(traceVersion) && *header.find(headerField) != traceVersion) {
        throw InputError(fmt::format("this trace has version {} of the format, and this release of "
                                     "Fixscope reads version {}",
                                     version, traceVersion));
    }
    RunOptions options;
    options.analysis = header.text("analysis", unnamedAnalysis);
    options.rules = header.text("rules", options.rules);
    options.order = Order::parse(header.text("order", "fifo"));
    options.function = header.text("only-function");
    options.specializations = header.texts("specializations");
    options.pins = header.texts("pins");
    return options;
}

/// Builds the graph that a trace brings with it, and appends the graph's records to `lines`.
std::unique_ptr<Program> graphIn(std::string_view bytes, std::string& lines) {
    std::vector<GraphItem> items;
    forEachRecord(bytes, [&](const Record& record, const JsonLine& line) {
        using enum GraphItem::Kind;
        if (!isOfGraph(record)) {
            return true;
        }
        lines.append(line.text) += '\n';
        if (record.has("node")) {
            items.push_back({Node, record.text("node"), record.text("text"), record.texts("uses"),
                             line.number});
        } else if (record.has("block")) {
            items.push_back({Block, record.text("block"), {}, record.texts("next"), line.number});
            for (std::string& text : record.texts("lines")) {
                items.push_back({Node, {}, std::move(text), {}, line.number});
            }
        } else {
            items.push_back({Function, record.text("function"), {}, {}, line.number});
        }
        return true;
    });
    return buildGraphProgram(std::move(items));
}

/// A trace's own graph is kept as a trace of no steps, which is what a session then stores.
Module ownGraphOf(const Input& trace) {
    Input graph{fmt::format("{{\"{}\":{}}}\n", headerField, traceVersion), trace.path, {}};
    std::shared_ptr<const Program> program = graphIn(trace.bytes, graph.bytes);
    return {std::make_shared<Input>(std::move(graph)), std::move(program)};
}

} // namespace

bool isTrace(std::string_view bytes) {
    bytes.remove_prefix(std::min(bytes.find_first_not_of(" \t\r\n"), bytes.size()));
    // An array of records, or a header over several lines, is a trace with a fault to be named.
    constexpr std::size_t openingBytes = 80;
    const std::string_view opening = bytes.substr(0, std::max(bytes.find('\n'), openingBytes));
    return (bytes.starts_with('{') || bytes.starts_with('[')) &&
           opening.find(fmt::format("\"{}\"", headerField)) != std::string_view::npos;
}

std::unique_ptr<Program> readTraceGraph(std::string_view bytes) {
    std::string lines;
    return graphIn(bytes, lines);
}

std::shared_ptr<const Run> readTrace(const Input& input, const std::stop_token& stop) {
    std::optional<RunOptions> options;
    Module module;
    std::size_t lastOfOpening = 0;
    forEachRecord(input.bytes, [&](const Record& record, const JsonLine& line) {
        const bool isHeader = !options;
        if (isHeader) {
            options = optionsIn(record);
        }
        const bool holdsModule = record.has("text") || record.has("hex");
        if (record.has("module") || (holdsModule && !record.has("node") && !record.has("step"))) {
            module = moduleIn(record, input, options->analysis);
        }
        lastOfOpening = isHeader || module.program ? line.number : lastOfOpening;
        return isHeader && !module.program;
    });
    if (!options) {
        throw InputError({1, 1}, "the header of the trace is cut off");
    }
    const bool hasOwnGraph = !module.program;
    if (hasOwnGraph) {
        module = ownGraphOf(input);
    }

    TraceSteps steps(*module.program);
    const bool isWhole =
        forEachRecord(input.bytes, [&](const Record& record, const JsonLine& line) {
            if (!hasOwnGraph && (record.has("block") || record.has("node")) && isOfGraph(record)) {
                throw InputError("a trace that names a module cannot have a graph of its own too");
            }
            if (line.number > lastOfOpening) {
                steps.read(record);
            }
            return !stop.stop_requested();
        });
    Trace trace = std::move(steps).finish();
    if (stop.stop_requested() && !trace.converged) {
        trace.stop = Stop::Cancelled;
    }
    if (!isWhole) {
        trace.warnings.push_back(input.path + ": warning: the last line is cut off");
    }
    return std::make_shared<Run>(std::move(module.input), std::move(module.program),
                                 std::move(*options), std::move(trace), true);
}

} // namespace fixscope

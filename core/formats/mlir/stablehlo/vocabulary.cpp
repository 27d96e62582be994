#include "core/formats/mlir/stablehlo/vocabulary.h"

#include "core/formats/mlir/lexer.h"

#include <cctype>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace fixscope::mlir::stablehlo {
namespace {

std::string elementOf(std::string_view type) {
    if (type == "i1" || type == "index" || type.starts_with("complex")) {
        return type == "i1"            ? "pred"
               : type == "index"       ? "s64"
               : type.ends_with("64>") ? "c128"
                                       : "c64";
    }
    std::string name(type.starts_with("ui") || type.starts_with("si") ? type.substr(1) : type);
    name = name.starts_with('i') ? (type.starts_with('u') ? 'u' : 's') + name.substr(1) : name;
    std::ranges::transform(name, name.begin(), [](unsigned char byte) {
        return static_cast<char>(std::tolower(byte));
    });
    return name;
}

/// `inside` is such as `8x?xf32`.
std::string arrayOf(std::string_view inside) {
    const std::size_t element = std::min(inside.find_first_not_of("0123456789?x"), inside.size());
    if (inside.find_first_of("*!") != std::string_view::npos) {
        return "opaque[]";
    }
    std::string dimensions(inside.substr(0, std::max<std::size_t>(element, 1) - 1));
    std::ranges::replace(dimensions, 'x', ',');
    return fmt::format("{}[{}]", elementOf(inside.substr(element)), dimensions);
}

/// An operation's own line. Attributes come early in it, and a constant may make it very long.
std::string_view lineOf(const Module& module, OperationId operation) {
    const std::string_view text =
        std::string_view(module.file).substr(module.details[operation].offset, 2000);
    return text.substr(0, text.find('\n'));
}

/// What stands between `key` and the next `end`. It is empty if `key` is not there.
std::string_view between(std::string_view text, std::string_view key, std::string_view end) {
    const std::size_t start = text.find(key);
    text.remove_prefix(start == std::string_view::npos ? text.size() : start + key.size());
    return text.substr(0, text.find_first_of(end));
}

/// The words and numbers of a text, with `separator` between them.
std::string wordsOf(std::string_view text, std::string_view separator) {
    std::vector<std::string_view> words;
    Lexer lexer(text);
    for (Lexeme lexeme = lexer.next(); lexeme.kind != Lexeme::Kind::End; lexeme = lexer.next()) {
        if (lexeme.kind == Lexeme::Kind::Word || lexeme.kind == Lexeme::Kind::Number) {
            words.push_back(lexeme.text);
        }
    }
    return fmt::to_string(fmt::join(words, separator));
}

std::string inQuotes(std::string_view text) {
    std::string escaped = "\"";
    for (const char byte : text) {
        escaped += byte == '"' || byte == '\\'
                       ? std::string{'\\', byte}
                       : std::string(1, static_cast<unsigned char>(byte) < ' ' ? ' ' : byte);
    }
    return escaped + '"';
}

std::string ownAttributes(const Module& module, OperationId operation) {
    const std::string& name = module.names[module.details[operation].name];
    const std::string opcode = opcodeOf(name);
    const std::string_view line = lineOf(module, operation);
    const bool isGeneric = line.starts_with('"');
    if (opcode == "dot") {
        const std::string left = wordsOf(
            between(line, isGeneric ? "lhs_contracting_dimensions = [" : "contracting_dims = [",
                    "]"),
            ",");
        return ", lhs_contracting_dims={" + left + '}';
    }
    if (opcode == "compare") {
        const std::string words =
            wordsOf(between(line, isGeneric ? "comparison_direction " : "compare ", ","), " ");
        return words.empty()
                   ? ""
                   : ", direction=" +
                         words.substr(words.size() - std::min<std::size_t>(words.size(), 2));
    }
    if (opcode == "convolution") {
        const std::string_view labels = between(line, isGeneric ? ".conv<" : "dim_numbers = ", "-");
        return fmt::format(", dim_labels={}_{}->b", wordsOf(labels.substr(0, labels.find('x')), ""),
                           wordsOf(between(labels, "]x", "-"), ""));
    }
    if (opcode == "get-tuple-element") {
        const std::string number = isGeneric ? std::string(module.attribute(operation, "index"))
                                             : wordsOf(between(line, "[", "]"), "");
        return ", index=" + number;
    }
    if (opcode == "custom-call") {
        std::string_view target =
            module.attribute(operation, isGeneric ? "call_target_name" : "symbols");
        const bool isCall = name.ends_with(".custom_call");
        const bool hasEffect = isCall ? module.attribute(operation, "has_side_effect") == "true"
                                      : !name.starts_with("chlo.") && !name.starts_with("sdy.");
        return fmt::format(", custom_call_target={}, custom_call_has_side_effect={}",
                           inQuotes(isCall ? target : name), hasEffect);
    }
    if (const std::string_view sizes = between(line, "window_dimensions = array<i64:", ">");
        !sizes.empty()) {
        return ", window={size=" + wordsOf(sizes, "x") + '}';
    }
    return line.find("channel_handle") == std::string_view::npos ? "" : ", channel_id=1";
}

} // namespace

std::string shapeOf(std::string_view type) {
    std::string shape;
    Lexer lexer(type);
    for (Lexeme lexeme = lexer.next(); lexeme.kind != Lexeme::Kind::End; lexeme = lexer.next()) {
        if (lexeme.isOneOf(",>")) {
            shape += lexeme.is(",") ? ", " : ")";
        } else if (!lexer.peek().is("<")) {
            shape += lexeme.text.ends_with(".token") ? "token[]" : "opaque[]";
        } else if (const std::uint32_t start = lexer.next().end(); lexeme.is("tuple")) {
            shape += '(';
        } else {
            const std::uint32_t end = lexer.skipBrackets().offset;
            shape += lexeme.is("tensor") ? arrayOf(type.substr(start, end - start)) : "opaque[]";
        }
    }
    return shape;
}

std::string opcodeOf(std::string_view operation) {
    static const std::map<std::string_view, std::string_view> renamed{
        // clang-format off
        {"broadcast_in_dim", "broadcast"}, {"dynamic_broadcast_in_dim", "broadcast"},
        {"dot_general", "dot"}, {"einsum", "dot"}, {"optimization_barrier", "opt-barrier"},
        {"case", "conditional"}, {"if", "conditional"}, {"create_token", "after-all"},
        {"dynamic_iota", "iota"}, {"real_dynamic_slice", "dynamic-slice"}, {"dynamic_pad", "pad"},
        {"dynamic_gather", "gather"}, {"torch_index_select", "gather"},
        {"dynamic_conv", "convolution"}, {"uniform_quantize", "convert"},
        {"uniform_dequantize", "convert"}, {"top_k", "topk"}, {"constant", "constant"},
        {"composite", "call"}, {"manual_computation", "call"}, {"named_computation", "call"},
        // HLO splits each of these in two, with other shapes.
        {"send", "custom-call"}, {"recv", "custom-call"}, {"infeed", "custom-call"},
        {"outfeed", "custom-call"},
        // clang-format on
    };
    const std::size_t dot = operation.find('.');
    const std::string_view dialect = operation.substr(0, dot);
    std::string name(operation.substr(dot + 1));
    const bool isExtension = dialect == "chlo" || dialect == "sdy";
    if (!isExtension && dialect != "stablehlo" && dialect != "mhlo") {
        return operation == "func.call"        ? "call"
               : operation == "arith.constant" ? "constant"
                                               : "unknown-operation";
    }
    if (const auto found = renamed.find(name); found != renamed.end() || isExtension) {
        return found != renamed.end() ? std::string(found->second) : "custom-call";
    }
    std::ranges::replace_if(name, [](unsigned char byte) { return std::isalnum(byte) == 0; }, '-');
    return name;
}

std::string attributesOf(const Module& module, OperationId operation) {
    std::string text = module.details[operation].name ? ownAttributes(module, operation) : "";
    if (const LocationId id = module.details[operation].location) {
        const SourcePosition position = module.locations.position(id);
        text += ", metadata={op_name=" + inQuotes(module.locations.all[id].name);
        text += !position ? "}"
                          : fmt::format(" source_file={} source_line={} source_column={}}}",
                                        inQuotes(position.file), position.line, position.column);
    }
    return text;
}

std::string_view splatOf(const Module& module, OperationId constant) {
    const std::string_view value = between(lineOf(module, constant), "dense<", ">");
    return value.find_first_of("[\"(){}/") == std::string_view::npos ? value : "";
}

std::string headerOf(const Module& module, FunctionId entry) {
    std::vector<std::string> aliases;
    std::vector<std::string> donors;
    const bool returnsTuple = module.inputs(module.functions[entry].operations.back()).size() != 1;
    for (std::size_t number = 0; const ValueId argument : module.bodies[entry].arguments) {
        const OperationId parameter = module.values[argument].definition;
        if (const std::string result =
                wordsOf(module.attribute(parameter, "tf.aliasing_output"), "");
            !result.empty()) {
            aliases.push_back(
                fmt::format("{{{}}}: ({}, {{}}, may-alias)", returnsTuple ? result : "", number));
        } else if (module.attribute(parameter, "jax.buffer_donor") == "true") {
            donors.push_back(fmt::format("({}, {{}})", number));
        }
        ++number;
    }
    const std::string partitions =
        wordsOf(between(module.file, "mhlo.num_partitions = ", ":,}"), "");
    return fmt::format("HloModule stablehlo, num_partitions={}, input_output_alias={{ {} }}, "
                       "buffer_donor={{ {} }}",
                       partitions.empty() ? "1" : partitions, fmt::join(aliases, ", "),
                       fmt::join(donors, ", "));
}

} // namespace fixscope::mlir::stablehlo

#include "core/formats/mlir/stablehlo/translation.h"

#include "core/formats/mlir/stablehlo/vocabulary.h"

#include <algorithm>
#include <cctype>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <set>
#include <unordered_map>

namespace fixscope::mlir::stablehlo {
namespace {

using Values = std::vector<ValueId>;

/// An instruction that has been written.
struct Result {
    std::size_t line = 0;
    std::string shape;
};

bool isOfXla(std::string_view operation) {
    return operation.starts_with("stablehlo.") || operation.starts_with("mhlo.") ||
           operation.starts_with("chlo.") || operation.starts_with("sdy.");
}

class Translator {
public:
    explicit Translator(const Module& module)
        : m_module(module), m_captured(module.functions.size()), m_names(module.functions.size()) {
        std::ranges::transform(module.names, std::back_inserter(m_opcodes), opcodeOf);
        // A region comes after the one around it.
        for (std::uint32_t region = module.functions.size(); region-- > 0;) {
            findCaptured(FunctionId(region));
        }
    }

    std::vector<Line> run() && {
        const FunctionId entry = m_module.outermost(m_module.entryFunction());
        m_lines.push_back({headerOf(m_module, entry)});
        for (const FunctionId function : calleesFirst()) {
            const IndexRange<FunctionId> family = m_module.family(function);
            for (std::uint32_t offset = family.size(); offset-- > 0;) {
                addComputation(family[offset], family[offset] == entry);
            }
        }
        return std::move(m_lines);
    }

private:
    std::string_view opcodeAt(OperationId operation) const {
        const NameId name = m_module.details[operation].name;
        return name ? std::string_view(m_opcodes[name.value]) : "";
    }
    bool isGeneric(OperationId operation) const {
        return m_module.file[m_module.details[operation].offset] == '"';
    }
    std::string shapeAt(ValueId value) const {
        return shapeOf(m_module.strings[m_module.values[value].type]);
    }

    /// Notes the values from outside that a region uses, for all the regions of its owner at once.
    /// Constants are not among them, since each computation gets its own copy.
    void findCaptured(FunctionId region) {
        const Function& function = m_module.functions[region];
        if (!function.owner) {
            return;
        }
        std::set<ValueId>& captured = m_captured[m_module.details[function.owner].regions.front()];
        const auto isOutside = [&](ValueId value) {
            const OperationId definition = m_module.values[value].definition;
            return !function.operations.contains(definition) && opcodeAt(definition) != "constant";
        };
        for (const OperationId operation : function.operations) {
            std::ranges::copy_if(m_module.inputs(operation),
                                 std::inserter(captured, captured.end()), isOutside);
            std::ranges::copy_if(capturedBy(operation), std::inserter(captured, captured.end()),
                                 isOutside);
        }
    }

    Values capturedBy(OperationId owner) const {
        const auto regions = owner ? m_module.details[owner].regions : IndexRange<FunctionId>();
        return regions.empty()
                   ? Values()
                   : Values(m_captured[regions.front()].begin(), m_captured[regions.front()].end());
    }

    /// HLO's reader wants a computation above those that call it.
    std::vector<FunctionId> calleesFirst() const {
        std::vector<FunctionId> order;
        std::vector<bool> isEntered(m_module.functions.size());
        std::vector<std::pair<FunctionId, bool>> pending;
        for (std::uint32_t function = m_module.functions.size(); function-- > 0;) {
            pending.emplace_back(FunctionId(function), false);
        }
        while (!pending.empty()) {
            const auto [function, isDone] = pending.back();
            pending.pop_back();
            const Function& code = m_module.functions[function];
            if (isDone) {
                order.push_back(function);
            } else if (!code.owner && !code.blocks.empty() && !isEntered[function.value]) {
                isEntered[function.value] = true;
                pending.emplace_back(function, true);
                for (const OperationId operation : m_module.postOrder(function)) {
                    for (const FunctionId callee : m_module.callees(operation)) {
                        pending.emplace_back(callee, false);
                    }
                }
            }
        }
        return order;
    }

    Result add(std::string name, std::string shape, std::string_view operation,
               bool isWritten = false) {
        m_lines.push_back({fmt::format("i{} = {} {}", m_lines.size(), shape, operation),
                           std::move(name), m_origin, isWritten});
        return {m_lines.size() - 1, std::move(shape)};
    }

    static std::string listOf(std::span<const Result> results) {
        std::string list;
        for (const Result& result : results) {
            list += fmt::format("{}i{}", list.empty() ? "" : ", ", result.line);
        }
        return '(' + list + ')';
    }

    static std::string tupleOf(std::span<const std::string> shapes) {
        return fmt::format("({})", fmt::join(shapes, ", "));
    }

    std::vector<std::string> shapesOf(std::span<const ValueId> values) const {
        std::vector<std::string> shapes;
        std::ranges::transform(values, std::back_inserter(shapes),
                               [&](ValueId value) { return shapeAt(value); });
        return shapes;
    }

    Result pack(std::string name, std::span<const Result> elements, bool isWritten = false) {
        std::vector<std::string> shapes;
        std::ranges::transform(elements, std::back_inserter(shapes), &Result::shape);
        return add(std::move(name), tupleOf(shapes), "tuple" + listOf(elements), isWritten);
    }

    void unpack(const Result& tuple, std::span<const ValueId> values,
                std::span<const std::string> shapes) {
        for (std::size_t at = 0; at < std::min(values.size(), shapes.size()); ++at) {
            m_results[values[at].value] =
                add(m_module.valueName(values[at]), shapes[at],
                    fmt::format("get-tuple-element(i{}), index={}", tuple.line, at));
        }
    }

    /// Each device sees its own part of what enters or leaves a manual computation.
    Result reshard(const Result& from, std::string name, const std::string& shape) {
        return from.shape == shape
                   ? from
                   : add(std::move(name), shape,
                         fmt::format("custom-call(i{}), custom_call_target=\"Sharding\"",
                                     from.line));
    }

    std::vector<Result> use(std::span<const ValueId> values) {
        std::vector<Result> results;
        for (const ValueId value : values) {
            const OperationId definition = m_module.values[value].definition;
            if (!m_results.contains(value.value) && opcodeAt(definition) == "constant") {
                const OperationId user = std::exchange(m_origin, definition);
                addConstant(value);
                m_origin = user;
            }
            // HLO's reader refuses the instruction 0, which stands for a use before the definition.
            results.push_back(m_results[value.value]);
        }
        return results;
    }

    void addConstant(ValueId value) {
        const std::string shape = shapeAt(value);
        const std::string name = m_module.valueName(value);
        const std::string_view splat = splatOf(m_module, m_origin);
        std::string operation = fmt::format("constant({})", splat.empty() ? "{...}" : splat);
        if (!splat.empty() && !shape.ends_with("[]")) {
            operation = fmt::format(
                "broadcast(i{})",
                add(name + ".element", shape.substr(0, shape.find('[')) + "[]", operation).line);
        }
        m_results[value.value] =
            add(name, shape, operation + attributesOf(m_module, m_origin), true);
    }

    /// A region's arguments in HLO's order. The custom syntax of a reduction writes them in pairs.
    Values argumentsOf(FunctionId region) const {
        const IndexRange<ValueId> arguments = m_module.bodies[region].arguments;
        return unpair(m_module.functions[region].owner, {arguments.begin(), arguments.end()});
    }

    Values unpair(OperationId operation, Values values) const {
        if (operation && opcodeAt(operation) == "reduce" && !isGeneric(operation)) {
            const Values paired = values;
            for (std::size_t at = 0; at < paired.size(); ++at) {
                values[at / 2 + (at % 2 == 0 ? 0 : (paired.size() + 1) / 2)] = paired[at];
            }
        }
        return values;
    }

    /// The values of a loop: its results, and then what its regions use from outside.
    Values stateOf(OperationId loop) const {
        Values state(m_module.details[loop].results.begin(), m_module.details[loop].results.end());
        std::ranges::copy(capturedBy(loop), std::back_inserter(state));
        return state;
    }

    void addParameters(FunctionId region) {
        const OperationId owner = m_module.functions[region].owner;
        const std::string_view caller = owner ? opcodeAt(owner) : "";
        Values values = argumentsOf(region);
        std::ranges::copy(capturedBy(owner), std::back_inserter(values));
        if (caller == "while" || caller == "conditional") {
            const auto shapes = shapesOf(caller == "while" ? stateOf(owner) : values);
            return unpack(add("%arguments", tupleOf(shapes), "parameter(0)"), values, shapes);
        }
        for (std::size_t number = 0; const ValueId value : values) {
            m_origin = m_module.values[value].definition;
            const bool isArgument = !m_module.details[m_origin].name;
            m_results[value.value] =
                add(m_module.valueName(value), shapeAt(value),
                    fmt::format("parameter({}){}", number++,
                                isArgument ? attributesOf(m_module, m_origin) : ""));
        }
    }

    void addComputation(FunctionId region, bool isEntry) {
        const Function& function = m_module.functions[region];
        std::string name =
            (function.owner ? m_module.functionName(m_module.outermost(region)) + '.' : "") +
            m_module.functionName(region);
        std::ranges::replace_if(
            name, [](unsigned char byte) { return std::isalnum(byte) == 0 && byte != '.'; }, '_');
        for (name.insert(0, name.empty() || name == "ENTRY" || name == "HloModule" ? "_" : "");
             !m_taken.insert(name).second;) {
            name += '.' + std::to_string(region.value);
        }
        m_results.clear();
        m_origin = function.header;
        m_lines.push_back({fmt::format("{}{} {{", isEntry ? "ENTRY " : "", name), {}, m_origin});
        addParameters(region);
        Values returned;
        for (const OperationId operation : function.operations) {
            m_origin = operation;
            if (operation == function.operations.back() &&
                m_module.mnemonic(operation).ends_with(".return")) {
                returned.assign(m_module.inputs(operation).begin(),
                                m_module.inputs(operation).end());
            } else if (operation != function.header && m_module.details[operation].name) {
                addOperation(operation);
            }
        }
        const bool isLoopBody = function.owner && opcodeAt(function.owner) == "while" &&
                                region == m_module.details[function.owner].regions.back();
        if (isLoopBody) {
            std::ranges::copy(capturedBy(function.owner), std::back_inserter(returned));
        }
        const std::vector<Result> results = use(returned);
        const Result root =
            results.size() == 1 && !isLoopBody ? results.front() : pack("%return", results, true);
        m_lines[root.line].text.insert(0, "ROOT ");
        m_lines.push_back({"}", {}, m_origin});
        m_names[region] = std::move(name);
    }

    /// The computations that an operation runs, leaving out any that is not written yet, which a
    /// declaration or a recursive callee is not.
    std::vector<FunctionId> calleesOf(OperationId operation) const {
        std::vector<FunctionId> callees = m_module.callees(operation);
        std::erase_if(callees, [&](FunctionId callee) { return m_names[callee].empty(); });
        return callees;
    }

    std::string calleeAttributes(std::string_view opcode,
                                 std::span<const FunctionId> callees) const {
        std::vector<std::string_view> names;
        std::ranges::transform(
            callees, std::back_inserter(names),
            [&](FunctionId callee) -> std::string_view { return m_names[callee]; });
        if (names.size() == 2 && (opcode == "while" || opcode == "select-and-scatter")) {
            return opcode == "while" ? fmt::format(", condition={}, body={}", names[0], names[1])
                                     : fmt::format(", select={}, scatter={}", names[0], names[1]);
        }
        if (names.size() > 1 ||
            (!names.empty() && (opcode == "conditional" || opcode == "custom-call"))) {
            return fmt::format(", {}_computations={{{}}}",
                               opcode == "conditional" ? "branch" : "called",
                               fmt::join(names, ", "));
        }
        return names.empty() ? "" : fmt::format(", to_apply={}", names.front());
    }

    void addOperation(OperationId operation) {
        const Details& details = m_module.details[operation];
        std::string opcode(opcodeAt(operation));
        if (opcode == "constant" && details.results.size() == 1) {
            return addConstant(details.results.front());
        }
        const std::vector<FunctionId> callees = calleesOf(operation);
        opcode = opcode == "call" && callees.empty() ? "unknown-call" : opcode;
        std::string name = m_module.name(operation);
        name = name.starts_with('%') ? name : fmt::format("%{}.{}", opcode, details.number);
        std::vector<Result> operands = use(unpair(
            operation, {m_module.inputs(operation).begin(), m_module.inputs(operation).end()}));
        const std::vector<Result> captured = use(capturedBy(operation));
        Values results(details.results.begin(), details.results.end());
        std::vector<std::string> shapes =
            shapesOf(opcode == "while" ? stateOf(operation) : results);
        if (opcode == "call" && !details.regions.empty()) {
            const Values arguments = argumentsOf(details.regions.front());
            for (std::size_t at = 0; at < std::min(arguments.size(), operands.size()); ++at) {
                operands[at] = reshard(operands[at], m_module.valueName(arguments[at]),
                                       shapeAt(arguments[at]));
            }
            shapes = shapesOf(
                m_module.inputs(m_module.functions[details.regions.front()].operations.back()));
        }
        if (opcode == "conditional") {
            operands.insert(operands.end(), callees.size(), pack(name + ".operands", captured));
        } else {
            operands.insert(operands.end(), captured.begin(), captured.end());
        }
        if (opcode == "while" || (opcode == "opt-barrier" && operands.size() != 1)) {
            operands = {pack(name + ".operands", operands)};
        }
        const bool isTuple = shapes.size() != 1 || opcode == "while";
        const bool isNameTaken = !results.empty() && m_module.valueName(results.front()) == name;
        const bool isResharded =
            !isTuple && results.size() == 1 && shapes.front() != shapeAt(results.front());
        const Result whole = add(name + (isTuple && isNameTaken ? ".results"
                                         : isResharded          ? ".local"
                                                                : ""),
                                 isTuple ? tupleOf(shapes) : shapes.front(),
                                 opcode + listOf(operands) + calleeAttributes(opcode, callees) +
                                     attributesOf(m_module, operation),
                                 true);
        if (isTuple) {
            unpack(whole, results, shapes);
        }
        for (const ValueId result : results) {
            const Result local = isTuple ? m_results[result.value] : whole;
            if (isTuple && local.shape != shapeAt(result)) {
                m_lines[local.line].name += ".local";
            }
            m_results[result.value] = reshard(local, m_module.valueName(result), shapeAt(result));
        }
    }

    const Module& m_module;
    std::vector<std::string> m_opcodes;
    /// By the first region of each operation.
    Table<FunctionId, std::set<ValueId>> m_captured;
    /// Of the computations that have been written.
    Table<FunctionId, std::string> m_names;
    std::set<std::string> m_taken;
    std::vector<Line> m_lines;
    /// What each value is in the computation that is being written.
    std::unordered_map<std::uint32_t, Result> m_results;
    OperationId m_origin;
};

} // namespace

bool isStableHlo(const Module& module) {
    const auto isForeignRegion = [&](const Function& region) {
        return region.owner && !isOfXla(module.mnemonic(region.owner));
    };
    return std::ranges::any_of(module.names, isOfXla) && module.entryFunction() &&
           std::ranges::none_of(module.bodies, &Body::hadManyBlocks) &&
           std::ranges::none_of(module.functions, isForeignRegion);
}

std::vector<Line> translate(const Module& module) {
    return Translator(module).run();
}

} // namespace fixscope::mlir::stablehlo
